"""Which clauses may be said of a point, and in what order. All of it is counted from the training table.

The paper's models can say anything of any point. Three things learned here narrow their search:

Doubt. The table speaks for or against each clause, given the point's facts (doubts.py). Only the commentaries with
the least total doubt are allowed, and the model chooses among them.

The unseen. A clause that belongs to the start or the end of its commentaries is barred if the clip lacks that part.

Order. Each clause has a usual place, and follows only clauses of an earlier place. So none can come twice.

N clauses, numbered from 1 as in Z; M (fact, value) pairs, such as ("ending", "net").
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from minicomm.learning.arrays import Flags, Floats
from minicomm.learning.neural.captioner import STOP
from minicomm.tennis.point import Attributes
from minicomm.tennis.tell.clauses import words
from minicomm.tennis.tell.doubts import CLOSING, GUESS, Pair, count_doubts
from minicomm.tennis.tell.features import facts
from minicomm.tennis.tell.table import PointRow

STRONG = 1.0  # the doubt at which a clause is taken to contradict a fact
BOUND = 0.9  # a word belongs to a part of the point if this share of its uses are there


@dataclass(frozen=True)
class Grounding:
    pairs: tuple[Pair, ...]  # (M,)
    doubts: Floats  # (N, M)
    places: NDArray[np.int_]  # (N,)
    opens: Flags  # (N,): has opened a commentary
    closes: Flags  # (N,): has closed a commentary
    needs_serve: Flags  # (N,)
    needs_ending: Flags  # (N,)

    def in_order(self) -> Flags:
        """(N + 1, N + 1): whether token b may follow token a in the commentary of some point."""
        allowed = np.zeros((len(self.places) + 1,) * 2, bool)
        allowed[STOP, 1:] = self.opens
        allowed[1:, 1:] = self.places[:, None] < self.places
        allowed[1:, STOP] = self.closes
        return allowed

    def doubt(self, attributes: Attributes, feature_set: str) -> Floats:
        """(N,): the evidence against each clause for this point; infinite if it tells of a part that was not seen."""
        unseen = (self.needs_serve & (not attributes.serve_seen)) | (self.needs_ending & (not attributes.finished))
        if attributes.shots and not (attributes.serve_seen and attributes.finished):
            # The second clause tells of a second shot, and so on: it cannot stand if there are fewer.
            unseen |= (self.places >= attributes.shots) & (self.places != CLOSING)
        return np.where(unseen, np.inf, self._columns(facts(attributes, feature_set).items()).sum(axis=1))

    def contradicting(self, attributes: Attributes, feature_set: str) -> Flags:
        """(N,): the clauses against which a known fact speaks strongly."""
        known = [pair for pair in facts(attributes, feature_set).items() if pair[1]]
        return np.asarray((self._columns(known) >= STRONG).any(axis=1))

    def _columns(self, pairs: Collection[Pair]) -> Floats:
        return self.doubts[:, [pair in pairs for pair in self.pairs]]

    def allowed(self, attributes: Attributes, feature_set: str, more_doubt: Floats | float = 0) -> Flags:
        """(N + 1, N + 1): whether token b may follow token a. Every path through it has the least total doubt."""
        doubt = self.doubt(attributes, feature_set) + more_doubt
        stopping = np.where(self.closes, 0, np.inf if attributes.finished else GUESS)  # a clip may break off anywhere
        allowed = np.zeros((len(doubt) + 1,) * 2, bool)
        onward = np.full(len(doubt), np.inf)  # the least doubt from each clause to the end; filled from the last place
        for place in np.unique(self.places)[::-1]:
            here = np.flatnonzero(self.places == place)
            going_on = onward.min()
            allowed[here + 1, STOP] = stopping[here] <= going_on
            allowed[here[going_on <= stopping[here]] + 1, 1:] = (onward == going_on) & np.isfinite(onward)
            onward[here] = doubt[here] + np.minimum(stopping[here], going_on)
        opening = np.where(self.opens | (not attributes.serve_seen), onward, np.inf)
        if not np.isfinite(opening.min()):
            raise ValueError("the model knows no clause for the part of the point that is shown; train on such points")
        allowed[STOP, 1:] = opening == opening.min()
        return allowed


@dataclass(frozen=True)
class _Use:
    """One clause in one commentary."""

    index: int
    last: bool
    point: Attributes

    @property
    def tells_serve(self) -> bool:
        """The first two clauses tell of the serve and the return, and so do all of a point that has nothing else."""
        return self.point.serve_seen and (self.index < 2 or self.point.shots in (1, 2))

    @property
    def tells_ending(self) -> bool:
        return self.last and self.point.finished


def fit_grounding(rows: Sequence[PointRow], clauses: Sequence[str], feature_set: str) -> Grounding:
    """Count what the distinct `clauses` of these rows go with."""
    uses: dict[str, list[_Use]] = {clause: [] for clause in clauses}
    for row in rows:
        for index, clause in enumerate(said := row.clauses):
            uses[clause].append(_Use(index, index == len(said) - 1, row.attributes))
    places = [Counter(CLOSING if use.last else use.index for use in own).most_common(1)[0][0] for own in uses.values()]
    doubts = count_doubts(rows, dict(zip(clauses, places)), feature_set)
    return Grounding(
        tuple(doubts),
        np.column_stack(list(doubts.values())),
        np.array(places),
        opens=np.array([any(use.index == 0 for use in own) for own in uses.values()]),
        closes=np.array([any(use.last for use in own) for own in uses.values()]),
        needs_serve=_bound_to(uses, lambda use: use.tells_serve, lambda use: not use.point.serve_seen),
        needs_ending=_bound_to(uses, lambda use: use.tells_ending, lambda use: not use.point.finished),
    )


def _bound_to(uses: dict[str, list[_Use]], tells: Callable[[_Use], bool], lacks: Callable[[_Use], bool]) -> Flags:
    """The clauses that mostly tell of a part, or have one of its words, and were never said of a point without it."""
    by_word: dict[str, list[bool]] = defaultdict(list)
    for clause, own in uses.items():
        for word in words(clause):
            by_word[word] += map(tells, own)
    its_words = {word for word, flags in by_word.items() if np.mean(flags) >= BOUND}
    return np.array(
        [
            (np.mean([tells(use) for use in own]) >= 0.5 or not its_words.isdisjoint(words(clause)))
            and not any(map(lacks, own))
            for clause, own in uses.items()
        ]
    )
