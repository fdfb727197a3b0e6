"""Scoring a commentator on points that it has not seen (Yan, Mikolajczyk and Kittler 2016, Section V)."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from minicomm.learning.text.retrieval import Retrieval, chance_retrieval, score_retrieval
from minicomm.progress import progress
from minicomm.tennis.point import Attributes
from minicomm.tennis.tell.agreement import disagreements
from minicomm.tennis.tell.table import PointRow

MAX_POINTS = 2_000  # every commentary is scored against every point: this many take an LSTM a few minutes
BLOCK = 50  # points scored between two updates of the progress counter


class Teller(Protocol):
    """What is scored: a commentator, or a baseline."""

    def clauses(self, attributes: Attributes, /) -> list[str]: ...

    def affinities(self, points: Sequence[Attributes], commentaries: Sequence[str]) -> NDArray[np.floating[Any]]: ...


@dataclass(frozen=True)
class Evaluation:
    affinities: NDArray[np.floating[Any]] = field(repr=False)  # entry i, j: how well commentary j fits point i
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
        score_retrieval(affinities),
        score_retrieval(affinities.T),
        chance_retrieval(len(rows)),
        agreement=_agreement(rows, said),
        table_agreement=_agreement(rows, [row.clauses for row in rows]),
        distinct=len(set(map(tuple, said))) / len(said),
    )


def _agreement(rows: Sequence[PointRow], said: Sequence[list[str]]) -> float:
    return float(np.mean([not disagreements(row.attributes, own) for row, own in zip(rows, said)]))
