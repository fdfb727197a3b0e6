"""Step 6 of watching: the space-time cube round a player at one moment, and the numbers that describe it.

Source: Yan, Mikolajczyk and Kittler (2016), section III-A.

Everything is measured from the middle of his body, in player heights, so the two ends of the court look alike. A cube
is mirrored where need be so that his racket hand is on its right, which makes every forehand a swing on the right.

>>> ball = np.array([[0.0, 0.0, 0.6]])  # at the moment itself, level with his middle, 0.6 of his height to the right
>>> cube = Cube(np.zeros((12, 40, 40)), "near", candidates=np.zeros((0, 4)), ball=ball)
>>> [round(float(contact(each)[0]), 1) for each in (cube, cube.mirrored(), cube.without_ball())]
[0.9, -0.9, 0.0]
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from minicomm.tennis.point import End, Hand
from minicomm.tennis.watch.candidates import Shortlist
from minicomm.tennis.watch.players.tracking import CROP_LIFT, Players, PlayerTrack
from minicomm.vision.arrays import Floats
from minicomm.vision.hog3d import hog3d

MOMENTS = np.linspace(-0.33, 0.33, 12)  # seconds from the contact: the forward swing and the follow-through
CELLS = 3, 4, 4  # along time, height and width
BALL_SPAN = 2.8  # player heights along the side of the ball's bins: wider than a crop, to see it come and go
CONTACT = 0.06  # seconds: the deviation of the weights with which the ball's places are averaged into one
OVERHEAD = 0.8  # player heights above the middle of his body: his raised hand
FARTHEST_BALL = 1.6  # player heights from the middle of the body, beyond which a ball is not the one he hits


@dataclass(frozen=True)
class Tracks:
    """The players and the ball through T frames of unbroken play. Pixels are those of the frames."""

    players: Players
    candidates: Shortlist
    ball: Floats  # (T, 2), NaN where it was not seen
    hands: Mapping[End, Hand] = field(default_factory=dict)  # right, where not given


@dataclass(frozen=True)
class Cube:
    """One player round one moment, with his racket hand on the right."""

    pictures: Floats  # (MOMENTS, CROP, CROP)
    end: End
    candidates: Floats  # (N, 4): seconds from the moment, player heights down and right, and probability times duration
    ball: Floats  # (M, 3): the same, without a probability, for the tracked ball

    def mirrored(self) -> "Cube":
        return Cube(self.pictures[:, :, ::-1], self.end, self.candidates * (1, 1, -1, 1), self.ball * (1, 1, -1))

    def without_ball(self) -> "Cube":
        return Cube(self.pictures, self.end, self.candidates[:0], self.ball[:0])


def cut_cube(tracks: Tracks, time: float, end: End) -> Cube:
    """The cube round the player at `end`, at `time` in seconds. Past his track's ends, he stands as he last stood."""
    player = tracks.players[end]
    nearest = np.interp(time + MOMENTS, player.times, np.arange(len(player.times))).round().astype(int)
    frames = np.arange(nearest[0], nearest[-1] + 1)
    duration = np.gradient(player.times)[frames, None] if len(player.times) > 1 else 0.0
    places = _from_body(player, time, frames, tracks.candidates.positions[frames])
    candidates = np.dstack([places, tracks.candidates.probabilities[frames] * duration])
    ball = _from_body(player, time, frames, tracks.ball[frames, None])
    cube = Cube(np.sqrt(player.crops[nearest], dtype=float), end, _known(candidates), _known(ball))
    # The camera sees the near player from behind, and the far player from in front.
    return cube if (end == "near") == (tracks.hands.get(end, "right") == "right") else cube.mirrored()


def describe(cube: Cube) -> Floats:
    """The paper's descriptor: HOG3D, a soft histogram of the ball's probability, and which end of the court it is."""
    motion = hog3d(cube.pictures, CELLS).ravel()
    return np.concatenate([motion / 2, np.sqrt(ball_histogram(cube).ravel() / 0.1), [1 if cube.end == "near" else -1]])


def ball_histogram(cube: Cube) -> Floats:
    """The seconds that the ball is expected to spend in each cell. A candidate is shared among the nearest eight."""
    t, down, right, weight = cube.candidates.T
    shares = (
        _shares(t / np.ptp(MOMENTS), CELLS[0]),
        _shares((down + CROP_LIFT) / BALL_SPAN, CELLS[1]),
        _shares(right / BALL_SPAN, CELLS[2]),
    )
    return np.asarray(np.einsum("n,nt,ny,nx->tyx", weight, *shares))


def contact(cube: Cube) -> Floats:
    """Where the tracked ball meets the racket: how far to the right, and how far overhead, each from -1 to 1.

    Both shrink to 0, which says nothing, when the ball is not seen within reach at about that moment.
    """
    t, down, right = cube.ball.T
    weights = np.exp(-((t / CONTACT) ** 2) / 2) * (np.hypot(down, right) < FARTHEST_BALL)
    overhead = np.minimum(-down - 0.6, 0.55 - abs(right))  # above the head, and not out to one side
    return np.asarray(np.tanh([right / 0.3, overhead / 0.2]) @ weights / (weights.sum() + 0.02))


def from_above(cube: Cube) -> float:
    """Whether the ball comes down to the racket from over his head, as a toss or a lob does: 1, -1, or 0 if unseen."""
    t, down, right = cube.ball.T
    arriving = (t > -2 * CONTACT) & (t <= 0)
    if not arriving.any():
        return 0.0
    above = float(np.tanh(np.mean((-down - abs(right) / 2 - OVERHEAD)[arriving]) / 0.15))
    falls = down[arriving][-1] > down[arriving][0]  # one that has left the near player rises over his head too
    return above if falls and -down[arriving][-1] < FARTHEST_BALL else min(above, 0.0)


def _from_body(player: PlayerTrack, time: float, frames: ArrayLike, pixels: Floats) -> Floats:
    """Points (frames, K, 2) as seconds from `time`, and player heights down and to the right of his body."""
    boxes, seconds = player.boxes[np.asarray(frames), None], player.times[np.asarray(frames), None] - time
    right, down = np.moveaxis((pixels - boxes[..., :2]) / boxes[..., 3:], 2, 0)
    return np.dstack([np.broadcast_to(seconds, down.shape), down, right])


def _known(points: Floats) -> Floats:
    return np.asarray(points[np.isfinite(points).all(axis=2)])


def _shares(places: Floats, cells: int) -> Floats:
    """(N, cells): each place's share in each of the cells that span -1/2 to 1/2, falling linearly from its centre."""
    return np.asarray(np.maximum(1 - abs((places[:, None] + 0.5) * cells - 0.5 - np.arange(cells)), 0))
