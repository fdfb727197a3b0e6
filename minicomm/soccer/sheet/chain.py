"""The goals of a match as a chain whose state is the running score, decoded by the Viterbi algorithm.

A position is an entry that may tell a goal or a score. Its state is (home goals, away goals, the side that has just
scored there, if one has). A part of the reading adds its score wherever the state fits it: "this line is a home goal",
"this 2-1 is the score". So a goal told twice counts once, and a doubtful one is kept if the next score needs it.
The score may also rise between positions, at a price: those goals are not told.

Shapes: L positions, N states, P parts; unary (L, N), pairwise (N, N), as in `minicomm.textbook.viterbi`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from minicomm.arrays import Floats
from minicomm.methods import Function
from minicomm.soccer.sheet.model import Features
from minicomm.soccer.sheet.scores import Score

NOBODY = -1  # has just scored


class Scorer(NamedTuple):
    side: int  # that the goal counts for
    name: str | None = None
    own_goal: bool = False


class Part(NamedTuple):
    """A stated `score`, which a path may ignore; a `scorer`, of which a goal takes one; or else any goal there."""

    position: int
    features: Features
    score: Score | None = None
    scorer: Scorer | None = None

    def fits(self, states: NDArray[np.int_]) -> NDArray[np.bool_]:
        home, away, side = states.T
        if self.score:
            return np.asarray((home == self.score[0]) & (away == self.score[1]))
        return np.asarray(side == self.scorer.side if self.scorer else side != NOBODY)


class Path(NamedTuple):
    states: NDArray[np.int_]  # (L, 3)
    untold: NDArray[np.int_]  # (L, 2): the goals by which each side's score has risen before a position
    active: Floats  # (P + 2,): how often it takes each part and each price, so that phi = active @ their features
    total: float

    @property
    def score(self) -> Score:
        return int(self.states[-1, 0]), int(self.states[-1, 1])


class Chain:
    """`lines` has the index of each position's entry. One more position follows them: the result."""

    def __init__(self, parts: Sequence[Part], lines: Sequence[int], most_goals: int, untold: Features) -> None:
        self.parts, self.lines, self.positions = parts, lines, np.array([part.position for part in parts], int)
        self.features = [part.features for part in parts] + [untold, {"each untold": 1.0}]  # a rise, and each goal
        scores = [(home, away) for home in range(most_goals + 1) for away in range(most_goals + 1 - home)]
        self.states = np.array([(*own, side) for own in scores for side in (NOBODY, 0, 1) if side < 0 or own[side]])
        before = self.states[:, :2] - (self.states[:, 2:] == [0, 1])
        self.rises = before.T[:, None, :] - self.states.T[:2, :, None]  # (2, N, N): each side's untold goals in a step
        self.fits = np.array([part.fits(self.states) for part in parts], bool).reshape(-1, len(self.states))

    def decode(self, scores: Floats, viterbi: Function, result: Score = (0, 0), bonus: float = 0) -> Path:
        """The best path under these scores of `features`. One that ends in this `result` gains the `bonus`."""
        taken = np.array([own > 0 if part.score else not part.scorer for part, own in zip(self.parts, scores)], bool)
        best: dict[tuple[int, int], int] = {}  # scorer of each position and side
        for i in np.argsort(-scores[:-2], kind="stable"):
            if scorer := self.parts[i].scorer:
                taken[best.setdefault((self.parts[i].position, scorer.side), i)] = True
        cells, shape = (self.positions, np.arange(len(taken))), (len(self.lines) + 1, len(taken))
        unary = sparse.coo_array((scores[:-2] * taken, cells), shape) @ self.fits.astype(float)
        goals = self.rises.sum(axis=0)
        pairwise = np.where((self.rises >= 0).all(axis=0), scores[-2] * (goals > 0) + scores[-1] * goals, -np.inf)
        unary[0] += pairwise[0]  # the match starts from the first state, 0-0
        unary[-1, self.states[:, 2] != NOBODY] = -np.inf
        unary[-1, (self.states[:, :2] == result).all(axis=1)] += bonus

        labels, total = viterbi(unary, pairwise)

        path = np.asarray(labels)
        untold = self.rises[:, [0, *path[:-1]], path].T
        active = taken & self.fits[np.arange(len(taken)), path[self.positions]]
        prices = untold.any(axis=1).sum(), untold.sum()
        return Path(self.states[path], untold, np.append(active, prices), float(total))

    def stated(self, path: Path, start: int = 0) -> list[int]:
        """The entries whose scores a path takes, from this position on."""
        taken = (part.position for part, active in zip(self.parts, path.active) if active and part.score)
        return [self.lines[position] for position in taken if start <= position < len(self.lines)]
