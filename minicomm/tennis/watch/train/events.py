"""Learn the event model from labelled tracks, each used as it is and in roughened copies.

Shapes: features (m, d); kinds (m,); weights (m,), the number of samples that each row stands for.
"""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from minicomm.arrays import Floats
from minicomm.methods import DEFAULT
from minicomm.progress import progress
from minicomm.tennis.simulate import noisy_track, simulate_point
from minicomm.tennis.watch.classifier import FOLDS, Rows, mean_of, train_folds
from minicomm.tennis.watch.events import AT_EVENT, HEIGHT, EventModel, find_peaks, motion_features
from minicomm.tennis.watch.order import BOUNCE, NOTHING, SIZE, Candidates, decode, phi
from minicomm.tennis.watch.train.labels import LabelledTrack

FERNS = 130  # for each fold
C = 0.003  # small, since a row has a feature that is 1 for each fern
SIMULATED = 150  # points
ORDER_C = 10.0
MISSED = 1.5  # the loss for a missed event, against 1 for a false one, which may only be unlabelled
MISTIMED = 0.2  # seconds from a label, within which a candidate may be its event
SIGHTINGS = 10  # the fewest in a track worth learning from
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
    tracks = [track for track in tracks if len(track.hits) + len(track.bounces) and len(track.ball.times) >= SIGHTINGS]
    if len(tracks) < FOLDS:
        raise ValueError(f"expected at least {FOLDS} tracks with labelled events, but got {len(tracks)}")
    sizes = Counter(track.source for track in tracks)
    copies = [round((max(sizes.values()) / sizes[track.source]) ** 0.5) for track in tracks]  # more of a small source
    groups = [track_rows(track, count, rng) for track, count in zip(progress(tracks, "tracks"), copies)]
    groups += [track_rows(simulated_track(rng), 1, rng) for _ in progress(range(simulated), "simulated tracks")]
    folds = train_folds(groups, rng, ferns, depth=6, C=C)
    found = []
    for track, fold in zip(tracks, itertools.cycle(folds)):
        probabilities = EventModel(fold, np.zeros(SIZE)).probabilities(track.times, track.ball)
        found.append(Candidates.of(find_peaks(track.times, track.ball, probabilities)))
    return EventModel(mean_of(folds), train_order(found, list(map(_labelled_sequence, tracks, found))))


def train_order(inputs: Sequence[Candidates], outputs: Sequence[list[int]]) -> Floats:
    """The weights of order.py, by the structured SVM. The loss counts the false events and the missed ones."""

    def loss(true: list[int], other: list[int]) -> float:
        return len({*other} - {*true}) + MISSED * len({*true} - {*other})

    def most_violated(w: Floats, found: Candidates, true: list[int]) -> list[int]:
        return decode(w, found, bonus=np.where(np.isin(np.arange(len(found.times)), true), -MISSED, 1))

    return np.asarray(DEFAULT.train_ssvm(inputs, outputs, phi, loss, most_violated, ORDER_C, 0.03).w)


def _labelled_sequence(track: LabelledTrack, found: Candidates) -> list[int]:
    """The candidates that best fit the labels. Labellers skip some events, so clear ones between theirs are added."""
    times, kinds = track.events()
    distances = np.abs(found.times - times[:, None])
    fits = (distances < MISTIMED) & ((found.kinds == BOUNCE) == (kinds == BOUNCE)[:, None])
    merits = np.where(fits, found.log_odds - 20 * distances, -np.inf)[fits.any(axis=1)]
    between = (times.min() < found.times) & (found.times < times.max()) & (distances.min(axis=0) > MISTIMED)
    return sorted({*merits.argmax(axis=1), *np.flatnonzero(between & (found.log_odds > 1))}) if len(merits) else []


def simulated_track(rng: np.random.Generator) -> LabelledTrack:
    """Real tracks have few volleys, smashes and dead balls. Here every bounce is labelled, until the point is over."""
    play = simulate_point(rng)
    times, ball = play.frame_times(30), noisy_track(rng, play, 30, noise=0.7, lost=0.02, outliers=0)
    shown = times < play.point.decided + rng.uniform(0, 0.6)
    bounces = np.array([impact.time for impact in play.path.impacts if impact.on == "ground"])
    hits = np.array([shot.time for shot in play.point.shots])
    return LabelledTrack(times[shown], ball[shown], hits, bounces[bounces < times[shown][-1]])


def track_rows(track: LabelledTrack, copies: int, rng: np.random.Generator) -> Rows:
    """The features, kinds and weights of every sample at an event and of some others, in a track and its copies."""
    event_times, event_kinds = track.events()
    parts = []
    for copy in [track, *(change(track, rng) for change in (reframed, roughened, roughened) * copies)]:
        if not len((ball := copy.ball).times):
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


def roughened(track: LabelledTrack, rng: np.random.Generator) -> LabelledTrack:
    """The same play through another camera and a worse tracker, at 24 to 32 frames a second, or half that."""
    t, p, n = track.times, track.positions.copy(), len(track.times)

    velocity = np.nan_to_num(np.gradient(p, t, axis=0))
    p += rng.normal(0, rng.uniform(0, 1.5), (n, 2))  # pixels
    p += velocity * rng.normal(0, rng.uniform(0, 0.006), (n, 1))  # seconds: somewhere along the ball's blur
    strays = rng.random(n) < 0.01
    p[strays] += rng.normal(0, 30, (strays.sum(), 2))

    for hit in track.hits[rng.random(len(track.hits)) < 0.5]:  # the player hides the ball
        length = rng.uniform(0.06, 0.35)
        p[np.abs(t - hit - length * rng.uniform(-0.5, 0.5)) < length / 2] = np.nan
    for moment in rng.uniform(t[0], t[-1], rng.poisson(0.3 * (t[-1] - t[0]))):  # so do lines, the net and the crowd
        p[np.abs(t - moment) < rng.exponential(0.06)] = np.nan
    p[rng.random(n) < 0.04] = np.nan
    if rng.random() < 0.3:  # high balls leave the picture
        p[p[:, 1] < np.nanmin(track.positions[:, 1]) + rng.uniform(0, 30)] = np.nan

    fps = rng.uniform(24, 32) / (2 if rng.random() < 0.2 else 1)
    kept = np.diff(np.floor(t * fps + rng.random()), prepend=-np.inf) > 0
    return reframed(replace(track, times=t[kept], positions=p[kept]), rng)


def reframed(track: LabelledTrack, rng: np.random.Generator) -> LabelledTrack:
    """The same play through another camera."""
    zoom = rng.uniform(0.75, 1.25) * np.array([rng.uniform(0.8, 1.25), 1])
    return replace(track, positions=(track.positions - HEIGHT / 2) * zoom + HEIGHT / 2 + rng.normal(0, 40, 2))
