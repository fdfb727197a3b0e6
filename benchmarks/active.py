"""The questions that the soccer paper leaves open, and its loop on another task: the tables of docs/methods/active.md.

python benchmarks/active.py [PART ...]        every part reads the folder named by MINICOMM_DATA
"""

import os
import sys
from functools import cache
from pathlib import Path

import numpy as np

from minicomm.files.conll import read_conll
from minicomm.learning.active.loop import STRATEGIES, Choice, at_random, by_error_queue, by_uncertainty
from minicomm.learning.active.replay import Labelled, learning_curve
from minicomm.learning.sequence.tagger import column_features
from minicomm.soccer.annotate.simulation import event_task
from minicomm.soccer.corpus import read_corpus

SEEDS, BUDGET = range(3), 204  # commentaries, or sentences; a batch ends there


def real(name):
    if "MINICOMM_DATA" not in os.environ:
        sys.exit("set MINICOMM_DATA to the folder of real data")
    return Path(os.environ["MINICOMM_DATA"], name)


@cache
def english():
    return event_task(read_corpus(real("soccer/en_train.jsonl")), read_corpus(real("soccer/en_dev.jsonl")), "en")


def report(name, task, strategy, size=None, **options):
    """The mean and the range of the final F1. With a `size`, each seed draws a pool of its own."""
    ends = []
    for seed in SEEDS:
        (pool, test), rng = task, np.random.default_rng(seed)
        if size:
            kept = rng.choice(len(pool.words), size, replace=False)
            words, labels = ([column[i] for i in kept] for column in (pool.words, pool.labels))
            pool = Labelled(words, pool.features.take(kept), labels, pool.C)
        if strategy is at_random:  # it never consults the model
            options["retrain_at"] = lambda labelled: False
        ends.append(learning_curve(pool, test, rng, strategy, BUDGET, **options)[-1])
    f1, tokens = np.array([(point.f1, point.tokens) for point in ends]).T
    print(f"{name:52} F1 {f1.mean():.3f} ({f1.min():.3f} to {f1.max():.3f})  {tokens.mean():6.0f} tokens", flush=True)


def costs():
    """What each strategy spends to reach the F1 that random has at 800 commentaries."""
    runs = {
        name: [learning_curve(*english(), np.random.default_rng(seed), strategy, 800) for seed in SEEDS]
        for name, strategy in STRATEGIES.items()
    }
    goal, tokens = np.mean([(curve[-1].f1, curve[-1].tokens) for curve in runs["random"]], axis=0)
    print(f"random has F1 {goal:.3f} at 800 commentaries, {tokens:,.0f} tokens")
    for name, curves in runs.items():
        mean = np.mean([[(p.f1, p.sentences, p.tokens, p.corrections) for p in curve] for curve in curves], axis=0)
        held = np.flatnonzero(np.convolve(np.pad(mean[:, 0], 1, "edge"), np.ones(3) / 3, "valid") >= goal)
        spent = mean[held[0] if len(held) and name != "random" else -1]  # smoothed, or one lucky batch would do
        print("{:12} F1 {:.3f}: {:.0f} commentaries, {:,.0f} tokens, {:,.0f} corrections".format(name, *spent))
        halfway = [min(curve, key=lambda point: abs(point.tokens - tokens / 2)) for curve in curves]
        scores = [point.f1 for point in halfway]
        print(f"  at half random's tokens: {np.mean(scores):.3f} ± {np.std(scores, ddof=1):.3f}")


def splits():
    """The default strategy with 70% of the tokens of random's 800 commentaries, each fifth of the matches left out."""
    corpus = read_corpus(real("soccer/en_train.jsonl")) + read_corpus(real("soccer/en_dev.jsonl"))
    matches = sorted({commentary.match for commentary in corpus})
    for split in range(5):
        sides = ([item for item in corpus if (item.match in matches[split::5]) == held] for held in (False, True))
        task = event_task(*sides, "en")
        ends = [learning_curve(*task, seed, at_random, 800, retrain_at=lambda _: False)[-1] for seed in range(5)]
        goal, tokens = np.mean([(point.f1, point.tokens) for point in ends], axis=0)
        curves = [learning_curve(*task, seed, STRATEGIES["default"], 600) for seed in range(2)]
        scores = [np.interp(0.7 * tokens, [p.tokens for p in curve], [p.f1 for p in curve]) for curve in curves]
        spread = np.std([point.f1 for point in ends], ddof=1)
        print(f"split {split}: random {goal:.3f} ± {spread:.3f}, default", *np.round(scores, 3), flush=True)


def pool_size():
    for size in 345, 690, None:
        for name, strategy in STRATEGIES.items():
            report(f"pool of {size or len(english()[0].words)}, {name}", english(), strategy, size)


def retraining():
    """The paper's schedule is the last row of `pool_size`."""
    for name, retrain_at in {
        "every 4": lambda labelled: labelled % 4 == 0,
        "every 34": lambda labelled: labelled % 34 == 0,
        "once, at 102": lambda labelled: labelled == 102,
    }.items():
        for strategy in "error-queue", "uncertainty":
            report(f"retrained {name}, {strategy}", english(), STRATEGIES[strategy], retrain_at=retrain_at)


def margin(tagging):
    """The best score less the second best, brought into 0 to 1."""
    scores = np.sort(tagging.scores, axis=1)
    return np.tanh(scores[:, -1] - scores[:, -2:][:, 0])


def least_confident(pool, prediction, rng):
    """Uncertainty sampling as textbooks give it: the sentence of the one least confident token."""
    if np.ptp(prediction.confidence) == 0:
        return at_random(pool, prediction, rng)
    token = np.where(np.repeat(pool.unseen, pool.lengths), prediction.confidence, np.inf).argmin()
    return Choice(int(pool.owners[token]))


def longest(pool, prediction, rng):
    """No model at all: how much of a gain is only that more words get labelled."""
    return Choice(int((pool.lengths * pool.unseen).argmax()))


def confidence():
    """The label's probability, the default, is the last row of `pool_size`."""
    for name, score in {
        "margin": margin,
        "most confident first": lambda tagging: 1 - tagging.confidence,
        "no score, oldest first": lambda tagging: np.zeros(len(tagging.labels)),
    }.items():
        report(f"error-queue, {name}", english(), by_error_queue, confidence=score)
    report("uncertainty, margin", english(), by_uncertainty, confidence=margin)
    report("the least confident token", english(), least_confident)
    report("the longest commentary", english(), longest, retrain_at=lambda labelled: False)


def names():
    """Italian named entities. The loop and the tagger are the same, and only the features differ."""

    def read(part, count):
        sentences = read_conll(real(f"tagged/it_kind_wikinews_ner_{part}.conll")).sentences[:count]
        words, labels = ([[row[column] for row in sentence] for sentence in sentences] for column in (0, -1))
        return Labelled(words, column_features(sentences, 1), labels)

    task = read("train", 2000), read("test", 1000)
    for name, strategy in STRATEGIES.items():
        report(f"Italian names, {name}", task, strategy)


PARTS = {part.__name__: part for part in (costs, splits, pool_size, retraining, confidence, names)}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit(f"the parts are {', '.join(PARTS)}")
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
