"""Steps 4 and 5 of watching: an SVM gives each candidate a probability, and data association links them up."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from minicomm.files.archive import Arrays
from minicomm.learning.svm.linear import LinearSVM, train_svm
from minicomm.tennis.watch.ball.candidates import Candidates
from minicomm.vision.arrays import Floats, Singles
from minicomm.vision.association import associate

KEPT = 6  # candidates in a frame that go on to be linked
MIN_PROBABILITY = 0.003
EVEN = 0.15  # the probability at which a candidate that lies on a tracklet is as likely the ball as not
MATCH = 4.0  # pixels, beyond half its streak, within which a candidate is the labelled ball
CLUTTER_KEPT = 0.3  # the share of false candidates that is trained on; they outnumber the ball 30 to 1
TRAVEL = 200.0  # pixels: a piece of track that spans less may be a shoe or a racket, unless it is SURE
SURE = 0.6  # the median probability of such a piece's candidates
CLEAR = 0.8  # player heights from his middle; a piece that never gets so far is part of him
FLYING = 100.0  # pixels a second
LONGEST_FILLED = 0.2  # seconds; a longer gap may hide a hit, and is left empty


@dataclass(frozen=True)
class BallModel:
    """A linear SVM on the standardised features and their products, which is an SVM with a quadratic kernel."""

    mean: Floats
    scale: Floats
    svm: LinearSVM

    def probabilities(self, features: Singles) -> Floats:
        return self.svm.probabilities(_with_products((features - self.mean) / self.scale))[:, 1]

    def arrays(self, prefix: str) -> Arrays:
        return {f"{prefix}mean": self.mean, f"{prefix}scale": self.scale, **self.svm.arrays(prefix)}

    @classmethod
    def from_arrays(cls, arrays: Arrays, prefix: str) -> "BallModel":
        return cls(arrays[f"{prefix}mean"], arrays[f"{prefix}scale"], LinearSVM.from_arrays(arrays, prefix))


@dataclass(frozen=True)
class Shortlist:
    """The K likeliest candidates in each of T frames. An empty place has a NaN position and probability 0."""

    positions: Floats  # (T, K, 2)
    streaks: Floats  # (T, K)
    clearances: Floats  # (T, K)
    probabilities: Floats  # (T, K)

    @classmethod
    def empty(cls, frame_count: int) -> "Shortlist":
        return cls(np.full((frame_count, KEPT, 2), np.nan), *np.zeros((3, frame_count, KEPT)))


def _with_products(z: Floats) -> Singles:
    x = np.tanh(z / 2).astype(np.float32)  # bounded, so that a freak candidate cannot get a freak score
    i, j = np.triu_indices(x.shape[1])
    return np.hstack([x, x[:, i] * x[:, j]])


def train_ball_model(examples: Sequence[tuple[Candidates, Floats]], rng: np.random.Generator) -> BallModel:
    """Learn from views' candidates, each with the ball's true position in its frames: (T, 2), NaN where unknown."""
    features = np.concatenate([found.features for found, _ in examples])
    beyond = np.concatenate([np.hypot(*(c.centres - ball[c.frames]).T) - c.streaks / 2 for c, ball in examples])
    is_ball = beyond < MATCH
    used = is_ball | ((beyond > 3 * MATCH) & (rng.random(len(beyond)) < CLUTTER_KEPT))
    if not is_ball.any():
        raise ValueError("no ball candidate lies where a ball is labelled")
    mean, scale = features[used].mean(axis=0), features[used].std(axis=0) + 1e-6
    X = _with_products((features[used] - mean) / scale)
    return BallModel(mean, scale, train_svm(X, is_ball[used], C=0.1))


def shortlist(candidates: Candidates, frame_count: int, model: BallModel) -> Shortlist:
    probabilities = model.probabilities(candidates.features)
    order = np.lexsort((-probabilities, candidates.frames))
    rank = np.arange(len(order)) - np.searchsorted(candidates.frames, candidates.frames[order])
    kept = (rank < KEPT) & (probabilities[order] > MIN_PROBABILITY)
    order, place = order[kept], (candidates.frames[order[kept]], rank[kept])
    best = Shortlist.empty(frame_count)
    best.positions[place] = candidates.centres[order]
    best.streaks[place] = candidates.streaks[order]
    best.clearances[place] = candidates.clearances[order]
    best.probabilities[place] = probabilities[order]
    return best


def track_ball(times: Floats, found: Shortlist) -> Floats:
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
