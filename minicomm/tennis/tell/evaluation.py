"""Scoring a commentator on points that it has not seen (Yan, Mikolajczyk and Kittler 2016, Section V).

Retrieval. In a matrix of affinities, row i is a query whose true item is column i. Ties take their mean rank, so a
model that scores everything alike is at chance, not perfect.

>>> true_ranks(np.array([[9, 1, 1], [5, 2, 0], [3, 3, 3]]))
array([1., 2., 2.])

Agreement. The paper asked tennis players to judge the words. Our judge is a rough reading of their English: it knows a
few fixed phrases and nothing of the models, and they know nothing of it.

>>> point = Attributes("backhand", "forehand", 0.1, "in", net=True, shots=3, last_hitter="P1")
>>> disagreements(point, ["P1 serves down the T", "P2 plays a backhand return", "P1 nets a forehand"])
[]
>>> disagreements(point, ["P1 serves wide", "P2 hits a forehand winner"])
['serve', 'last hitter', 'ending']
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from minicomm.arrays import Floats, Reals
from minicomm.progress import progress
from minicomm.tennis.point import Attributes
from minicomm.tennis.tell.features import ending, serve_third
from minicomm.tennis.tell.table import PointRow

MAX_POINTS = 2_000  # every commentary is scored against every point: this many take an LSTM a few minutes
BLOCK = 50  # points scored between two updates of the progress counter

STROKE = "forehand|backhand"
DIRECTIONS = {"T": r"\bt\b|centre line", "body": r"body|middle of the box", "wide": r"\bwide\b|sideline"}
ENDINGS = {  # the first that matches counts: a winner may be hit "at the net" or "out wide"
    "in": r"\b(winner|ace)\b",
    "net": r"(?<!forward to the )(?<!approaches the )\bnet(s|ted)?\b(?!.*\b(long|wide|out|outside)\b)",
    "out": r"\b(out|outside|long(?! rally| exchange)|wide|miss\w*|over-?cook\w*)\b"
    r"|(in|inside|within) (the |a )?(court|rally)|in the play",
}
NOT_RETURNED = r"unable|no answer|only (reaches|manages)|difficulty"  # true of an ace and of a return error alike


class Teller(Protocol):
    """What is scored: a commentator, or a baseline."""

    def clauses(self, attributes: Attributes, /) -> list[str]: ...

    def affinities(self, points: Sequence[Attributes], commentaries: Sequence[str]) -> Reals: ...


@dataclass(frozen=True)
class Retrieval:
    recall_at_1: float  # the share of queries whose true item is ranked first
    recall_at_10: float
    median_rank: float

    @classmethod
    def of(cls, ranks: Floats) -> "Retrieval":
        return cls(float(np.mean(ranks <= 1)), float(np.mean(ranks <= 10)), float(np.median(ranks)))


@dataclass(frozen=True)
class Evaluation:
    affinities: Reals = field(repr=False)  # entry i, j: how well commentary j fits point i
    point_to_words: Retrieval
    words_to_point: Retrieval
    chance: Retrieval
    agreement: float  # the share of generated commentaries that agree with the attributes
    table_agreement: float  # the same for the table's own commentaries, which shows how rough the judge is
    distinct: float  # distinct generated commentaries over points


def evaluate_commentator(
    commentator: Teller, rows: Sequence[PointRow], detected: Sequence[Attributes] | None = None, **options: bool
) -> Evaluation:
    """Rank the rows' commentaries and judge new ones.

    With `detected`, the commentator is given those attributes, while its words are still judged by the rows' own.
    `options` go to its `clauses`, as in `grounded=False`.
    """
    if not 1 <= len(rows) <= MAX_POINTS:
        raise ValueError(f"evaluation takes 1 to {MAX_POINTS} points, not {len(rows)}; evaluate one match at a time")
    points, commentaries = detected or [row.attributes for row in rows], [row.commentary for row in rows]
    blocks = [points[start : start + BLOCK] for start in range(0, len(points), BLOCK)]
    affinities = np.vstack([commentator.affinities(block, commentaries) for block in progress(blocks, "ranking")])
    said = [commentator.clauses(point, **options) for point in points]
    return Evaluation(
        affinities,
        Retrieval.of(true_ranks(affinities)),
        Retrieval.of(true_ranks(affinities.T)),
        chance=Retrieval.of(np.arange(1.0, len(rows) + 1)),  # in a random order, each rank is as likely as any other
        agreement=sum(not disagreements(row.attributes, own) for row, own in zip(rows, said)) / len(rows),
        table_agreement=sum(not disagreements(row.attributes, row.clauses) for row in rows) / len(rows),
        distinct=len(set(map(tuple, said))) / len(rows),
    )


def true_ranks(affinities: Reals) -> Floats:
    """The rank of each query's true item, from 1."""
    if not np.isfinite(affinities).all():
        raise ValueError("expected finite affinities, but the model gives NaN or infinity")
    true = affinities.diagonal()[:, None]
    return np.asarray((affinities > true).sum(axis=1) + ((affinities == true).sum(axis=1) + 1) / 2)


def disagreements(point: Attributes, clauses: Sequence[str]) -> list[str]:
    """What the clauses get wrong: a contradiction, a claim to the unseen, a repeat, or a known ending left untold."""
    clauses = [clause.lower() for clause in clauses]
    text, last = ", ".join(clauses), clauses[-1]
    only_serve = point.serve_seen and point.first_stroke == "none"
    direction = _first_match(DIRECTIONS, clauses[0]) if point.serve_seen else None
    returned = re.search(rf"({STROKE}) (?:[\w-]+ )?return", text) or re.search(rf"({STROKE}).*,", text)
    stops_at_return = "return" in last and (point.shots or 0) > 2 and ending(point) is None
    stroke = None if stops_at_return else re.search(STROKE, last)
    hitters = re.findall(r"\bp[12]\b", last[: stroke.start()]) if stroke else []
    wrong = {
        "serve": _differ(direction, serve_third(point.serve_location)),
        "return": point.serve_seen and _differ(returned and returned[1], point.first_stroke),
        "last stroke": _differ(stroke and stroke[0], point.last_stroke),
        "last hitter": _differ(hitters[-1].upper() if hitters else None, point.last_hitter),
        "rally": point.serve_seen and point.shots in (1, 2) and re.search("rally|exchange", text),
        "ace": re.search(r"\bace\b", text) and point.first_stroke and not only_serve,
        "ending": not _ending_agrees(point, last, only_serve),
        "unseen serve": not point.serve_seen and re.search(r"\b(serv\w+|ace|return\w*)\b", text),
        "repeat": len(set(clauses)) < len(clauses),
    }
    return [name for name, is_wrong in wrong.items() if is_wrong]


def _ending_agrees(point: Attributes, last: str, only_serve: bool) -> bool:
    if "serve" in last and "return" not in last:
        last = re.sub(r"(out[ -])?wide", "", last)  # said of a serve, this is a direction
    true, stated = ending(point), _first_match(ENDINGS, last)
    if not point.finished:
        return stated is None
    if true is None:
        return True
    if stated is None and re.search(NOT_RETURNED, last):
        return true == "in" if only_serve else true in ("out", "net")
    return stated == true


def _first_match(patterns: Mapping[str, str], clause: str) -> str | None:
    return next((name for name, pattern in patterns.items() if re.search(pattern, clause)), None)


def _differ(stated: str | None, true: str | None) -> bool:
    return stated is not None and true is not None and stated != true
