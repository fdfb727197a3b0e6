"""The project's own corpus, and the commentator that is trained on it."""

import re
import runpy
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from minicomm.files.samples import sample_path
from minicomm.tennis.point import Attributes
from minicomm.tennis.tell.agreement import disagreements

pytestmark = pytest.mark.filterwarnings("error")


def test_the_script_writes_the_corpus(tmp_path):
    runpy.run_path(str(sample_path("tennis/write_points.py")))["write_points"](tmp_path / "points.csv")
    assert (tmp_path / "points.csv").read_text() == sample_path("tennis/points.csv").read_text()


def test_the_corpus_is_large_true_and_mostly_rare(corpus):
    uses = Counter(clause for row in corpus for clause in row.clauses)
    assert len(corpus) >= 633 and len({row.match for row in corpus}) == 6
    assert len(uses) >= 400 and np.median(list(uses.values())) <= 2
    assert not [row.number for row in corpus if disagreements(row.attributes, row.clauses)]


def test_the_model_holds_the_corpus_clauses_and_no_others(corpus, shipped):
    assert set(shipped.vocabulary) == {clause for row in corpus for clause in row.clauses}


@pytest.mark.slow
def test_every_kind_of_point_is_told_truly(shipped, every_kind, rng):
    for point in every_kind:
        for clauses in shipped.clauses(point), shipped.clauses(point, rng):
            text = ", ".join(clauses)
            assert not disagreements(point, clauses), text
            assert bool(re.search(r"\b(just|close)\b", text)) == point.close_call, text
            assert bool(re.search("clip|still", text)) != point.finished, text
            if point.serve_location is None:
                assert not re.search(r"\bT\b|centre|body|box|wide|sideline", text)
            if point.shots < 4:
                assert not re.search("rally|exchange|shots|strokes", text)
            if point.shots > 5 or not (point.serve_seen and point.finished):
                assert not re.search("short|brief", text)
            if point.shots > 2 or not point.serve_seen:
                assert point.last_stroke in clauses[-1] and point.last_hitter in clauses[-1], text


def test_an_unrecorded_ending_is_not_guessed(shipped, every_kind):
    for point in every_kind:
        if point.net:
            last = shipped.clauses(replace(point, net=None, last_bounce=None))[-1]
            assert not re.search(r"\b(winner|ace|nets?|out|outside|clip|still)\b", last)


def test_an_unrecorded_hitter_or_stroke_is_not_guessed(shipped, every_kind):
    for point in every_kind:
        if point.serve_seen and point.finished and point.shots == 7:
            clauses = shipped.clauses(unknown := replace(point, shots=None, last_hitter=None))
            assert not disagreements(unknown, clauses) and not re.search("P1|P2", clauses[-1]), clauses
            assert "hand" not in shipped.clauses(replace(point, last_stroke=None))[-1]


def test_wording_is_fixed_unless_sampled(shipped):
    point = Attributes("forehand", "backhand", 0.9, "out", False, 200, 6, "P2")
    samples = [tuple(shipped.clauses(point, np.random.default_rng(seed))) for seed in (0, *range(10))]
    assert shipped.clauses(point) == shipped.clauses(point)
    assert samples[0] == samples[1] and len(set(samples)) >= 9
