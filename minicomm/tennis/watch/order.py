"""The likeliest sequence of hits and bounces, given the candidates and the order of play.

A sequence scores w . phi: each event by its kind and its log odds, and each step by what it leads from and to, the
seconds it takes, and how far the ball rises in the picture. A structured SVM learns w from labelled tracks, so nobody
tells it that the ends alternate, or that a ball bounces once between hits. Dynamic programming finds the best sequence.

Shapes: n candidates, of which at most `lags` lie within PAUSE before any one; S states; F features of a step.

>>> weights = np.zeros(SIZE)
>>> events, steps = split(weights)
>>> events[:, LOG_ODDS], steps[NEAR_HITS, NEAR_HIT - 1] = 1, -9  # no player hits twice running
>>> decode(weights, Candidates.of([(1.0, NEAR_HIT, 3, 500), (1.4, NEAR_HIT, 2, 300), (2.0, FAR_HIT, 1, 100)]))
[0, 2]
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from minicomm.arrays import Flags, Floats, Indices

NOTHING, NEAR_HIT, FAR_HIT, BOUNCE = range(4)

# A state is what the order of play must remember: who hit the ball last, and whether it has bounced, once or again.
STATES = NEAR_HITS, FAR_HITS, LANDS_FAR, LANDS_NEAR, DEAD_FAR, DEAD_NEAR, LOOSE = range(7)
AFTER = np.array([(NEAR_HITS, FAR_HITS, bounced) for bounced in (2, 3, 4, 5, 4, 5, LOOSE)])  # (state, kind)

PAUSE = 3.5  # seconds without an event, after which a rally is over
BEFORE_SERVE = 2.0  # seconds without one that a serve needs
SECONDS = np.array([0, 0.1, 0.2, 0.35, 0.55, 0.8, 1.2, 1.8, 2.5, PAUSE])  # a step's score is linear between these,
RISES = np.array([-250, -80, 0, 80, 250])  # and between these pixels
SURE = 4.0  # log odds that count as 1, the size of the other features
NEVER = -100.0
ANY, LOG_ODDS, FIRST, LAST = range(4)  # the features of an event
SIZE = 3 * 4 + len(STATES) * 3 * (len(SECONDS) + len(RISES))


@dataclass(frozen=True)
class Candidates:
    """Possible events, in order of time."""

    times: Floats
    kinds: Indices
    log_odds: Floats
    rows: Floats  # the ball's y in the picture
    serves: Flags  # such a hit can only open a rally

    @classmethod
    def of(cls, events: Iterable[tuple[float, ...]]) -> "Candidates":
        """From tuples of the fields, in any order. The last field may be left out."""
        times, kinds, log_odds, rows, serves = np.reshape([(*event, 0)[:5] for event in sorted(events)], (-1, 5)).T
        return cls(times, kinds.astype(int), log_odds, rows, serves.astype(bool))

    @cached_property
    def earliest(self) -> Indices:
        """For each candidate, the first that it may follow in a rally. Before a serve, the first that is too near."""
        return np.searchsorted(self.times, self.times - np.where(self.serves, BEFORE_SERVE, PAUSE))

    @cached_property
    def steps(self) -> Floats:
        """(n, lags, F): the features of the step to each candidate from each of those before it, latest first."""
        n = np.arange(len(self.times))
        before = (n[:, None] - 1 - np.arange((n - self.earliest).max(initial=0))).clip(0)
        seconds, rises = self.times[:, None] - self.times[before], self.rows[before] - self.rows[:, None]
        shares = [np.interp(seconds, SECONDS, one_hot) for one_hot in np.eye(len(SECONDS))]
        return np.dstack(shares + [np.interp(rises, RISES, one_hot) for one_hot in np.eye(len(RISES))])

    def rallies(self, kept: list[int]) -> list[Indices]:
        """A sequence of the candidates, cut at its pauses."""
        return np.split(kept, np.flatnonzero(kept[:-1] < self.earliest[kept[1:]]) + 1) if kept else []


def split(weights: Floats) -> tuple[Floats, Floats]:
    """Views of the weights of events, (kind, feature), and of steps, (state before, kind, F)."""
    return weights[:12].reshape(3, 4), weights[12:].reshape(len(STATES), 3, -1)


def in_turn(weights: Floats) -> Floats:
    """The weights for candidates among which no hit is missing: nobody hits twice running, or replies in no time."""
    _, steps = split(weights := weights.copy())
    steps[[NEAR_HITS, LANDS_FAR, DEAD_FAR], NEAR_HIT - 1] = NEVER
    steps[[FAR_HITS, LANDS_NEAR, DEAD_NEAR], FAR_HIT - 1] = NEVER
    steps[[NEAR_HITS, FAR_HITS], : BOUNCE - 1, : SECONDS.searchsorted(0.3)] = NEVER
    return weights


def phi(found: Candidates, kept: list[int]) -> Floats:
    """The features of a sequence."""
    features = np.zeros(SIZE)
    events, steps = split(features)
    for rally in found.rallies(kept):
        kinds, state = found.kinds[rally] - 1, LOOSE
        events[kinds[[0, -1]], [FIRST, LAST]] += 1
        for before, j, kind in zip([-1, *rally], rally, kinds):
            events[kind, :FIRST] += 1, found.log_odds[j] / SURE
            if before >= 0:
                steps[state, kind] += found.steps[j, j - 1 - before]
            state = AFTER[state, kind]
    return features


def decode(weights: Floats, found: Candidates, bonus: Floats | float = 0.0) -> list[int]:
    """The sequence with the highest w . phi, plus the `bonus` of each candidate that it keeps."""
    events, steps = split(weights)
    n, kinds = len(found.times), found.kinds - 1
    own = events[kinds, ANY] + events[kinds, LOG_ODDS] * found.log_odds / SURE + bonus
    step_scores = found.steps @ steps.transpose(1, 2, 0)[kinds]  # (n, lags, S)
    best = np.full((n, len(STATES)), -np.inf)  # the score of the best sequence that ends at a candidate, in a state
    previous: dict[tuple[int, int], tuple[int, int]] = {}  # and its candidate and state before that
    closed = [(0.0, (-1, 0))]  # of the sequences within the first j candidates: the best score, and where it ends

    for j, (kind, first, serve) in enumerate(zip(kinds.tolist(), found.earliest.tolist(), found.serves.tolist())):
        score, source = closed[first]
        ways = [(score + events[kind, FIRST], LOOSE, source)]  # it opens a rally, or else goes on with one
        if first < j and not serve:
            scores = best[first:j][::-1] + step_scores[j, : j - first]
            ways += [(scores[lag, s], s, (j - 1 - lag, s)) for s, lag in enumerate(scores.argmax(0).tolist())]
        for score, state, source in ways:
            if score + own[j] > best[j, after := AFTER[state, kind]]:
                best[j, after], previous[j, after] = score + own[j], source
        state = int(best[j].argmax())
        closed.append(max(closed[-1], (best[j, state] + events[kind, LAST], (j, state))))

    kept, (_, (j, state)) = [], closed[-1]
    while j >= 0:
        kept.append(j)
        j, state = previous[j, state]
    return kept[::-1]
