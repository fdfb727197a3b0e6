"""Constrained decoding: which clauses may be said of a point, and in what order. All is counted from the table.

The paper's models can say anything of any point. Three things learned here narrow their search:

Penalties. The table speaks for or against each clause, given the point's facts (penalties.py). A clause that
contradicts a fact, or guesses at an unknown one, is barred. For each place, the model may choose among the clauses with
the least penalty, or pass. If every closing clause is barred, the commentary stops short.

The unseen. A clause that belongs to the serve, the ending or a ball left in play is barred unless that is known.
A closing clause tells only an ending that the table has said it of.

Order. Each clause has a place, and follows only clauses of an earlier place. So none can come twice.

N clauses, numbered from 1 as in Z; M (fact, value) pairs, such as ("ending", "net").
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from minicomm.learning.arrays import Flags, Floats, Indices
from minicomm.tennis.point import Attributes
from minicomm.tennis.tell.clauses import words
from minicomm.tennis.tell.features import ending, facts
from minicomm.tennis.tell.penalties import NEVER, Pair, count_penalties
from minicomm.tennis.tell.table import MAX_CLAUSES, PointRow
from minicomm.textbook.joint_features import STOP

CLOSING = MAX_CLAUSES  # the place of a clause that usually ends its commentary; other places count from 0
BOUND = 0.9  # a word belongs to a part of the point if this share of its uses are there


def shown(point: Attributes) -> Flags:
    """Whether each part may be told: the serve, how the point ended, and that the ball is still in play."""
    return np.array([point.serve_seen, ending(point) in ("in", "out", "net"), ending(point) == "unfinished"])


@dataclass(frozen=True)
class Constraints:
    pairs: tuple[Pair, ...]  # (M,)
    penalties: Floats  # (N, M)
    places: Indices  # (N,): the most clauses that have come before each, or CLOSING
    earliest: Indices  # (N,): the fewest
    closes: Flags  # (N,): has closed a commentary
    needs: Flags  # (N, 3): the parts that each tells of, as in `shown`

    def in_order(self) -> Flags:
        """(N + 1, N + 1): whether token b may follow token a in the commentary of some point."""
        allowed = np.zeros((len(self.places) + 1,) * 2, bool)
        allowed[STOP, 1:] = self.earliest == 0
        allowed[1:, 1:] = self.places[:, None] < self.places
        allowed[1:, STOP] = self.closes
        return allowed

    def penalty(self, point: Attributes, feature_set: str) -> Floats:
        """(N,): the evidence against each clause for this point; infinite if it is barred."""
        # A stroke that was not played may no more be named than an unknown one. Nor may a value that the table lacks.
        known = {"return": None, "last stroke": None} | facts(point, feature_set)
        own = {pair if pair in self.pairs else (pair[0], None) for pair in known.items()}
        penalties = self.penalties[:, [pair in own for pair in self.pairs]].sum(axis=1)
        parts = shown(point)
        barred = (penalties >= NEVER) | (self.needs & ~parts).any(axis=1)
        if point.shots:  # the second clause tells of a second shot, and so on, and an ending tells of the last
            barred |= (self.earliest >= max(point.shots - parts[1], 1)) & (self.places != CLOSING)
        return np.where(barred, np.inf, penalties)

    def allowed(self, point: Attributes, penalty: Floats) -> Flags:
        """(N + 1, N + 1): whether token b may follow token a in this point's commentary."""
        least = np.full(CLOSING + 1, np.inf)
        np.minimum.at(least, self.places, penalty)
        fits = np.isfinite(penalty) & (penalty <= least[self.places])
        allowed, opens = self.in_order(), fits & (self.earliest == 0)
        allowed[:, 1:] &= fits
        allowed[STOP, 1:] = opens if opens.any() and point.serve_seen else fits
        allowed[1:, STOP] |= np.isinf(least[CLOSING])
        return allowed


class _Use(NamedTuple):
    """One clause in one commentary."""

    before: int
    last: bool
    point: Attributes

    def tells_serve(self) -> bool:
        """The first two clauses tell of the serve and the return, and so do all of a point that has nothing else."""
        return self.point.serve_seen and (self.before < 2 or self.point.shots in (1, 2))


def fit_constraints(rows: Sequence[PointRow], clauses: Sequence[str], feature_set: str) -> Constraints:
    """Count what the distinct `clauses` of these rows go with."""
    uses: dict[str, list[_Use]] = {clause: [] for clause in clauses}
    for row in rows:
        for before, clause in enumerate(said := row.clauses):
            uses[clause].append(_Use(before, before == len(said) - 1, row.attributes))
    closing = np.array([np.mean([use.last for use in own]) for own in uses.values()])
    places = np.where(closing >= 0.5, CLOSING, [max(use.before for use in own) for own in uses.values()])
    earliest = np.array([min(use.before for use in own) for own in uses.values()])
    penalties = count_penalties(rows, dict(zip(clauses, places)), feature_set)
    needs = [
        _bound_to(uses, _Use.tells_serve, lambda point: not point.serve_seen),
        _bound_to(uses, lambda use: use.last and use.point.finished, lambda point: not point.finished),
        _bound_to(uses, lambda use: use.last and use.point.in_play, lambda point: not point.in_play),
    ]
    for (fact, how), penalty in penalties.items():  # a false ending is the worst fault, so it needs an example
        if fact == "ending":
            used = np.array([bool(how) and any(ending(use.point) == how for use in own) for own in uses.values()])
            penalty[needs[1] & (places == CLOSING) & ~used] = NEVER
    table = np.column_stack(list(penalties.values()))
    return Constraints(tuple(penalties), table, places, earliest, closing > 0, np.column_stack(needs))


def _bound_to(uses: dict[str, list[_Use]], tells: Callable[[_Use], bool], lacks: Callable[[Attributes], bool]) -> Flags:
    """The clauses that mostly tell of a part, or have one of its words, and were never said of a point without it."""
    by_word: dict[str, list[bool]] = defaultdict(list)
    for clause, own in uses.items():
        for word in words(clause):
            by_word[word] += map(tells, own)
    its_words = {word for word, flags in by_word.items() if np.mean(flags) >= BOUND}
    return np.array(
        [
            (np.mean([tells(use) for use in own]) >= 0.5 or not its_words.isdisjoint(words(clause)))
            and not any(lacks(use.point) for use in own)
            for clause, own in uses.items()
        ]
    )
