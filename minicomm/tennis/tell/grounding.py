"""Which clauses may be said of a point, and in what order. All of it is counted from the training table.

The paper's models can say anything of any point. Three things learned here narrow their search:

Doubt. If a term is in n training clauses and a share P of all points have some fact, chance would put the two together
n P times. A term that goes with the fact far less often than that, or never, speaks against it: "forehand", in a
closing clause, against a last stroke that is a backhand. A clause is as doubtful as its most doubtful term.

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

RARER = 3  # a term speaks against a fact if they meet this many times less often than chance: tables have some slips
UNTRIED = 0.01  # clauses; added to n, so that a term never seen where a fact is recorded is slightly doubtful
GUESS = 2.0  # the most doubt for stating what was not recorded: a guess is better than a contradiction
BOUND = 0.9  # a word belongs to a part of the point if this share of its uses are there
CLOSING = MAX_CLAUSES  # the place of a clause that usually ends its commentary


@dataclass(frozen=True)
class Grounding:
    pairs: tuple[tuple[str, str], ...]  # (M,)
    doubts: NDArray[np.float64]  # (N, M)
    places: NDArray[np.int_]  # (N,)
    opens: Mask  # (N,): has opened a commentary of a point with a serve
    closes: Mask  # (N,): has closed a commentary
    needs_serve: Mask  # (N,)
    needs_ending: Mask  # (N,)

    def doubt(self, attributes: Attributes, feature_set: str) -> NDArray[np.float64]:
        """(N,): the evidence against each clause for this point; infinite if it tells of a part that was not seen."""
        total = np.zeros(len(self.places))
        for fact, value in facts(attributes, feature_set).items():
            columns = [m for m, pair in enumerate(self.pairs) if pair[0] == fact and value in (None, pair[1])]
            worst = self.doubts[:, columns].max(axis=1, initial=0)
            total += np.minimum(worst, GUESS) if value is None else worst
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
    pairs, doubts = _count_doubts(rows, uses, places, feature_set)
    return Grounding(
        pairs,
        doubts,
        np.array(places),
        opens=np.array([any(use.index == 0 and use.point.serve_seen for use in own) for own in uses.values()]),
        closes=np.array([any(use.last for use in own) for own in uses.values()]),
        needs_serve=_bound_to(uses, lambda use: use.tells_serve, lambda use: not use.point.serve_seen),
        needs_ending=_bound_to(uses, lambda use: use.tells_ending, lambda use: not use.point.finished),
    )


def _count_doubts(
    rows: Sequence[PointRow], uses: dict[str, list[_Use]], places: Sequence[int], feature_set: str
) -> tuple[tuple[tuple[str, str], ...], NDArray[np.float64]]:
    known = {row.attributes: facts(row.attributes, feature_set) for row in rows}
    pairs = tuple(sorted({(fact, value) for found in known.values() for fact, value in found.items() if value}))
    has = {point: np.array([found.get(f) == value for f, value in pairs], float) for point, found in known.items()}
    same_fact = np.array([[a[0] == b[0] for a in pairs] for b in pairs], float)
    overall = np.sum([has[row.attributes] for row in rows], axis=0)
    P = overall / (overall @ same_fact)

    # "forehand" means the last stroke in a closing clause and the return in another, so the two are counted apart.
    keys = [{(place == CLOSING, term) for term in terms(clause)} for clause, place in zip(uses, places)]
    together: dict[tuple[bool, str], NDArray[np.float64]] = defaultdict(lambda: np.zeros(len(pairs)))
    for own_keys, own in zip(keys, uses.values()):
        counts = np.sum([has[use.point] for use in own], axis=0)
        for key in own_keys:
            together[key] += counts
    doubts = {}
    for key, met in together.items():
        expected = (met @ same_fact + UNTRIED) * P
        doubts[key] = np.log((expected + 1) / (RARER * met + 1)).clip(0) ** 2  # squared: weak doubts add up to little
    return pairs, np.array([np.max([doubts[key] for key in own_keys], axis=0) for own_keys in keys])


def _bound_to(uses: dict[str, list[_Use]], tells: Callable[[_Use], bool], lacks: Callable[[_Use], bool]) -> Mask:
    """The clauses that mostly tell of a part, or have one of its words, and were never said of a point that lacks it."""
    by_word = defaultdict(list)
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
