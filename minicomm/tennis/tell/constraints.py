"""Constrained decoding: which clauses may be said of a point, and in what order. All is counted from the table.

The paper's models can say anything of any point. Here each clause has a penalty for each value of each fact, and for
each place in the commentary the model may choose among the clauses with the least penalty, or pass. If every closing
clause is barred, the commentary stops short. No rule here knows a word of any language.

Contradictions. If a term is used of n points and a share P of all points have a fact, chance would put the two together
n P times. A term that co-occurs with the fact far less often than that speaks against it: "forehand", in a closing
clause, against a last stroke that is a backhand. A clause has the penalty of its worst term, so a clause that was used
once is judged by its words, which were used often. One that contradicts a fact, or guesses at it, is barred.

The unseen. To tell a serve that was not seen, or a false ending, is the worst fault. So a clause that belongs to the
serve or to the ending needs an example: it is barred unless the table has said it of a point that begins or ends alike.

Order. Each clause has a place, and follows only clauses of an earlier place. So none can come twice.

n rows; N clauses, numbered from 1 as in Z; V terms; M (fact, value) pairs, such as ("ending", "net"). None is unknown.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
import scipy

from minicomm.arrays import Flags, Floats, Indices, Matrix
from minicomm.tennis.point import Attributes
from minicomm.tennis.tell.clauses import terms, words
from minicomm.tennis.tell.features import STORY, ending, facts
from minicomm.tennis.tell.table import MAX_CLAUSES, PointRow
from minicomm.textbook.joint_features import STOP

Pair = tuple[str, str | None]
Penalties = dict[Pair, Floats]  # each clause's, (N,), for a point of which the pair holds

CLOSING = MAX_CLAUSES  # the place of a clause that usually ends its commentary; other places count from 0
BOUND = 0.9  # a word belongs to a part of the point if this share of its uses are there
RARER = 3  # a term speaks against a fact if they co-occur this many times less than by chance: tables have some slips
LEEWAY = 1.0  # co-occurrences: if chance would give no more than this, their absence shows nothing

# Penalties. A plain contradiction, such as the wrong stroke, has 2 to 10.
BARRED = 1.0  # from here on, a clause is taken to contradict a fact or to guess at it
NEVER = 1e6  # which it is then given; a model file holds no infinity
TELLING = 0.5  # a clause tells a fact if it has this much for one of the fact's values
SILENCE, USUALLY = 0.3, 2 / 3  # for leaving out a fact that this share of the clauses in the same place tell


@dataclass(frozen=True)
class Constraints:
    pairs: tuple[Pair, ...]  # (M,)
    penalties: Floats  # (N, M)
    places: Indices  # (N,): the most clauses that have come before each, or CLOSING
    earliest: Indices  # (N,): the fewest
    closes: Flags  # (N,): has closed a commentary

    def in_order(self) -> Flags:
        """(N + 1, N + 1): whether token b may follow token a in the commentary of some point."""
        allowed = np.zeros((len(self.places) + 1,) * 2, bool)
        allowed[STOP, 1:] = self.earliest == 0
        allowed[1:, 1:] = self.places[:, None] < self.places
        allowed[1:, STOP] = self.closes
        return allowed

    def penalty(self, point: Attributes, feature_set: str) -> Floats:
        """(N,): the evidence against each clause for this point; infinite if it is barred."""
        known = {"start": "serve" if point.serve_seen else None, "end": ending(point)}
        # A stroke that was not played may no more be named than an unknown one. Nor may a value that the table lacks.
        known |= {"return": None, "last stroke": None} | facts(point, feature_set)
        own = {pair if pair in self.pairs else (pair[0], None) for pair in known.items()}
        penalties = self.penalties[:, [pair in own for pair in self.pairs]].sum(axis=1)
        barred = penalties >= NEVER
        if point.shots:  # the second clause tells of a second shot, and so on, and an ending tells of the last
            earlier_shots = point.shots - (ending(point) in ("in", "out", "net"))
            barred |= (self.earliest >= max(earlier_shots, 1)) & (self.places != CLOSING)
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


def fit_constraints(rows: Sequence[PointRow], clauses: Sequence[str], feature_set: str) -> Constraints:
    """Count what the distinct `clauses` of these rows go with."""
    uses: dict[str, list[_Use]] = {clause: [] for clause in clauses}
    for row in rows:
        for before, clause in enumerate(row.clauses):
            uses[clause].append(_Use(before, before == len(row.clauses) - 1, row.attributes))
    closing = np.array([np.mean([use.last for use in own]) for own in uses.values()])
    places = np.where(closing >= 0.5, CLOSING, [max(use.before for use in own) for own in uses.values()])
    earliest = np.array([min(use.before for use in own) for own in uses.values()])

    # "forehand" means the return in one place and the last stroke in another, so each place is counted apart.
    # A clause that opens its commentary, such as an ace's, is also counted in the first place, with the serves.
    counted_in = [{place, 0} if fewest == 0 else {place} for place, fewest in zip(places, earliest)]
    has = _incidence([product(own, terms(clause)) for own, clause in zip(counted_in, clauses)])
    said = _incidence([row.clauses for row in rows], first=clauses)
    all_facts = [facts(row.attributes, feature_set) for row in rows]
    penalties = _unseen(uses)
    for fact in dict.fromkeys(fact for own in all_facts for fact, value in own.items() if value):
        penalties |= _contradictions(fact, [own.get(fact, "") for own in all_facts], said, has, places)
    return Constraints(tuple(penalties), np.column_stack(list(penalties.values())), places, earliest, closing > 0)


def _contradictions(fact: str, values: list[str | None], said: Matrix, has: Matrix, places: Indices) -> Penalties:
    """For one fact. `values` has each row's, or "" if its point has no such fact.

    `said` (n, N) marks each row's clauses, and `has` (N, V) each clause's terms.
    """
    points = Counter(value for value in values if value != "")
    recorded, row_terms = [value for value in points if value], said @ has > 0
    cooccurrences = {value: np.array([v == value for v in values], float) @ row_terms for value in [*recorded, None]}

    def against(value: str) -> Floats:
        """(V,): each term's penalty, on the points that record the fact. Squared, weak ones add up to little."""
        n, P = sum(cooccurrences[each] for each in recorded), points[value] / (points.total() - points[None])
        explained = RARER * (cooccurrences[value] + np.sqrt(cooccurrences[value])) + LEEWAY  # a root for sampling noise
        return np.asarray(np.log((n * P + 1) / (explained + 1)).clip(0) ** 2)

    def worst(by_term: Floats) -> Floats:
        return np.ravel((has * by_term).max(axis=1).toarray())

    # A term claims something if it speaks against some value, or for a story's fact against there being none.
    denied = ["none"] if fact in STORY and "none" in recorded else recorded
    claim = np.max([against(value) for value in denied], axis=0)
    tells, uses = worst(claim) >= TELLING, np.array([bool(value) for value in values], float) @ said
    usually_told = np.bincount(places, uses * tells) > USUALLY * np.bincount(places, uses)
    silence, penalties = SILENCE * (usually_told[places] & ~tells), Penalties()
    for value in recorded:  # a clause that tells nothing of the fact may be a poor choice, but it is not false
        penalty = worst(against(value))
        penalties[fact, value] = np.where(tells & (penalty >= BARRED), NEVER, penalty + silence)

    # Where the fact is unknown a claim is a guess, unless the table freely uses the term there.
    usual = RARER * cooccurrences[None] > sum(cooccurrences.values()) * points[None] / points.total()
    guess = worst(np.where(usual, claim.clip(max=TELLING), claim))
    return penalties | {(fact, None): np.where(guess >= BARRED, NEVER, guess)}


