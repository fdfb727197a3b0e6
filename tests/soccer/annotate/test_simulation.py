from dataclasses import replace

import numpy as np
import pytest

from minicomm.files.samples import sample_path
from minicomm.learning.active.loop import at_random, by_uncertainty
from minicomm.learning.active.replay import CurvePoint, learning_curve, mean_f1
from minicomm.learning.sequence.metrics import count_confusions
from minicomm.learning.sequence.tagger import fit_tagger
from minicomm.soccer.annotate.simulation import event_task, simulate
from minicomm.soccer.corpus import read_corpus
from minicomm.soccer.schema import Commentary


@pytest.fixture(scope="module")
def task():
    return event_task(*(read_corpus(sample_path(f"soccer/it_{part}.jsonl"))[:80] for part in ("train", "test")), "it")


def watched(strategy, chosen):
    return lambda *arguments: chosen.append(strategy(*arguments)) or chosen[-1]


def test_a_point_scores_a_fresh_tagger_on_the_chosen_commentaries(task, rng):
    (pool, test), chosen = task, []
    point = learning_curve(pool, test, rng, watched(at_random, chosen), 60, retrain_at=lambda n: n % 20 == 0)[-1]
    labels = [label for choice in chosen for label in pool.labels[choice.sentence]]
    tagger = fit_tagger(pool.features.take([choice.sentence for choice in chosen]), labels, pool.C)
    score = count_confusions(sum(test.labels, []), tagger.tag(test.features).labels).score()
    assert (point.sentences, point.tokens) == (60, len(labels)) and score.f1 > 0.4
    assert (point.precision, point.recall, point.f1) == pytest.approx(
        (score.precision, score.recall, score.f1), abs=0.02
    )


def test_labels_that_were_not_chosen_have_no_effect(task):
    (pool, test), chosen = task, []
    curve = learning_curve(pool, test, np.random.default_rng(0), watched(by_uncertainty, chosen), 8)
    seen = {choice.sentence for choice in chosen}
    hidden = replace(pool, labels=[labels if i in seen else None for i, labels in enumerate(pool.labels)])
    assert learning_curve(hidden, test, np.random.default_rng(0), by_uncertainty, 8) == curve


def test_mean_f1_interpolates_each_curve():
    curves = [[CurvePoint(10, 0, 0, 0, 0.2), CurvePoint(20, 0, 0, 0, 0.6)], [CurvePoint(15, 0, 0, 0, 0.8)]]
    assert mean_f1(curves, 15) == pytest.approx(0.6)


@pytest.mark.parametrize("pool", [[], [Commentary("⚽")]])
def test_a_pool_without_words_is_refused(pool):
    with pytest.raises(ValueError, match="no commentary with words"):
        list(simulate(pool, [Commentary("Neri tira")], "it"))
