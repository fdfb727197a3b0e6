"""How strongly the training table speaks against saying each clause of a point that has some fact.

If a term is used of n points and a share P of all points have a fact, chance would put the two together n P times. A
term that meets the fact far less often than that speaks against it: "forehand", in a closing clause, against a last
stroke that is a backhand. A clause is as doubtful as its most doubtful term, so a clause that was used once is judged
by its words, which were used often. No rule here knows a word of any language.

N clauses; V terms. A `Pair` is a fact and its value, such as ("ending", "net"); None stands for unknown.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from minicomm.learning.arrays import Flags, Floats
from minicomm.tennis.tell.clauses import terms
from minicomm.tennis.tell.features import facts
from minicomm.tennis.tell.table import MAX_CLAUSES, PointRow

Pair = tuple[str, str | None]

CLOSING = MAX_CLAUSES  # the place of a clause that usually ends its commentary; other places count from 0
RARER = 3  # a term speaks against a fact if they meet this many times less often than chance: tables have some slips
LEEWAY = 1.0  # meetings: if chance would give no more than this, their absence shows nothing

# Amounts of doubt. A plain contradiction, such as the wrong stroke, has 2 to 10.
GUESS = 2.0  # the most for stating what is unknown: a guess is better than a contradiction
TELLING = 0.5  # a clause tells a fact if it has this much for one of the fact's values
SILENCE = 0.3  # for leaving out a fact that clauses in the same place usually tell
UNTRIED = 0.01  # breaks ties against a term that was never used where the fact is unknown
USUALLY = 2 / 3


def count_doubts(rows: Sequence[PointRow], places: Mapping[str, int], feature_set: str) -> dict[Pair, Floats]:
    """For each pair, the doubt (N,) of each clause of `places`, which gives the clauses' usual places."""
    counts, doubts = _Counts(rows, places, feature_set), dict[Pair, Floats]()
    for fact, values in counts.points.items():
        if not (recorded := [value for value in values if value]):
            continue
        # A clause that speaks against some value claims something about the fact.
        claim = np.max([counts.against(fact, value, recorded) for value in recorded], axis=0).clip(max=GUESS)
        known, unknown = np.sum([counts.uses[fact, value] for value in recorded], axis=0), counts.uses[fact, None]

        silence = SILENCE * _leaves_untold(claim >= TELLING, known, np.array(list(places.values())))
        doubts |= {(fact, value): counts.against(fact, value, list(values)) + silence for value in recorded}

        # Where the fact is unknown, any claim is a guess; but clauses that the table mostly uses there make none.
        untried = counts.worst(counts.meetings[fact, None] == 0) * (None in values)
        doubts[fact, None] = np.where(unknown > known, 0, claim + UNTRIED * untried)
    return doubts


class _Counts:
    """How often each pair holds, and how often it meets each clause and each term."""

    def __init__(self, rows: Sequence[PointRow], places: Mapping[str, int], feature_set: str) -> None:
        # "forehand" means the last stroke in a closing clause and the return in another, so the two are counted apart.
        numbers: dict[tuple[bool, str], int] = {}
        self.own_terms = [
            [numbers.setdefault((place == CLOSING, term), len(numbers)) for term in terms(clause)]
            for clause, place in places.items()
        ]
        self.points: dict[str, Counter[str | None]] = defaultdict(Counter)
        self.uses: dict[Pair, Floats] = defaultdict(lambda: np.zeros(len(places)))  # (N,)
        self.meetings: dict[Pair, Floats] = defaultdict(lambda: np.zeros(len(numbers)))  # (V,)
        index = {clause: i for i, clause in enumerate(places)}
        for row in rows:
            said = [index[clause] for clause in row.clauses]
            said_terms = [term for i in said for term in self.own_terms[i]]
            for fact, value in facts(row.attributes, feature_set).items():
                self.points[fact][value] += 1
                self.uses[fact, value][said] += 1
                self.meetings[fact, value][said_terms] += 1

    def against(self, fact: str, value: str, among: Sequence[str | None]) -> Floats:
        """(N,): the doubt for `value`, judged on the points whose fact has one of the values `among`."""
        P = self.points[fact][value] / sum(self.points[fact][each] for each in among)
        n, met = sum(self.meetings[fact, each] for each in among), self.meetings[fact, value]
        explained = RARER * (met + np.sqrt(met)) + LEEWAY  # the root allows for sampling noise
        return self.worst(np.log((n * P + 1) / (explained + 1)).clip(0) ** 2)  # squared: weak doubts add up to little

    def worst(self, by_term: Floats | Flags) -> Floats:
        return np.array([by_term[own].max() for own in self.own_terms], dtype=float)


def _leaves_untold(tells: Flags, uses: Floats, places: NDArray[np.int_]) -> Flags:
    """The clauses that do not tell a fact, in a place where the table usually does."""
    telling, total = (np.bincount(places, weights) for weights in (uses * tells, uses))
    return np.asarray(~tells & (telling > USUALLY * total)[places])
