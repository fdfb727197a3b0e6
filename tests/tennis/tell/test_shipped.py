"""The project's own corpus, and the commentator that is trained on it."""

import re
import runpy
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import pytest

from minicomm.files.samples import sample_path
from minicomm.tennis.point import Attributes
from minicomm.tennis.tell.evaluation import disagreements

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


def claims(text):
    """What the words say of the story, read without the model's help."""

    def found(pattern):
        return (match := re.search(pattern, text)) and match[1]

    how = found("(?:that|a) (stretches|fast|deep)")
    return {
        "serve_speed": found(r"(\d+) km/h"),
        "big": found("(big)"),
        "count": found(r"(\d+) shots"),
        "approach": found(r"(P\d) (?:\w+ forward|approaches)"),
        "turn": how and {"stretches": "run", "fast": "pace", "deep": "depth"}[how],
        "turn by": found(r"(P\d) (?:turns|takes charge)"),
        "turn stroke": found(r"(?:turns the point|charge) with a (?:fast |deep )?(\w+hand)"),
        "error": found(r"\b(unforced|forced|under pressure)") and found("(unforced)") is None,
        "powerful": found("(powerful)"),
        "close": found(r"\b(just|close)\b") and True,
        "in play": found("(clip|still)") and True,
    }


def truths(point):
    won = point.last_bounce == "in" and not point.net
    return {
        "serve_speed": point.serve_speed and str(point.serve_speed),
        "big": "big" if (point.serve_speed or 0) >= 190 else None,
        "count": str(point.shots) if point.shots >= 10 else None,
        "approach": point.approach,
        "turn": point.turn,
        "turn by": point.turn and ("P1" if (point.last_hitter == "P1") == won else "P2"),
        "turn stroke": point.turn_stroke,
        "error": point.forced,
        "powerful": "powerful" if won and (point.last_speed or 0) >= 130 else None,
        "close": point.close_call or None,
        "in play": point.in_play or None,
    }


@pytest.mark.slow
def test_every_kind_of_point_is_told_truly(shipped, every_kind, rng):
    told = defaultdict(list)
    for point in every_kind:
        for clauses in shipped.clauses(point, rng), shipped.clauses(point):
            text = ", ".join(clauses)
            assert not disagreements(point, clauses), text
            assert all(said in (None, truths(point)[fact]) for fact, said in claims(text).items()), text
            assert not any(re.search(r"hand\b.*hand\b", clause) for clause in clauses), text
            if point.serve_location is None:
                assert not re.search(r"\bT\b|centre|body|box|wide|sideline", text)
            if point.shots < 4:
                assert not re.search("rally|exchange|shots|strokes", text)
            if point.shots > 5 or not (point.serve_seen and point.finished):
                assert not re.search("short|brief", text)
            if claims(text)["count"]:
                assert ("at least" in text) != (point.serve_seen and point.finished), text
            if point.last_stroke is None:
                assert "hand" not in clauses[-1], text
        for fact, true in truths(point).items():
            told[fact] += [claims(text)[fact] == true] * (true is not None)
    assert {fact: np.mean(flags) for fact, flags in told.items() if np.mean(flags) < 0.7} == {}


def test_an_unrecorded_ending_is_not_guessed(shipped, every_kind):
    for point in every_kind[:300]:
        if point.net:
            last = shipped.clauses(replace(point, net=None, last_bounce=None))[-1]
            assert not re.search(r"\b(winner|ace|nets?|out|outside|clip|still)\b", last)


def test_an_unrecorded_hitter_or_stroke_is_not_guessed(shipped, every_kind):
    for point in every_kind:
        if point.serve_seen and point.finished and point.shots == 6 and not point.turn:
            clauses = shipped.clauses(unknown := replace(point, shots=None, last_hitter=None))
            assert not disagreements(unknown, clauses) and not re.search("P1|P2", clauses[-1]), clauses
            assert "hand" not in shipped.clauses(replace(point, last_stroke=None))[-1]


def test_wording_is_fixed_unless_sampled(shipped):
    point = Attributes("forehand", "backhand", 0.9, "out", False, 200, 6, "P2")
    samples = [tuple(shipped.clauses(point, np.random.default_rng(seed))) for seed in (0, *range(10))]
    assert shipped.clauses(point) == shipped.clauses(point)
    assert samples[0] == samples[1] and len(set(samples)) >= 9
