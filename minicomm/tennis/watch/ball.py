"""Step 5 of watching: data association links the candidates into the ball's track."""

import numpy as np

from minicomm.arrays import Floats
from minicomm.tennis.watch.candidates import Candidates
from minicomm.vision.association import associate

EVEN = 0.15  # the probability at which a candidate that lies on a tracklet is as likely the ball as not
TRAVEL = 200.0  # pixels: a piece of track that spans less may be a shoe or a racket, unless it is SURE
SURE = 0.6  # the median probability of such a piece's candidates
CLEAR = 0.8  # player heights from his middle; a piece that never gets so far is part of him
FLYING = 100.0  # pixels a second
LONGEST_FILLED = 0.2  # seconds; a longer gap may hide a hit, and is left empty


def track_ball(times: Floats, found: Candidates) -> Floats:
    """The ball in each frame, (T, 2), NaN where it was not seen.

    A moving ball is a streak. Its position is the streak's leading end: where it is when the shutter closes.
    """
    rewards = np.log(np.maximum(found.probabilities, EVEN / 4) / EVEN)
    linked = associate(times, found.positions, rewards)
    track = np.full((len(times), 2), np.nan)
    for piece in range(linked.pieces.max() + 1):
        seen = np.flatnonzero(linked.pieces == piece)
        place = seen, linked.chosen[seen]
        centres = found.positions[place]
        travels = np.hypot(*np.ptp(centres, axis=0)) > TRAVEL
        if (found.clearances[place] > CLEAR).sum() > 2 and (travels or np.median(found.probabilities[place]) > SURE):
            step = np.gradient(centres, seen, axis=0)
            speed = np.hypot(*step.T) + 1e-9
            track[seen] = centres + step * (np.minimum(found.streaks[place], speed) / 2 / speed)[:, None]
    return track


def in_flight(times: Floats, track: Floats) -> Floats:
    """The track where it is too quick to be anything but the ball, and so fit to learn from; NaN elsewhere."""
    before, after = (positions_at(times + offset, times, track) for offset in (-0.15, 0.15))
    return np.where(np.hypot(*(after - before).T)[:, None] > 0.3 * FLYING, track, np.nan)


def positions_at(moments: Floats, times: Floats, track: Floats) -> Floats:
    """The track at any moments, interpolated across short gaps; NaN elsewhere."""
    seen = ~np.isnan(track[:, 0])
    if not seen.any():
        return np.full((len(moments), 2), np.nan)
    known = np.concatenate([[-np.inf], times[seen], [np.inf]])
    gap = known[np.searchsorted(known, moments - 1e-6)] - known[np.searchsorted(known, moments + 1e-6) - 1]
    filled = np.column_stack([np.interp(moments, times[seen], column) for column in track[seen].T])
    return np.where(gap[:, None] <= LONGEST_FILLED + 1e-6, filled, np.nan)
