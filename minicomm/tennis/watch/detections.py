"""What is kept of a view of the court once its frames are let go, a few kilobytes a frame."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from minicomm.arrays import Floats, Indices
from minicomm.tennis.camera import Camera
from minicomm.tennis.watch.candidates import Candidates
from minicomm.tennis.watch.ending import Paths
from minicomm.tennis.watch.players import Players, PlayerTrack
from minicomm.vision.homography import transform_each

BLINK = 0.25  # seconds that may be missing at a cut that the play runs across, such as a flash or a jolt of the camera
STRIDE = 2.0  # metres that a player may seem to move meanwhile

PerFrame = TypeVar("PerFrame", PlayerTrack, Candidates)


@dataclass(frozen=True)
class Detections:
    """The players and the ball's candidates in T frames of unbroken play, in the pixels of the working size."""

    take: int  # this and the next two are as in a View
    numbers: Indices  # (T,)
    times: Floats  # (T,)
    courts: Floats  # (T, 3, 3)
    players: Players
    candidates: Candidates
    size: tuple[int, int]
    warnings: tuple[str, ...]  # about the court

    def runs_on_from(self, earlier: "Detections") -> bool:
        """Whether the play goes on: it is the same take, or both players stand where the cut left them."""
        if self.times[0] - earlier.times[-1] > BLINK:
            return False
        moved = [self.players[end].positions[0] - earlier.players[end].positions[-1] for end in self.players]
        return self.take == earlier.take or bool(np.linalg.norm(moved, axis=1).max() < STRIDE)

    def paths(self, ball: Floats) -> Paths:
        positions = {end: player.positions for end, player in self.players.items()}
        return Paths(self.times, ball, positions, Camera.from_homography(self.courts, self.size))

    def steadied(self, ball: Floats) -> Floats:
        """A track as a camera that never panned or zoomed would see it."""
        return transform_each(self.courts[len(ball) // 2] @ np.linalg.inv(self.courts), ball)


def join_detections(parts: Sequence[Detections]) -> Detections:
    return replace(
        parts[-1],
        numbers=np.concatenate([part.numbers for part in parts]),
        times=np.concatenate([part.times for part in parts]),
        courts=np.concatenate([part.courts for part in parts]),
        players={end: join([part.players[end] for part in parts]) for end in parts[0].players},
        candidates=join([part.candidates for part in parts]),
        warnings=tuple(dict.fromkeys(warning for part in parts for warning in part.warnings)),
    )


def join(parts: Sequence[PerFrame]) -> PerFrame:
    """The records of consecutive views, as one."""
    return replace(parts[0], **{name: np.concatenate([vars(part)[name] for part in parts]) for name in vars(parts[0])})
