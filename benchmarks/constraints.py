"""What constrained decoding adds to each commentator, and what wrong attributes cost: two tables of docs/study.md.

python benchmarks/constraints.py POINTS.csv
"""

import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np

from minicomm.learning.neural.captioner import Weights
from minicomm.tennis.tell import evaluate_commentator, read_points, train_commentator
from minicomm.tennis.tell.study import DEFAULT, OPPOSITES, VARIANTS, split_matches

ERROR_RATES = (0.05, 0.15, 0.3)


def with_random_weights(commentator, rng):
    weights = Weights(*(rng.normal(0, 0.1, own.shape).astype(own.dtype) for own in commentator.model.weights))
    return replace(commentator, model=replace(commentator.model, weights=weights))


def misdetected(point, rate, rng):
    """Each two-valued attribute turned to its opposite at this rate."""
    own = {name: getattr(point, name) for name in OPPOSITES}
    turned = [name for name, value in own.items() if value in OPPOSITES[name] and rng.random() < rate]
    return replace(point, **{name: OPPOSITES[name][1 - OPPOSITES[name].index(own[name])] for name in turned})


if __name__ == "__main__":
    rng, agreement, costs = np.random.default_rng(0), defaultdict(list), defaultdict(list)
    for training, test in split_matches(read_points(sys.argv[1], commentaries=True)).values():
        models = {name: train_commentator(training, options).commentator for name, options in VARIANTS.items()}
        models["Random weights, all attributes"] = with_random_weights(models[DEFAULT], rng)
        for name, model in models.items():
            agreement[name].append([evaluate_commentator(model, test, grounded=on).agreement for on in (False, True)])
        for rate in ERROR_RATES:
            scores = evaluate_commentator(
                models[DEFAULT], test, [misdetected(row.attributes, rate, rng) for row in test]
            )
            costs[rate].append((scores.point_to_words.median_rank, scores.agreement))
    for name, scores in agreement.items():
        print("| {} | {:.0%} | {:.0%} |".format(name, *np.mean(scores, axis=0)))
    for rate, scores in costs.items():
        print("| {:.0%} | {:.1f} | {:.0%} |".format(rate, *np.mean(scores, axis=0)))
