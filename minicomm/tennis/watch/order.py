"""The likeliest sequence of hits and bounces, given each sample's probabilities and the order of play.

The candidates are the peaks of the probabilities. A sequence scores the log odds of its events plus those of each step
from one event to the next, which are high where the step keeps the order of play: the ends alternate, the ball bounces
once at most between hits, and each flight takes its time. Dynamic programming finds the best sequence.

Shapes: times (n,); probabilities (n, 4), with the columns NOTHING, NEAR_HIT, FAR_HIT and BOUNCE.

>>> probabilities = np.zeros((40, 4))
>>> probabilities[[2, 6, 10, 14, 22], [NEAR_HIT, NEAR_HIT, BOUNCE, FAR_HIT, BOUNCE]] = 0.9, 0.6, 0.9, 0.3, 0.9
>>> decode(np.arange(40) / 10, probabilities)  # drops the second near hit, and keeps the fainter far one
[(2, 1), (10, 3), (14, 2), (22, 3)]
"""

from dataclasses import dataclass

import numpy as np

from minicomm.vision.arrays import Floats, Indices

NOTHING, NEAR_HIT, FAR_HIT, BOUNCE = range(4)

# A state is an event, with what the order of play must remember: at which end the ball lands, and whether it is dead.
NEAR_HITS, FAR_HITS, LANDS_FAR, LANDS_NEAR, BOUNCES_AGAIN = range(5)
KINDS = np.array([NEAR_HIT, FAR_HIT, BOUNCE, BOUNCE, BOUNCE])
IN_PLAY = np.array([True, True, True, True, False])

FAINTEST = 0.005  # a probability too low for any order of play to rescue
SPREAD = 0.025  # seconds each way over which probabilities are pooled, to find the middle of a flat peak
PAUSE = 3.0  # seconds without an event, after which a rally is over

# The log odds of each kind of step.
IN_ORDER = 0.75
LATE_LANDING = -0.5  # a lob, but as often a ball that the net has stopped
VOLLEY = -1.0
DEAD_BALL = -1.0
OUT_OF_ORDER = -4.0  # an event between the two was missed
NEW_RALLY = -8.0  # a rally outweighs this; a ball that is knocked about between points seldom does

STEPS = (  # from, to, the least and the most seconds between them, log odds
    (NEAR_HITS, LANDS_FAR, 0.2, 1.3, IN_ORDER),
    (FAR_HITS, LANDS_NEAR, 0.2, 1.3, IN_ORDER),
    (NEAR_HITS, LANDS_FAR, 1.3, 2.5, LATE_LANDING),
    (FAR_HITS, LANDS_NEAR, 1.3, 2.5, LATE_LANDING),
    (LANDS_FAR, FAR_HITS, 0.08, 1.2, IN_ORDER),
    (LANDS_NEAR, NEAR_HITS, 0.08, 1.2, IN_ORDER),
    (NEAR_HITS, FAR_HITS, 0.4, 2.5, VOLLEY),
    (FAR_HITS, NEAR_HITS, 0.4, 2.5, VOLLEY),
    (LANDS_FAR, BOUNCES_AGAIN, 0.4, 2.0, DEAD_BALL),
    (LANDS_NEAR, BOUNCES_AGAIN, 0.4, 2.0, DEAD_BALL),
)
LEAST_OUT_OF_ORDER = 0.3  # seconds: two peaks any closer, and out of order, are one event seen twice


@dataclass(frozen=True)
class Peaks:
    """The candidate events, in order of time."""

    samples: Indices
    kinds: Indices
    log_odds: Floats


def find_peaks(times: Floats, probabilities: Floats) -> Peaks:
    """The local maxima of each kind of event's probability."""
    events = probabilities[:, NEAR_HIT:]
    pooled = events.copy()
    for shift in (-SPREAD, SPREAD):
        pooled += np.column_stack([np.interp(times + shift, times, column) for column in events.T])
    padded = np.pad(pooled, ((1, 1), (0, 0)))
    samples, columns = np.nonzero((pooled > padded[:-2]) & (pooled >= padded[2:]) & (events > FAINTEST))
    p = events[samples, columns].clip(max=1 - FAINTEST)
    return Peaks(samples, columns + NEAR_HIT, np.log(p / (1 - p)))


def step_odds(gaps: Floats) -> Floats:
    """The log odds of a step that takes each of `gaps` seconds, with shape (gaps, from state, to state)."""
    odds = np.full((len(gaps), len(KINDS), len(KINDS)), -np.inf)
    odds[gaps >= LEAST_OUT_OF_ORDER] = np.where(IN_PLAY, OUT_OF_ORDER, -np.inf)
    odds[gaps > PAUSE] = np.where(IN_PLAY, NEW_RALLY, -np.inf)
    for source, target, least, most, log_odds in STEPS:
        odds[(least <= gaps) & (gaps <= most), source, target] = log_odds
    return odds


def decode(times: Floats, probabilities: Floats) -> list[tuple[int, int]]:
    """The sample and the kind of each event of the best sequence."""
    peaks = find_peaks(times, probabilities)
    t = times[peaks.samples]
    best = np.full((len(t), len(KINDS)), -np.inf)  # the score of the best sequence that ends at a peak, in a state
    previous = np.full((*best.shape, 2), -1)  # the peak and state before that end
    leaders: list[int] = []  # for each peak, the one up to it at which the best sequence ends

    for j in range(len(t)):
        recent = int(np.searchsorted(t, t[j] - PAUSE))
        sources = np.array([*leaders[recent - 1 : recent], *range(recent, j + 1)])  # of the older, only the leader
        scores = (best[sources, :, None] + step_odds(t[j] - t[sources])).reshape(-1, len(KINDS))
        for state in np.flatnonzero(peaks.kinds[j] == KINDS):
            source, source_state = divmod(int(scores[:, state].argmax()), len(KINDS))
            score = scores[:, state].max()
            if IN_PLAY[state] and score <= 0:  # better to begin here
                best[j, state] = peaks.log_odds[j]
            else:
                best[j, state], previous[j, state] = score + peaks.log_odds[j], (sources[source], source_state)
        leaders.append(leaders[-1] if leaders and best[leaders[-1]].max() >= best[j].max() else j)

    if best.max(initial=0) <= 0:  # no sequence is better than none
        return []
    events, (peak, ending) = [], np.unravel_index(best.argmax(), best.shape)
    while peak >= 0:
        events.append((int(peaks.samples[peak]), int(KINDS[ending])))
        peak, ending = previous[peak, ending]
    return events[::-1]
