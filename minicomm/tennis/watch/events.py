"""Step 6 of watching: hits and bounces, from the ball's track (Yan, Mikolajczyk and Kittler 2016, Section III-A).

An SVM on the leaves of ferns gives each sample's motion a probability of each kind of event, and the order of play
picks the events (order.py). train/events.py makes the model.

Everything is measured in seconds and in the pixels of a 720p picture, so the frame rate matters little and the samples
need not be evenly spaced. The central measure is a corner: with s the time from the moment, fit each coordinate by

    p(s) = a + b s + c s^2 + d |s|

Free flight needs no d. A hit or a bounce at s = 0 changes the velocity by 2 d.

Shapes: times (n,), ascending; positions (n, 2), NaN where the ball is unseen; moments (m,); features (m, d);
probabilities (n, 4), with the columns NOTHING, NEAR_HIT, FAR_HIT and BOUNCE of order.py.

>>> times = np.arange(-15, 16) / 30
>>> bouncing = SeenBall.of(times, np.column_stack([600 + 90 * times, 400 - 250 * abs(times)]))
>>> (fit_corners(bouncing, np.array([0.0]), window=0.3).jump.round(-1) + 0).tolist()
[[0.0, -500.0]]
"""

import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logit

from minicomm.arrays import Flags, Floats
from minicomm.files.tracks import read_track
from minicomm.tennis.point import End
from minicomm.tennis.watch.classifier import FernClassifier
from minicomm.tennis.watch.order import BOUNCE, NEAR_HIT, NOTHING, Candidates, decode

AT_EVENT = 0.035  # seconds: a sample counts as an event if it is this near to one, which is a frame at 30 a second
RATES, HEIGHTS = (10, 1000), (100, 10_000)  # the limits on a file's frames a second, and pixels
BATCH = 2048  # samples classified at once, which bounds the memory
FAINTEST = 0.005  # a probability too low for any order of play to rescue
SPREAD = 0.025  # seconds each way over which probabilities are pooled, to find the middle of a flat peak

HEIGHT = 720  # pixels: the picture that positions refer to
STEPS = np.array([0.035, 0.07, 0.12, 0.19, 0.28, 0.4, 0.6, 0.9, 1.3])  # seconds: from one frame to one shot
OFFSETS = np.concatenate([-STEPS[::-1], [0], STEPS])
WINDOWS = (0.13, 0.3)  # seconds each way: the first places a corner, the second sees through noise and gaps
NUDGE = 0.05  # seconds: a corner should fit worse this much earlier and later
NEIGHBOURS = 12  # sightings each way that a corner is fitted to
RIDGE = 1e-3  # keeps a fit defined where there are too few sightings
NOISE = 0.5  # square pixels: a smaller error of fit is no better
STRAY = 12.0  # pixels that a sighting may lie off a line through two neighbours,
STRAY_GROWTH = 300.0  # and pixels more for each second from them


@dataclass(frozen=True)
class SeenBall:
    """The samples of a track in which the ball is seen."""

    times: Floats
    positions: Floats

    @classmethod
    def of(cls, times: Floats, positions: Floats) -> Self:
        """Keep the samples that continue the motion before them, after them or across them. The rest are strays."""
        seen = np.isfinite(positions).all(axis=1)
        t, p = times[seen], positions[seen]
        fits = np.zeros(len(t), bool)
        for first, second in ((-1, -2), (1, 2), (-1, 1), (-2, -3), (2, 3)):
            i = np.arange(max(0, -first, -second), len(t) - max(0, first, second))
            a, b = i + first, i + second
            expected = p[a] + (p[b] - p[a]) * ((t[i] - t[a]) / (t[b] - t[a]))[:, None]
            fits[i] |= np.linalg.norm(expected - p[i], axis=1) < STRAY + STRAY_GROWTH * np.abs(t[i] - t[a])
        return cls(t[fits], p[fits])

    def at(self, moments: Floats) -> Floats:
        """The ball's x and y along a last axis, on straight lines across the gaps."""
        return np.stack([np.interp(moments, self.times, coordinate) for coordinate in self.positions.T], axis=-1)

    def waits(self, moments: Floats) -> Floats:
        """The seconds since the last sighting and until the next, along a last axis."""
        after = np.searchsorted(self.times, moments)
        padded = np.concatenate([[-np.inf], self.times, [np.inf]])
        return np.stack([moments - padded[after], padded[after + 1] - moments], axis=-1)

    def cover(self, moments: Floats) -> Flags:
        """Whether each moment is near enough to a sighting for its features to hold one."""
        return np.asarray(self.waits(moments).min(axis=-1) < STEPS[-1])


