"""Learn the event model from labelled tracks, each used as it is and in roughened copies.

Shapes: features (m, d); kinds (m,); weights (m,), the number of samples that each row stands for.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from minicomm.learning.svm.ferns import grow_ferns
from minicomm.learning.svm.linear import train_classifier
from minicomm.progress import progress
from minicomm.tennis.watch.events import AT_EVENT, EventModel, SeenBall, checked_track, motion_features
from minicomm.tennis.watch.order import NOTHING
from minicomm.tennis.watch.train.labels import LabelledTrack, roughened
from minicomm.vision.arrays import Floats

Kinds = NDArray[np.int64]

FERNS = 150
C = 0.003  # small, since each row has FERNS features that are 1
COPIES = 3  # roughened copies of each track
HELD_OUT = 6  # one track in this many is kept from the ferns, to calibrate the probabilities on
LEAST_SIGHTINGS = 10  # in a track worth learning from
NEAR_MISS = 0.12  # seconds: samples this near to an event teach its timing,
NEAR_MISSES_KEPT, OTHERS_KEPT = 0.5, 0.15  # so more of them are kept than of plain flight
UNLABELLED_AFTER = 2.0  # seconds from any label, where
RALLY_TRAVEL = 150  # pixels up and down the picture in a shot's time mean play that nobody labelled, such as a fault


def train_event_model(tracks: Sequence[LabelledTrack], rng: np.random.Generator, ferns: int = FERNS) -> EventModel:
    """Fit the ferns, the SVM and its probabilities."""
    tracks = [track for track in tracks if _is_usable(track)]
    if len(tracks) < 2:
        raise ValueError(f"expected at least two tracks with labelled events, but got {len(tracks)}")
    parts = [track_rows(track, rng) for track in progress(tracks, "tracks")]
    X, kinds, weights = map(np.concatenate, zip(*parts))
    held = np.repeat(np.arange(len(parts)) % HELD_OUT == 1, [len(part[0]) for part in parts])
    if len(np.unique(kinds[~held])) < 4:
        raise ValueError("expected more tracks: they must show hits at both ends, and bounces")

    grown = grow_ferns(X[~held], kinds[~held], rng, ferns)
    leaves = grown.leaves(X)
    first = train_classifier(leaves[~held], kinds[~held], C)
    inverse_temperature, shift = calibrate(first.scores(leaves[held]), kinds[held], weights[held])
    svm = train_classifier(leaves, kinds, C, start=first)
    return EventModel(grown, replace(svm, bias=svm.bias + shift, inverse_temperature=inverse_temperature))


def _is_usable(track: LabelledTrack) -> bool:
    ball = SeenBall.of(*checked_track(track.times, track.positions))
    return len(track.hits) + len(track.bounces) > 0 and len(ball.times) >= LEAST_SIGHTINGS


def track_rows(track: LabelledTrack, rng: np.random.Generator) -> tuple[Floats, Kinds, Floats]:
    """The features, kinds and weights of every sample at an event and of some others, in a track and its copies."""
    event_times, event_kinds = track.events()
    parts = []
    for copy in [track, *(roughened(track, rng) for _ in range(COPIES))]:
        ball = SeenBall.of(copy.times, copy.positions)
        if not len(ball.times):
            continue
        moments = copy.times[ball.cover(copy.times)]
        distances = np.abs(moments[:, None] - event_times)
        distance, nearest = distances.min(axis=1), event_kinds[distances.argmin(axis=1)]
        kinds = np.where(distance < AT_EVENT, nearest, NOTHING)

        travel = np.ptp(ball.at(moments[:, None] + np.linspace(-0.8, 0.8, 9))[..., 1], axis=1)
        unlabelled = (distance > UNLABELLED_AFTER) & (travel > RALLY_TRAVEL)
        chance = np.select([distance < AT_EVENT, distance < NEAR_MISS], [1, NEAR_MISSES_KEPT], OTHERS_KEPT)
        kept = (rng.random(len(moments)) < chance) & ~unlabelled
        parts.append((motion_features(ball, moments[kept]), kinds[kept], 1 / chance[kept]))
    features, kinds, weights = map(np.concatenate, zip(*parts))
    return features, kinds, weights


def calibrate(scores: Floats, kinds: Kinds, weights: Floats) -> tuple[float, Floats]:
    """The inverse_temperature and each kind's shift that make softmax(inverse_temperature (scores + shift)) likeliest.

    The weights undo the thinning of the rows. A unit Gaussian prior keeps the answer finite on a few tracks.
    """
    from scipy.optimize import minimize  # slow to load, and watching a clip has no use for it

    def cost(guess: Floats) -> float:
        likelihoods = softmax(np.exp(guess[0]) * (scores + guess[1:]), axis=1)[np.arange(len(kinds)), kinds]
        return float(guess @ guess / 2 - weights @ np.log(likelihoods + 1e-12)) / float(weights.sum())

    best = minimize(cost, np.zeros(1 + scores.shape[1])).x
    return float(np.exp(best[0])), best[1:]