def _unseen(uses: dict[str, list[_Use]]) -> Penalties:
    """For how a point starts and ends."""
    # The first two clauses tell of the serve and the return, and so do all of a point that has nothing else.
    of_serve = _belong(uses, lambda use: use.point.serve_seen and (use.before < 2 or use.point.shots in (1, 2)))
    needs_serve = of_serve & [all(use.point.serve_seen for use in own) for own in uses.values()]
    barred = {("start", "serve"): np.zeros_like(needs_serve), ("start", None): needs_serve}
    # An ending that was seen but not recorded is no example: the words of a real table tell it all the same.
    examples = [{ending(u.point) for u in own if ending(u.point) or not u.point.finished} for own in uses.values()]
    of_ending = _belong(uses, lambda use: use.last)
    for how in ("in", "out", "net", "unfinished", None):
        barred["end", how] = of_ending & [how not in own for own in examples]
    return {pair: np.where(flags, NEVER, 0.0) for pair, flags in barred.items()}


def _belong(uses: dict[str, list[_Use]], tells: Callable[[_Use], bool]) -> Flags:
    """(N,): the clauses that mostly tell of a part of the point, or have one of its words."""
    by_word: dict[str, list[bool]] = defaultdict(list)
    for clause, own in uses.items():
        for word in words(clause):
            by_word[word] += map(tells, own)
    its_words = {word for word, flags in by_word.items() if np.mean(flags) >= BOUND}
    mostly = np.array([np.mean([tells(use) for use in own]) >= 0.5 for own in uses.values()])
    return np.asarray(mostly | [not its_words.isdisjoint(words(clause)) for clause in uses])


def _incidence(sets: Sequence[Iterable[Hashable]], first: Sequence[Hashable] = ()) -> Matrix:
    """A sparse row of ones for each set, with a column for each member: those `first`, then any others."""
    columns = {member: k for k, member in enumerate(first)}
    entries = [(i, columns.setdefault(member, len(columns))) for i, own in enumerate(sets) for member in set(own)]
    return scipy.sparse.csr_array((np.ones(len(entries)), np.transpose(entries)))
