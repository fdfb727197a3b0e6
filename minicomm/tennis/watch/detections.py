"""What is kept of a view of the court once its frames are let go, a few kilobytes a frame."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from minicomm.tennis.camera import Camera
from minicomm.tennis.watch.background import View
from minicomm.tennis.watch.candidates import Shortlist
from minicomm.tennis.watch.court.detection import Court
from minicomm.tennis.watch.evidence import Paths
from minicomm.tennis.watch.players.tracking import Players, clothes, join_players
from minicomm.vision.arrays import Floats
from minicomm.vision.homography import transform

BLINK = 0.25  # seconds that may be missing at a cut that the play runs across, such as a flash or a jolt of the camera
STRIDE = 2.0  # metres that a player may seem to move meanwhile


@dataclass(frozen=True)
class Detections:
    """The players and the ball's candidates in T frames of unbroken play, in the pixels of the working size."""

    numbers: NDArray[np.int64]  # (T,), as in a View
    times: Floats  # (T,)
    courts: Floats  # (T, 3, 3)
    players: Players
    candidates: Shortlist
    clothes: Floats  # (T, 2, 6), the near player first
    size: tuple[int, int]
    takes: tuple[int, int]  # the first and the last
    warnings: tuple[str, ...]

    @classmethod
    def of(cls, view: View, court: Court, players: Players) -> "Detections":
        """With an empty shortlist."""
        height, width = view.frames[0].luma.shape
        worn = np.stack([clothes(view.frames, player) for player in players.values()], axis=1)
        kept = view.numbers, view.times, view.to_frames(court.homography), players, Shortlist.empty(len(worn)), worn
        return cls(*kept, (width, height), (view.take, view.take), court.warnings)

    def boxes_in(self, to_video: Floats) -> Floats:
        """(T, 2, 4): the near and the far player's left, top, right and bottom in the video's pixels; NaN if unseen."""
        bodies = np.stack([np.where(track.seen[:, None], track.boxes, np.nan) for track in self.players.values()], 1)
        return np.dstack([transform(to_video, bodies[..., :2] + side * bodies[..., 2:]) for side in (-0.5, 0.5)])

    def runs_on_from(self, earlier: "Detections") -> bool:
        """Whether the play goes on: it is the same take, or both players stand where the cut left them."""
        if self.times[0] - earlier.times[-1] > BLINK:
            return False
        moved = [self.players[end].positions[0] - earlier.players[end].positions[-1] for end in self.players]
        return self.takes[0] == earlier.takes[1] or bool(np.linalg.norm(moved, axis=1).max() < STRIDE)

    def paths(self, ball: Floats) -> Paths:
        positions = {end: player.positions for end, player in self.players.items()}
        return Paths(self.times, ball, positions, Camera.from_homography(self.courts, self.size))

    def steadied(self, ball: Floats) -> Floats:
        """A track as a camera that never panned or zoomed would see it."""
        to_still = self.courts[len(ball) // 2] @ np.linalg.inv(self.courts)
        return np.array([transform(H, position) for H, position in zip(to_still, ball)])


def join_detections(parts: Sequence[Detections]) -> Detections:
    columns = ([getattr(part.candidates, field.name) for part in parts] for field in fields(Shortlist))
    return Detections(
        numbers=np.concatenate([part.numbers for part in parts]),
        times=np.concatenate([part.times for part in parts]),
        courts=np.concatenate([part.courts for part in parts]),
        players=join_players([part.players for part in parts]),
        candidates=Shortlist(*map(np.concatenate, columns)),
        clothes=np.concatenate([part.clothes for part in parts]),
        size=parts[0].size,
        takes=(parts[0].takes[0], parts[-1].takes[1]),
        warnings=tuple(dict.fromkeys(warning for part in parts for warning in part.warnings)),
    )
