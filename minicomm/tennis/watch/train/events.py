"""Learn the event model from labelled tracks, each used as it is and in roughened copies.

Shapes: features (m, d); kinds (m,); weights (m,), the number of samples that each row stands for.
"""

import itertools
from collections import Counter
from collections.abc import Sequence

import numpy as np

from minicomm.methods import DEFAULT
from minicomm.progress import progress
from minicomm.tennis.simulate import noisy_track, simulate_point
from minicomm.tennis.watch.classifier import FOLDS, Rows, mean_of, train_folds
from minicomm.tennis.watch.events import AT_EVENT, EventModel, SeenBall, checked_track, motion_features
from minicomm.tennis.watch.order import BOUNCE, NOTHING, SIZE, Candidates, Rallies, decode, phi
from minicomm.tennis.watch.train.labels import LabelledTrack, reframed, roughened
from minicomm.vision.arrays import Floats

FERNS = 130  # for each fold
C = 0.003  # small, since a row has a feature that is 1 for each fern
SIMULATED = 150  # points
ORDER_C = 10.0
MISSED = 1.5  # the loss for a missed event, against 1 for a false one, which may only be unlabelled
MISTIMED = 0.2  # seconds from a label, within which a candidate may be its event
LEAST_SIGHTINGS = 10  # in a track worth learning from
NEAR_MISS = 0.12  # seconds: samples this near to an event teach its timing,
NEAR_MISSES_KEPT, OTHERS_KEPT = 0.5, 0.15  # so more of them are kept than of plain flight
UNLABELLED_AFTER = 2.0  # seconds from any label, where
RALLY_TRAVEL = 150  # pixels up and down the picture in a shot's time mean play that nobody labelled, such as a fault


def train_event_model(
    tracks: Sequence[LabelledTrack], rng: np.random.Generator, simulated: int = 0, ferns: int = FERNS
) -> EventModel:
    """Fit the ferns, the SVM, its probabilities and the order of play. `simulated` points are added for the SVM.

    Each fold of the tracks is read by ferns and an SVM that did not see it, and the probabilities and the order learn
    from those readings. The model is the mean of the folds' SVMs.
    """
    tracks = [track for track in tracks if _is_usable(track)]
    if len(tracks) < FOLDS:
        raise ValueError(f"expected at least {FOLDS} tracks with labelled events, but got {len(tracks)}")
    sizes = Counter(track.source for track in tracks)
    copies = [round((max(sizes.values()) / sizes[track.source]) ** 0.5) for track in tracks]  # more of a small source
    groups = [track_rows(track, count, rng) for track, count in zip(progress(tracks, "tracks"), copies)]
    groups += [track_rows(simulated_track(rng), 1, rng) for _ in progress(range(simulated), "simulated tracks")]
    folds = train_folds(groups, rng, ferns, depth=6, C=C)
    readers = itertools.cycle(EventModel(fold, np.zeros(SIZE)) for fold in folds)
    found = [reader.candidates(track.times, track.positions) for track, reader in zip(tracks, readers)]
    return EventModel(mean_of(folds), train_order(found, list(map(_labelled_sequence, tracks, found))))


def train_order(inputs: Sequence[Candidates], outputs: Sequence[Rallies]) -> Floats:
    """The weights of order.py, by the structured SVM. The loss counts the false events and the missed ones."""

    def loss(true: Rallies, other: Rallies) -> float:
        wanted, kept = set(itertools.chain(*true)), set(itertools.chain(*other))
        return len(kept - wanted) + MISSED * len(wanted - kept)

    def most_violated(w: Floats, found: Candidates, true: Rallies) -> Rallies:
        return decode(w, found, np.where(np.isin(np.arange(len(found.times)), [*itertools.chain(*true)]), -MISSED, 1))

    return np.asarray(DEFAULT.train_ssvm(inputs, outputs, phi, loss, most_violated, ORDER_C, 0.03).w)


def _labelled_sequence(track: LabelledTrack, found: Candidates) -> Rallies:
    """The candidates that best fit the labels. Labellers skip some events, so clear ones between theirs are added."""
    times, kinds = track.events()
    distances = np.abs(found.times - times[:, None])
    fits = (distances < MISTIMED) & ((found.kinds == BOUNCE) == (kinds == BOUNCE)[:, None])
    merits = np.where(fits, found.log_odds - 20 * distances, -np.inf)[fits.any(axis=1)]
    between = (times.min() < found.times) & (found.times < times.max()) & (distances.min(axis=0) > MISTIMED)
    events = np.array(sorted({*map(np.argmax, merits), *np.flatnonzero(between & (found.log_odds > 1))}), int)
    pauses = np.flatnonzero(events[:-1] < found.earliest[events[1:]]) + 1
    return [rally.tolist() for rally in np.split(events, pauses) if len(rally)]


def simulated_track(rng: np.random.Generator) -> LabelledTrack:
    """Real tracks have few volleys, smashes and dead balls. Here every bounce is labelled, until the point is over."""
    play = simulate_point(rng)
    times, ball = play.frame_times(30), noisy_track(rng, play, 30, noise=0.7, lost=0.02, outliers=0)
    shown = times < play.point.decided + rng.uniform(0, 0.6)
    bounces = np.array([impact.time for impact in play.path.impacts if impact.on == "ground"])
    hits = np.array([shot.time for shot in play.point.shots])
    return LabelledTrack(times[shown], ball[shown], hits, bounces[bounces < times[shown][-1]])


def _is_usable(track: LabelledTrack) -> bool:
    ball = SeenBall.of(*checked_track(track.times, track.positions))
    return len(track.hits) + len(track.bounces) > 0 and len(ball.times) >= LEAST_SIGHTINGS


def track_rows(track: LabelledTrack, copies: int, rng: np.random.Generator) -> Rows:
    """The features, kinds and weights of every sample at an event and of some others, in a track and its copies."""
    event_times, event_kinds = track.events()
    parts = []
    for copy in [track, *(change(track, rng) for change in (reframed, roughened, roughened) * copies)]:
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