@dataclass(frozen=True)
class EventModel:
    classifier: FernClassifier
    order: Floats = field(repr=False)  # the weights of order.py

    def probabilities(self, times: Floats, ball: SeenBall) -> Floats:
        """For each sample, seen or not, the probability of each kind of event within AT_EVENT seconds of it."""
        probabilities = np.tile(np.eye(4)[NOTHING], (len(times), 1))
        covered = np.flatnonzero(ball.cover(times))
        for start in range(0, len(covered), BATCH):
            batch = covered[start : start + BATCH]
            probabilities[batch] = self.classifier.probabilities(motion_features(ball, times[batch]))
        return probabilities


@dataclass(frozen=True)
class Events:
    """Events as indices of samples, in order, and the evidence for them."""

    hits: tuple[int, ...]
    bounces: tuple[int, ...]
    ends: tuple[End, ...]  # of each hit
    probabilities: Floats = field(repr=False)


def find_events(model: EventModel, times: ArrayLike, positions: ArrayLike) -> Events:
    """The hits and bounces of a track."""
    times, positions = np.asarray(times, float), np.asarray(positions, float)
    if times.ndim != 1 or positions.shape != (len(times), 2):
        raise ValueError(f"expected times (n,) and positions (n, 2), but got {times.shape} and {positions.shape}")
    if not (np.isfinite(times).all() and (np.diff(times) > 0).all()):
        raise ValueError("expected finite times, each later than the one before")
    ball = SeenBall.of(times, positions)
    probabilities = model.probabilities(times, ball)
    found = Candidates.of(find_peaks(times, ball, probabilities))
    kept = decode(model.order, found)
    events = list(zip(np.searchsorted(times, found.times[kept]).tolist(), found.kinds[kept]))
    return Events(
        hits=tuple(sample for sample, kind in events if kind != BOUNCE),
        bounces=tuple(sample for sample, kind in events if kind == BOUNCE),
        ends=tuple("near" if kind == NEAR_HIT else "far" for _, kind in events if kind != BOUNCE),
        probabilities=probabilities,
    )


def find_peaks(times: Floats, ball: SeenBall, probabilities: Floats) -> list[tuple[float, ...]]:
    """The local maxima of each kind of event's probability, as `Candidates.of` takes them."""
    events = probabilities[:, NEAR_HIT:]
    if not events.any():
        return []
    pooled = events.copy()
    for shift in (-SPREAD, SPREAD):
        pooled += np.column_stack([np.interp(times + shift, times, column) for column in events.T])
    padded = np.pad(pooled, ((1, 1), (0, 0)))
    samples, columns = np.nonzero((pooled > padded[:-2]) & (pooled >= padded[2:]) & (events > FAINTEST))
    log_odds = logit(events[samples, columns].clip(max=1 - FAINTEST))
    return list(zip(times[samples], (columns + NEAR_HIT).tolist(), log_odds, ball.at(times[samples])[:, 1]))


