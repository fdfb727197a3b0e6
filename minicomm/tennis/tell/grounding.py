"""Which clauses may be said of a point, and in what order. All of it is counted from the training table.

The paper's models can say anything of any point. Three things learned here narrow their search:

Doubt. If a term is in n training clauses and a share P of all points have some fact, chance would put the two together
n P times. A term that goes with the fact far less often than that, or never, speaks against it: "forehand", in a
closing clause, against a last stroke that is a backhand. A clause is as doubtful as its most doubtful term. Where a
fact is unknown, a clause that speaks against any of its values would be a guess, and is doubtful too.

The unseen. A clause that belongs to the start or the end of its commentaries is barred if the clip lacks that part.

Order. Each clause has a usual place, and follows only clauses of an earlier place. So none can come twice.

N clauses, numbered from 1 as in Z; M (fact, value) pairs, such as ("ending", "net").
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from minicomm.learning.captioner import STOP
from minicomm.tennis.point import Attributes
from minicomm.tennis.tell.clauses import terms, words
from minicomm.tennis.tell.features import facts
from minicomm.tennis.tell.table import MAX_CLAUSES, PointRow

Mask = NDArray[np.bool_]
Pair = tuple[str, str | None]  # a fact and its value, which is None if unknown

RARER = 3  # a term speaks against a fact if they meet this many times less often than chance: tables have some slips
LEEWAY = 1.0  # meetings: if chance would give no more than this, their absence shows nothing
GUESS = 2.0  # the most doubt for stating what is unknown, or for breaking off: either is better than a contradiction
BOUND = 0.9  # a word belongs to a part of the point if this share of its uses are there
CLOSING = MAX_CLAUSES  # the place of a clause that usually ends its commentary


@dataclass(frozen=True)
class Grounding:
    pairs: tuple[Pair, ...]  # (M,)
    doubts: NDArray[np.float64]  # (N, M)
    places: NDArray[np.int_]  # (N,)
    opens: Mask  # (N,): has opened a commentary
    closes: Mask  # (N,): has closed a commentary
    needs_serve: Mask  # (N,)
    needs_ending: Mask  # (N,)

    def in_order(self) -> Mask:
        """(N + 1, N + 1): whether token b may follow token a in the commentary of some point."""
        allowed = np.zeros((len(self.places) + 1,) * 2, bool)
        allowed[STOP, 1:] = self.opens
        allowed[1:, 1:] = self.places[:, None] < self.places
        allowed[1:, STOP] = self.closes
        return allowed

    def doubt(self, attributes: Attributes, feature_set: str) -> NDArray[np.float64]:
        """(N,): the evidence against each clause for this point; infinite if it tells of a part that was not seen."""
        own = facts(attributes, feature_set).items()
        total = self.doubts[:, [pair in own for pair in self.pairs]].sum(axis=1)
        unseen = (self.needs_serve & (not attributes.serve_seen)) | (self.needs_ending & (not attributes.finished))
        if attributes.shots and not attributes.finished:  # the second clause tells of the second shot, and so on
            unseen |= (self.places >= attributes.shots) & (self.places != CLOSING)
        return np.where(unseen, np.inf, total)

    def allowed(self, attributes: Attributes, feature_set: str) -> Mask:
        """(N + 1, N + 1): whether token b may follow token a. Every path through it has the least total doubt."""
        doubt = self.doubt(attributes, feature_set)
        stopping = np.where(self.closes, 0, np.inf if attributes.finished else GUESS)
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

    clause: str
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
            uses[clause].append(_Use(clause, index, index == len(said) - 1, row.attributes))
    places = [Counter(CLOSING if use.last else use.index for use in own).most_common(1)[0][0] for own in uses.values()]
    doubts = _count_doubts(rows, uses, places, feature_set)
    return Grounding(
        tuple(doubts),
        np.column_stack(list(doubts.values())),
        np.array(places),
        opens=np.array([any(use.index == 0 for use in own) for own in uses.values()]),
        closes=np.array([any(use.last for use in own) for own in uses.values()]),
        needs_serve=_bound_to(uses, lambda use: use.tells_serve, lambda use: not use.point.serve_seen),
        needs_ending=_bound_to(uses, lambda use: use.tells_ending, lambda use: not use.point.finished),
    )


def _count_doubts(
    rows: Sequence[PointRow], uses: dict[str, list[_Use]], places: Sequence[int], feature_set: str
) -> dict[Pair, NDArray[np.float64]]:
    """For each fact and value, the doubt of each clause."""
    # "forehand" means the last stroke in a closing clause and the return in another, so the two are counted apart.
    numbers: dict[tuple[bool, str], int] = {}
    own_terms = {
        clause: [numbers.setdefault((place == CLOSING, term), len(numbers)) for term in terms(clause)]
        for clause, place in zip(uses, places)
    }
    points: dict[str, Counter[str | None]] = defaultdict(Counter)  # by fact and value
    meetings: dict[Pair, NDArray[np.float64]] = defaultdict(lambda: np.zeros(len(numbers)))  # of each term with a pair
    for row in rows:
        said = [term for clause in row.clauses for term in own_terms[clause]]
        for fact, value in facts(row.attributes, feature_set).items():
            points[fact][value] += 1
            meetings[fact, value][said] += 1

    def against(fact: str, value: str, among: Sequence[str | None]) -> NDArray[np.float64]:
        share = points[fact][value] / sum(points[fact][each] for each in among)
        expected, met = share * sum(meetings[fact, each] for each in among), meetings[fact, value]
        # The root allows for sampling noise. Squared, many weak doubts weigh less than one strong doubt.
        by_term = np.log((expected + 1) / (RARER * (met + np.sqrt(met)) + LEEWAY + 1)).clip(0) ** 2
        return np.array([by_term[own].max() for own in own_terms.values()])

    doubts: dict[Pair, NDArray[np.float64]] = {}
    for fact, values in points.items():
        if recorded := [value for value in values if value]:
            doubts |= {(fact, value): against(fact, value, list(values)) for value in recorded}
            doubts[fact, None] = np.max([against(fact, value, recorded) for value in recorded], axis=0).clip(max=GUESS)
    return doubts


def _bound_to(uses: dict[str, list[_Use]], tells: Callable[[_Use], bool], lacks: Callable[[_Use], bool]) -> Mask:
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
