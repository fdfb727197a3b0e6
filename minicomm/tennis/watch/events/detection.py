"""Hits and bounces, from the ball's track in the picture (Yan, Mikolajczyk and Kittler 2016, Section III-A).

An SVM on the leaves of ferns gives each sample's motion (features.py) a probability of each kind of event. The
order of play then picks the events (order.py). train/events.py makes the model.

Shapes: times (n,) in seconds, ascending; positions (n, 2) in the pixels of a 720p picture, NaN where the ball is
unseen; probabilities (n, 4), with the columns NOTHING, NEAR_HIT, FAR_HIT and BOUNCE of order.py.
"""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from minicomm.files.tracks import read_track
from minicomm.learning.svm.ferns import Ferns
from minicomm.learning.svm.linear import LinearSVM
from minicomm.tennis.point import End
from minicomm.tennis.watch.events.features import HEIGHT, SeenBall, motion_features
from minicomm.tennis.watch.events.order import BOUNCE, NEAR_HIT, NOTHING, decode
from minicomm.vision.arrays import Floats

AT_EVENT = 0.035  # seconds: a sample counts as an event if it is this near to one, which is a frame at 30 a second
RATES, HEIGHTS = (10, 1000), (100, 10_000)  # the limits on a file's frames a second, and pixels
BATCH = 2048  # samples classified at once, which bounds the memory


@dataclass(frozen=True)
class EventModel:
    ferns: Ferns
    svm: LinearSVM

    def probabilities(self, times: ArrayLike, positions: ArrayLike) -> Floats:
        """For each sample, seen or not, the probability of each kind of event within AT_EVENT seconds of it."""
        times, positions = checked_track(times, positions)
        ball = SeenBall.of(times, positions)
        probabilities = np.zeros((len(times), len(self.svm.classes)))
        probabilities[:, NOTHING] = 1
        covered = np.flatnonzero(ball.cover(times))
        for start in range(0, len(covered), BATCH):
            batch = covered[start : start + BATCH]
            probabilities[batch] = self.svm.probabilities(self.ferns.leaves(motion_features(ball, times[batch])))
        return probabilities

    def arrays(self, prefix: str = "") -> dict[str, NDArray[Any]]:
        """The model as arrays, for an archive."""
        return self.ferns.arrays(prefix + "ferns.") | self.svm.arrays(prefix + "svm.")

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], prefix: str = "") -> Self:
        """The inverse of `arrays`."""
        return cls(Ferns.from_arrays(arrays, prefix + "ferns."), LinearSVM.from_arrays(arrays, prefix + "svm."))


@dataclass(frozen=True)
class Events:
    """Events as indices of samples, in order, and the evidence for them."""

    hits: tuple[int, ...]
    bounces: tuple[int, ...]
    ends: tuple[End, ...]  # of each hit
    probabilities: Floats = field(repr=False)


def find_events(model: EventModel, times: ArrayLike, positions: ArrayLike) -> Events:
    """The hits and bounces of a track."""
    times, positions = checked_track(times, positions)
    probabilities = model.probabilities(times, positions)
    events = decode(times, probabilities) if len(times) else []
    return Events(
        hits=tuple(sample for sample, kind in events if kind != BOUNCE),
        bounces=tuple(sample for sample, kind in events if kind == BOUNCE),
        ends=tuple("near" if kind == NEAR_HIT else "far" for _, kind in events if kind != BOUNCE),
        probabilities=probabilities,
    )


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


def checked_track(times: ArrayLike, positions: ArrayLike) -> tuple[Floats, Floats]:
    times, positions = np.asarray(times, float), np.asarray(positions, float)
    if times.ndim != 1 or positions.shape != (len(times), 2):
        raise ValueError(f"expected times (n,) and positions (n, 2), but got {times.shape} and {positions.shape}")
    if not (np.isfinite(times).all() and (np.diff(times) > 0).all()):
        raise ValueError("expected finite times, each later than the one before")
    return times, positions
