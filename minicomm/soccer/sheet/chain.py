"""The goals of a match as a chain whose state is the running score, decoded by the Viterbi algorithm.

A position is an entry that may tell a goal or a score. Its state is (home goals, away goals, the side that has just
scored there, if one has). A part of the reading adds its score wherever the state fits it: "this line is a home goal",
"this 2-1 is the score". So a goal told twice counts once, and a doubtful one is kept if the next score needs it.
The score may also rise between positions, at a price: those goals are not told.

Shapes: L positions, N states, P parts; unary (L, N), pairwise (N, N), as in `minicomm.textbook.viterbi`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minicomm.learning.arrays import Floats
from minicomm.methods import Function
from minicomm.soccer.sheet.scores import Score
from minicomm.soccer.sheet.tokens import Features

NOBODY = -1  # has just scored
MOST_POSITIONS = 120  # that are decoded, the most promising; a live blog has about forty
JUMPS: list[Features] = [{"untold": 1.0}, {"each untold": 1.0}]  # the last two parts of every chain


class Part(NamedTuple):
    """`needs` is ("score", home, away), ("goal", side), ("lead", side, by), ("any",) or ("each",): see `fits`."""

    position: int
    needs: tuple[Any, ...]
    features: Features
    scorer: tuple[str | None, bool] | None = None  # with whether it is an own goal; a goal takes one such part


class Path(NamedTuple):
    states: NDArray[np.int_]  # (L, 3)
    active: Floats  # (P + 2,): how often it takes each part, so that phi = active @ the parts' features
    total: float

    @property
    def untold(self) -> NDArray[np.int_]:
        """The goals (L, 2) by which each side's score has risen before a position."""
        return np.asarray(np.diff(self.states[:, :2], axis=0, prepend=0) - (self.states[:, 2:] == [0, 1]))

    @property
    def score(self) -> Score:
        return int(self.states[-1, 0]), int(self.states[-1, 1])


@lru_cache
def state_space(most: int) -> tuple[NDArray[np.int_], Floats, Floats]:
    """The states (N, 3) with at most so many goals; and for each step (N, N), its untold goals, and 0 or -inf."""
    scores = [(home, away) for home in range(most + 1) for away in range(most + 1 - home)]
    states = np.array([(*score, side) for score in scores for side in (NOBODY, 0, 1) if side < 0 or score[side]])
    before = states[:, :2] - (states[:, 2:] == [0, 1])
    untold = before[None] - states[:, None, :2]
    return states, untold.sum(axis=2), np.where((untold >= 0).all(axis=2), 0, -np.inf)


def fits(needs: tuple[Any, ...], states: NDArray[np.int_]) -> NDArray[Any]:
    """How often a part counts in each of these states."""
    home, away, side = states.T
    match needs:
        case "score", a, b:
            return np.asarray((home == a) & (away == b))
        case "goal", scored:
            return np.asarray(side != NOBODY if scored is None else side == scored)
        case "lead", scored, by:
            return np.asarray((side == scored) & (np.clip((home - away) * (1 - 2 * scored), -1, 2) == by))
    return np.asarray(home + away if needs == ("each",) else home + away > 0)


@dataclass(frozen=True)
class Chain:
    """Position 0 is the score at which the feed starts, and the last one is the result."""

    parts: Sequence[Part]
    lines: Sequence[int]  # each position's entry, as an index
    most: int  # goals

    @cached_property
    def _layout(self) -> tuple[NDArray[np.int_], NDArray[np.int_], Floats, NDArray[np.int_]]:
        """Each part's position and row of `masks`, those masks over the states, and the parts that are scorers."""
        rows = {
            needs: i
            for i, needs in enumerate(dict.fromkeys([("goal", 0), ("goal", 1), *(p.needs for p in self.parts)]))
        }
        masks = np.array([fits(needs, state_space(self.most)[0]) for needs in rows], float)
        positions, kinds = np.array([(part.position, rows[part.needs]) for part in self.parts]).T
        return positions, kinds, masks, np.flatnonzero([part.scorer is not None for part in self.parts])

    def decode(self, scores: Floats, viterbi: Function, result: Score = (0, 0), bonus: float = 0) -> Path:
        """The best path under these scores of the parts. One that ends in this `result` gains the `bonus`."""
        length = len(self.lines)
        (positions, kinds, masks, scorers), (states, untold, allowed) = self._layout, state_space(self.most)
        ranked = scorers[np.argsort(-scores[scorers], kind="stable")]
        best = ranked[np.unique(2 * positions[ranked] + kinds[ranked], return_index=True)[1]]  # of each line and side
        taken = (scores[:-2] > 0) | [part.needs[0] != "score" for part in self.parts]  # a stated score may be ignored
        taken[scorers], taken[best] = False, True
        table, can_score = np.zeros((length, len(masks))), np.zeros((length, 3), bool)
        np.add.at(table, (positions, kinds), scores[:-2] * taken)
        can_score[positions[best], kinds[best]], can_score[:, NOBODY] = True, True
        unary = np.where(can_score[:, states[:, 2]], table @ masks, -np.inf)
        unary[-1, (states[:, :2] == result).all(axis=1)] += bonus
        promise = np.append(np.inf, unary[1:-1, 1:].max(axis=1))
        kept = np.append(np.sort(np.argsort(-promise, kind="stable")[:MOST_POSITIONS]), length - 1)

        labels, total = viterbi(unary[kept], allowed + scores[-2] * (untold > 0) + scores[-1] * untold)

        path = np.asarray(labels)[np.searchsorted(kept, np.arange(length), side="right") - 1]
        left_out = np.setdiff1d(np.arange(length), kept)
        path[left_out] = np.flatnonzero(states[:, 2] == NOBODY)[np.cumsum(states[:, 2] == NOBODY)[path[left_out]] - 1]
        jumps = untold[path[:-1], path[1:]]
        active = np.append(masks[kinds, path[positions]] * taken, [np.count_nonzero(jumps), jumps.sum()])
        return Path(states[path], active, float(total))

    def stated(self, path: Path, start: int) -> list[int]:
        """The entries whose scores a path takes, from this position on."""
        taken = (part for part, active in zip(self.parts, path.active) if active and part.needs[0] == "score")
        return [self.lines[part.position] for part in taken if start <= part.position < len(self.lines) - 1]
