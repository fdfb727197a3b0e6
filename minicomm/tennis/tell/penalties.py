"""How strongly the training table speaks against saying each clause of a point that has some fact.

If a term is used of n points and a share P of all points have a fact, chance would put the two together n P times. A
term that co-occurs with the fact far less often than that speaks against it: "forehand", in a closing clause, against
a last stroke that is a backhand. A clause has the penalty of its worst term, so a clause that was used once is judged
by its words, which were used often. No rule here knows a word of any language.

N clauses; V terms. A `Pair` is a fact and its value, such as ("ending", "net"); None stands for unknown.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from minicomm.learning.arrays import Flags, Floats
from minicomm.tennis.tell.clauses import terms
from minicomm.tennis.tell.features import STORY, facts
from minicomm.tennis.tell.table import PointRow

Pair = tuple[str, str | None]

RARER = 3  # a term speaks against a fact if they co-occur this many times less than by chance: tables have some slips
LEEWAY = 1.0  # co-occurrences: if chance would give no more than this, their absence shows nothing

# Penalties. A plain contradiction, such as the wrong stroke, has 2 to 10.
BARRED = 1.0  # from here on, a clause is taken to contradict a fact or to guess at it
NEVER = 1e6  # which it is then given; a model file holds no infinity
TELLING = 0.5  # a clause tells a fact if it has this much for one of the fact's values
SILENCE = 0.3  # for leaving out a fact that clauses in the same place usually tell
UNTRIED = 0.01  # breaks ties against a term that was never used where the fact is unknown
USUALLY = 2 / 3


def count_penalties(rows: Sequence[PointRow], places: Mapping[str, int], feature_set: str) -> dict[Pair, Floats]:
    """For each pair, the penalty (N,) of each clause of `places`, which gives their places. NEVER bars it."""
    counts, penalties = _Counts(rows, places, feature_set), dict[Pair, Floats]()
    for fact, values in counts.points.items():
        if not (recorded := [value for value in values if value]):
            continue
        against = {value: counts.against(fact, value, recorded) for value in recorded}
        # A term claims something if it speaks against some value, or for a story's fact against there being none.
        # But a term that the table freely uses where the fact is unknown is not barred there.
        claim = against["none"] if fact in STORY and "none" in against else np.max([*against.values()], axis=0)
        guess = counts.worst(np.where(counts.usual(fact, None), claim.clip(max=TELLING), claim))
        tells = counts.worst(claim) >= TELLING
        uses = np.sum([counts.uses[fact, value] for value in recorded], axis=0)
        silence = SILENCE * _leaves_untold(tells, uses, np.array(list(places.values())))
        for value in recorded:  # a clause that tells nothing of the fact may be a poor choice, but it is not false
            unusual = counts.worst(counts.against(fact, value, list(values)))
            false = tells & (counts.worst(against[value]) >= BARRED)
            penalties[fact, value] = np.where(false, NEVER, unusual + silence)
        untried = counts.worst(counts.cooccurrences[fact, None] == 0) * (None in values)
        penalties[fact, None] = np.where(guess >= BARRED, NEVER, guess + UNTRIED * untried)
    return penalties


class _Counts:
    """How often each pair holds, and how often it co-occurs with each clause and each term."""

    def __init__(self, rows: Sequence[PointRow], places: Mapping[str, int], feature_set: str) -> None:
        # "forehand" means the return in one place and the last stroke in another, so each place is counted apart.
        # A clause that opens its commentary, such as an ace's, is also counted in the first place, with the serves.
        numbers, opening = dict[tuple[int, str], int](), {row.clauses[0] for row in rows}
        self.own_terms = [
            [
                numbers.setdefault(key, len(numbers))
                for key in product((place, place * (clause not in opening)), terms(clause))
            ]
            for clause, place in places.items()
        ]
        self.points: dict[str, Counter[str | None]] = defaultdict(Counter)
        self.uses: dict[Pair, Floats] = defaultdict(lambda: np.zeros(len(places)))  # (N,)
        self.cooccurrences: dict[Pair, Floats] = defaultdict(lambda: np.zeros(len(numbers)))  # (V,)
        index = {clause: i for i, clause in enumerate(places)}
        for row in rows:
            said = np.array([index[clause] for clause in row.clauses])
            said_terms = np.concatenate([self.own_terms[i] for i in said])
            for fact, value in facts(row.attributes, feature_set).items():
                self.points[fact][value] += 1
                self.uses[fact, value][said] += 1
                self.cooccurrences[fact, value][said_terms] += 1

    def against(self, fact: str, value: str, among: Sequence[str | None]) -> Floats:
        """(V,): the penalty for `value`, judged on the points whose fact has one of the values `among`."""
        P = self.points[fact][value] / sum(self.points[fact][each] for each in among)
        n, seen = sum(self.cooccurrences[fact, each] for each in among), self.cooccurrences[fact, value]
        explained = RARER * (seen + np.sqrt(seen)) + LEEWAY  # the root allows for sampling noise
        return np.asarray(np.log((n * P + 1) / (explained + 1)).clip(0) ** 2)  # squared: weak ones add up to little

    def usual(self, fact: str, value: str | None) -> Flags:
        """(V,): the terms that co-occur with the value, and not far less than by chance."""
        P = self.points[fact][value] / self.points[fact].total()
        return RARER * self.cooccurrences[fact, value] > P * sum(self.cooccurrences[fact, v] for v in self.points[fact])

    def worst(self, by_term: Floats | Flags) -> Floats:
        return np.array([by_term[own].max() for own in self.own_terms], dtype=float)


def _leaves_untold(tells: Flags, uses: Floats, places: NDArray[np.int_]) -> Flags:
    """The clauses that do not tell a fact, in a place where the table usually does."""
    telling, total = (np.bincount(places, weights) for weights in (uses * tells, uses))
    return np.asarray(~tells & (telling > USUALLY * total)[places])