def find_events_in_file(model: EventModel, path: str | Path, fps: float, height: float) -> tuple[list[int], list[int]]:
    """The frame numbers of the hits and of the bounces in a TrackNet CSV, whose pictures are `height` pixels high."""
    for name, value, (least, most) in (("frame rate", fps, RATES), ("height", height, HEIGHTS)):
        if not least <= value <= most:
            raise ValueError(f"{path}: a {name} of {value:g} is outside the limits of {least} to {most}")
    table = read_track(path)
    if np.mean(table.positions[:, 1] > height) > 0.01:
        warnings.warn(f"{path}: the ball goes below a picture {height:g} pixels high; is that right?", stacklevel=2)
    events = find_events(model, (table.frames - table.frames[0]) / fps, table.positions * HEIGHT / height)
    return table.frames[list(events.hits)].tolist(), table.frames[list(events.bounces)].tolist()


class Corners(NamedTuple):
    velocity: Floats  # (m, 2) pixels a second: the mean of before and after
    acceleration: Floats  # (m, 2)
    jump: Floats  # (m, 2) the velocity after, less the velocity before
    error: Floats  # (m,) the log of the mean squared error
    gain: Floats  # (m,) how much larger that is without the corner


def fit_corners(ball: SeenBall, moments: Floats, window: float) -> Corners:
    """Fit a corner at each moment by least squares, with weights that fade over `window` seconds."""
    index = np.searchsorted(ball.times, moments)[:, None] + np.arange(-NEIGHBOURS, NEIGHBOURS)
    exists = (index >= 0) & (index < len(ball.times))
    s = (ball.times.take(index, mode="clip") - moments[:, None]) / window
    root_weight = exists * np.exp(-(s**2))
    A = root_weight[..., None] * np.stack([np.ones_like(s), s, s**2, np.abs(s)], axis=2)
    p = root_weight[..., None] * (ball.positions.take(index, axis=0, mode="clip") - ball.at(moments)[:, None])
    normal, right = A.mT @ A + RIDGE * np.eye(4), A.mT @ p
    total, weight = (p**2).sum(axis=(1, 2)), (root_weight**2).sum(axis=1) + RIDGE

    def solve(terms: int) -> tuple[Floats, Floats]:
        solution = np.linalg.solve(normal[:, :terms, :terms], right[:, :terms])
        unexplained = total - (solution * right[:, :terms]).sum(axis=(1, 2))
        return solution, np.log(NOISE + unexplained.clip(0) / weight)

    (solution, error), (_, smooth_error) = solve(4), solve(3)
    _, b, c, d = solution.transpose(1, 0, 2)
    return Corners(b / window, 2 * c / window**2, 2 * d / window, error, smooth_error - error)


def motion_features(ball: SeenBall, moments: Floats) -> Floats:
    """One row for each moment. A track and its mirror image have the same features."""
    corners = [fit_corners(ball, moments, window) for window in WINDOWS]
    path = ball.at(moments[:, None] + OFFSETS)
    velocity = np.diff(path, axis=1) / np.diff(OFFSETS)[:, None]
    vectors = [velocity, np.diff(velocity, axis=1)[:, 4:-4]]
    vectors += [np.stack([corner.velocity, corner.acceleration, corner.jump], axis=1) for corner in corners]
    motion = np.concatenate(vectors, axis=1)
    motion[corners[-1].jump[:, 0] < 0, :, 0] *= -1  # mirror, so that every corner turns to the right

    columns = [motion[..., 0], motion[..., 1]]
    for corner, window in zip(corners, WINDOWS):
        columns += [corner.error, corner.gain]
        columns += [corner.gain - fit_corners(ball, moments + nudge, window).gain for nudge in (-NUDGE, NUDGE)]

    y, top, travel = path[:, len(STEPS), 1], path[..., 1].min(axis=1), np.ptp(path[..., 1], axis=1)
    columns += [y, travel, (y - top) / (travel + STRAY)]  # where the ball is, in the picture and in the rally
    unseen_for = ball.waits(moments[:, None] + OFFSETS[1::2]).min(axis=2)
    columns += [unseen_for.clip(0.02, 1), ball.waits(moments).clip(0.04, 1)]  # floors that hide the frame rate
    return np.column_stack(columns)
