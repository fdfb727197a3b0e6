from dataclasses import astuple, replace

import numpy as np
import pytest
from scipy.stats import rankdata

from minicomm.tennis.point import Attributes
from minicomm.tennis.tell import evaluate_commentator
from minicomm.tennis.tell.evaluation import Retrieval, disagreements, true_ranks
from minicomm.tennis.tell.study import CCAAlone, NearestNeighbour, Sighting, error_rates, split_matches

POINT = Attributes("forehand", "backhand", 0.9, "out", False, 100, 3, "P1")
TRUE = ["P1 serves out wide", "P2 plays a forehand return", "P1's backhand lands long"]


@pytest.mark.parametrize(
    ("change", "wrong"),
    [
        ({}, []),
        ({"serve_location": None, "last_bounce": None, "net": None}, []),
        ({"serve_location": 0.1}, ["serve"]),
        ({"first_stroke": "backhand"}, ["return"]),
        ({"last_stroke": "forehand"}, ["last stroke"]),
        ({"last_hitter": "P2"}, ["last hitter"]),
        ({"net": True}, ["ending"]),
        ({"finished": False}, ["ending"]),
        ({"serve_seen": False}, ["unseen serve"]),
    ],
)
def test_the_judge_names_each_contradiction(change, wrong):
    assert disagreements(replace(POINT, **change), TRUE) == wrong


def test_the_judge_notices_silence_repeats_and_invented_play():
    assert disagreements(POINT, ["rally", "rally"]) == ["ending", "repeat"]
    assert disagreements(replace(POINT, shots=2, last_bounce="in"), ["long rally", "ace"]) == ["rally", "ace"]


def test_ranks_match_scipys_with_ties(rng):
    affinities = rng.integers(4, size=(30, 30))
    np.testing.assert_array_equal(true_ranks(affinities), rankdata(-affinities, axis=1).diagonal())
    with pytest.raises(ValueError, match="finite"):
        true_ranks(np.array([[np.nan]]))


def test_perfect_constant_and_random_scores(rng, shipped, corpus):
    assert Retrieval.of(true_ranks(np.eye(40))) == Retrieval(1, 1, 1)
    assert Retrieval.of(true_ranks(np.ones((40, 40)))) == Retrieval(0, 0, 20.5)
    random = np.mean([astuple(Retrieval.of(true_ranks(rng.random((40, 40))))) for _ in range(300)], axis=0)
    np.testing.assert_allclose(random, astuple(evaluate_commentator(shipped, corpus[:40]).chance), rtol=0.15)


def test_rows_are_points_and_columns_commentaries(shipped, corpus):
    rows = corpus[:55]
    scores = evaluate_commentator(shipped, rows)
    alone = shipped.affinities([rows[52].attributes], [rows[3].commentary])
    assert scores.affinities[52, 3] == pytest.approx(alone.item(), rel=1e-4)
    assert (scores.agreement, scores.table_agreement, scores.chance.median_rank) == (1, 1, 28)


def test_words_from_detected_attributes_are_judged_by_the_true_ones(shipped, corpus):
    assert evaluate_commentator(shipped, corpus[:20], [row.attributes for row in corpus[20:40]]).agreement < 0.3


@pytest.mark.parametrize("baseline", [NearestNeighbour, CCAAlone])
def test_baselines_are_far_above_chance(corpus, baseline):
    scores = evaluate_commentator(baseline(corpus[:200], "full"), corpus[-40:])
    assert scores.point_to_words.median_rank <= 6 and scores.agreement > 0.3


def test_a_sighting_repeats_its_own_mistakes_and_no_others():
    detected = replace(POINT, first_stroke=None, serve_location=0.5, net=True, shots=1, serve_seen=False)
    other = Attributes("backhand", "forehand", 0.1, "in", True, 60, 2, "P2")
    assert Sighting(POINT, detected).repeat_on(POINT) == detected
    assert Sighting(POINT, POINT).repeat_on(other) == other
    assert Sighting(POINT, detected).repeat_on(other) == Attributes(
        None, "forehand", 0, "in", False, 60, 1, "P2", False
    )
    rates = error_rates([Sighting(POINT, detected), Sighting(POINT, POINT)])
    assert (rates["net"], rates["last_stroke"], rates["serve_location"]) == (0.5, 0, pytest.approx(0.2))


def test_a_study_never_tests_on_a_training_match_or_an_empty_cell(corpus):
    folds = split_matches(corpus)
    assert len(folds) == 6
    for match, (training, test) in folds.items():
        assert {row.match for row in test} == {match} and match not in {row.match for row in training}
        assert np.all([row.attributes.net is not None or not row.attributes.finished for row in test])
