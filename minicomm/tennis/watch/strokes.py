"""Is a player hitting the ball at this moment, and with which stroke?

Source: Yan, Mikolajczyk and Kittler (2016), section III-A. Linear SVMs read a space-time cube round the player:

    shot       a shot, or not                        the paper's first SVM
    forehand   a forehand, or a backhand             its second, which here also reads where the ball is at contact
    overarm    a serve or overhead, or neither       ours, since half of all clips start after the serve

A serve and an overhead are one movement, so they are told apart by where the player stands, and how still.

Everything is measured from the middle of his body, in player heights, so the two ends of the court look alike. A cube
is mirrored where need be so that his racket hand is on its right, which makes every forehand a swing on the right.

>>> ball = np.array([[0.0, 0.0, 0.6]])  # at the moment itself, level with his middle, 0.6 of his height to the right
>>> cube = Cube(np.zeros((12, 40, 40)), "near", candidates=np.zeros((0, 4)), ball=ball)
>>> [round(float(contact(each)[0]), 1) for each in (cube, cube.mirrored(), cube.without_ball())]
[0.9, -0.9, 0.0]
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from minicomm.files.archive import Arrays
from minicomm.learning.svm.linear import LinearSVM, train_classifier
from minicomm.tennis.geometry import BASELINE
from minicomm.tennis.point import End, Hand, Shot, Stroke
from minicomm.tennis.watch.candidates import Candidates
from minicomm.tennis.watch.players import CROP_LIFT, Players, PlayerTrack
from minicomm.vision.arrays import Floats
from minicomm.vision.hog3d import hog3d

MOMENTS = np.linspace(-0.33, 0.33, 12)  # seconds from the contact: the forward swing and the follow-through
CELLS = 3, 4, 4  # along time, height and width
BALL_SPAN = 2.8  # player heights along the side of the ball's bins: wider than a crop, to see it come and go
CONTACT = 0.06  # seconds: the deviation of the weights with which the ball's places are averaged into one
OVERHEAD = 0.8  # player heights above the middle of his body: his raised hand
FARTHEST_BALL = 1.6  # player heights from the middle of the body, beyond which a ball is not the one he hits

C = 0.03  # small, since there are more features than labelled shots
CONTACT_WEIGHT = 2.0  # scales the two features of the contact, so that they are heard among the cube's five hundred
SHOT_JITTER = (-0.05, 0.0, 0.05)  # seconds from a labelled contact at which a cube still counts as the shot
STROKE_JITTER = (-0.12, -0.06, 0.0, 0.06, 0.12)  # and as its stroke: a detected contact may be a few frames out
CLEAR = 0.3  # seconds from a player's own shots, beyond which a cube is no shot
WAITING = 1.0  # and beyond which it holds no part of a swing: such cubes teach that to wait is not to serve
IDLE_STEP = 0.25  # seconds between the cubes that are learnt as no shot
OVERHEAD_ODDS = 0.2  # the SVM weighs its classes equally, but where no serve is possible an overarm stroke is rare
DOUBT = 0.1  # the overarm SVM separates its few examples perfectly, and so is surer than it should be
HEIGHT_ODDS = 3.5  # log odds for a ball from above, or against a low one: too few serves are labelled to learn it
SERVE_DEPTH = 2.5  # metres from the baseline that a server's feet may seem to be
SERVE_WIDTH = 3.5  # metres from the centre mark; in singles he stands within about 2, and the receiver near 4
SERVE_SWAY = 1.2  # metres that a server may move across the court in the second before contact


@dataclass(frozen=True)
class Tracks:
    """The players and the ball through T frames of unbroken play. Pixels are those of the frames."""

    players: Players
    candidates: Candidates
    ball: Floats  # (T, 2), NaN where it was not seen
    hands: Mapping[End, Hand] = field(default_factory=dict)  # right, where not given

    @property
    def times(self) -> Floats:
        return self.players["near"].times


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


@dataclass(frozen=True)
class StrokeModel:
    shot: LinearSVM
    forehand: LinearSVM
    overarm: LinearSVM

    def shot_probability(self, tracks: Tracks, time: float, end: End) -> float:
        """The probability that the player at `end` hits the ball within about 0.1 s of `time`.

        It takes even odds as its prior, so its odds are a likelihood ratio, ready to be multiplied with other evidence.
        """
        return _probability(self.shot, _shot_features(cut_cube(tracks, time, end)))

    def stroke_probabilities(self, tracks: Tracks, time: float, end: End, may_serve: bool) -> dict[Stroke, float]:
        """The probability of each stroke, given that he does hit it. `may_serve` is false if a rally is under way."""
        cube = cut_cube(tracks, time, end)
        forehand = _probability(self.forehand, _stroke_features(cube))
        overarm = min(max(_probability(self.overarm, _stroke_features(cube.without_ball())), DOUBT), 1 - DOUBT)
        overarm /= overarm + (1 - overarm) * math.exp(-HEIGHT_ODDS * from_above(cube))
        serving = may_serve and stands_to_serve(tracks.players[end], time)
        weights: dict[Stroke, float] = {
            "serve": overarm if serving else 0.0,
            "forehand": (1 - overarm) * forehand,
            "backhand": (1 - overarm) * (1 - forehand),
            "overhead": 0.0 if serving else OVERHEAD_ODDS * overarm,
        }
        return {stroke: weight / sum(weights.values()) for stroke, weight in weights.items()}

    def stroke(self, tracks: Tracks, time: float, end: End, may_serve: bool) -> Stroke:
        """The likeliest of `stroke_probabilities`."""
        probabilities = self.stroke_probabilities(tracks, time, end, may_serve)
        return max(probabilities, key=probabilities.__getitem__)

    def arrays(self, prefix: str) -> Arrays:
        """Every number, for a model archive."""
        return {key: array for name, svm in vars(self).items() for key, array in svm.arrays(f"{prefix}{name}_").items()}

    @classmethod
    def from_arrays(cls, arrays: Arrays, prefix: str) -> Self:
        """The inverse of `arrays`."""
        return cls(*(LinearSVM.from_arrays(arrays, f"{prefix}{field.name}_") for field in fields(cls)))


def stands_to_serve(player: PlayerTrack, time: float) -> bool:
    """Whether he has stood at the baseline, near its middle, for the second before `time`."""
    x, y = (np.interp(time - np.linspace(0.1, 1, 10), player.times, metres) for metres in player.positions.T)
    in_place = abs(abs(np.median(y)) - BASELINE) < SERVE_DEPTH and abs(np.median(x)) < SERVE_WIDTH
    return bool(in_place and np.ptp(x) < SERVE_SWAY)


def train_stroke_model(examples: Sequence[tuple[Tracks, Sequence[Shot]]]) -> StrokeModel:
    """Learn from views, each with all of its labelled shots. Only a shot's time, end and stroke are read.

    Shots outside a view's times are passed over. Raises ValueError unless the rest include a forehand or backhand, and
    a serve or overhead.
    """
    moments: list[tuple[Floats, bool]] = []
    sides: list[tuple[Floats, bool]] = []
    heights: list[tuple[Floats, bool]] = []
    for tracks, shots in examples:
        moments += [(_shot_features(cube), False) for cube in _idle_cubes(tracks, shots, CLEAR)]
        heights += [(_stroke_features(cube), False) for cube in _idle_cubes(tracks, shots, WAITING)[::2]]
        for shot in shots:
            times = tracks.players[shot.end].times
            if not times[0] - SHOT_JITTER[-1] <= shot.time <= times[-1] + SHOT_JITTER[-1]:
                continue
            moments += [(_shot_features(cube), True) for cube, _ in _variants(tracks, shot, SHOT_JITTER)]
            overarm = shot.stroke in ("serve", "overhead")
            for cube, mirrored in _variants(tracks, shot, STROKE_JITTER):
                # Also without the ball, so that the swing alone decides when the ball was lost.
                for features in _stroke_features(cube), _stroke_features(cube.without_ball()):
                    heights.append((features, overarm))
                    if not overarm:
                        sides.append((features, (shot.stroke == "forehand") != mirrored))
    if not sides or not any(overarm for _, overarm in heights):
        raise ValueError("the labelled shots must include a forehand or backhand, and a serve or overhead")
    return StrokeModel(_fit(moments), _fit(sides), _fit(heights))


def _variants(tracks: Tracks, shot: Shot, jitter: Sequence[float]) -> list[tuple[Cube, bool]]:
    """Cubes a little early and late, and whether each is mirrored: a swing to one side becomes one to the other."""
    cubes = [cut_cube(tracks, shot.time + offset, shot.end) for offset in jitter]
    return [(cube, False) for cube in cubes] + [(cube.mirrored(), True) for cube in cubes]


def _idle_cubes(tracks: Tracks, shots: Sequence[Shot], gap: float) -> list[Cube]:
    """Cubes of both players, each more than `gap` seconds from his own shots."""
    return [
        cut_cube(tracks, time, end)
        for end, player in tracks.players.items()
        for time in np.arange(player.times[0], player.times[-1], IDLE_STEP).tolist()
        if all(shot.end != end or abs(shot.time - time) > gap for shot in shots)
    ]


def _shot_features(cube: Cube) -> Floats:
    """The descriptor, arranged so that a linear SVM can use it.

    No one set of weights likes a swing to either side but not a player between, so the ball's side is made the right.
    And the ball reaches the two ends by opposite paths, so a second copy, signed by the end, lets their weights differ.
    """
    descriptor = describe(cube if contact(cube)[0] >= 0 else cube.mirrored())
    return np.concatenate([descriptor, (0.7 if cube.end == "near" else -0.7) * descriptor])


def _stroke_features(cube: Cube) -> Floats:
    return np.concatenate([describe(cube), CONTACT_WEIGHT * contact(cube)])


def _fit(rows: list[tuple[Floats, bool]]) -> LinearSVM:
    features, labels = zip(*rows)
    return train_classifier(np.array(features), labels, C=C, class_weight="balanced")


def _probability(svm: LinearSVM, features: Floats) -> float:
    return float(svm.probabilities(features[None])[0, 1])
