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

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from minicomm.arrays import Floats, Indices
from minicomm.learning.svm.linear import LinearSVM, train_classifier
from minicomm.tennis.geometry import BASELINE
from minicomm.tennis.point import End, Hand, Shot, Stroke
from minicomm.tennis.watch.candidates import Candidates
from minicomm.tennis.watch.players import CROP_LIFT, Players, PlayerTrack
from minicomm.vision.hog3d import hog3d

MOMENTS = np.linspace(-0.33, 0.33, 12)  # seconds from the contact: the forward swing and the follow-through
CELLS = 3, 4, 4  # along time, height and width
BALL_SPAN = 2.8  # player heights along the side of the ball's bins: wider than a crop, to see it come and go
CONTACT = 0.06  # seconds: the deviation of the weights with which the ball's places are averaged into one
OVERHEAD = 0.8  # player heights above the middle of his body: his raised hand
FARTHEST_BALL = 1.6  # player heights from the middle of the body, beyond which a ball is not the one he hits

C = 0.03  # small, since there are more features than labelled shots
CONTACT_WEIGHT = 2.0  # scales the two features of the contact, so that they are heard among the cube's five hundred
JITTER = (-0.12, -0.06, 0.0, 0.06, 0.12)  # seconds by which each stroke is learnt early and late, as it may be found
ON_TIME, CLEAR = 0.1, 0.3  # seconds from a player's contact, within which a cube is a shot, and beyond which it is none
WAITING = 1.0  # and beyond which it holds no part of a swing: such cubes teach that to wait is not to serve
IDLE_STEP = 0.25  # seconds between the cubes that are learnt as no shot
OVERHEAD_ODDS = 0.2  # the SVM weighs its classes equally, but where no serve is possible an overarm stroke is rare
SUREST = 0.9  # the overarm SVM separates its few examples perfectly, and so is surer than it should be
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
    candidates = _from_body(player, time, frames, tracks.candidates.positions[frames])
    candidates = np.dstack([candidates, tracks.candidates.probabilities[frames] * duration])
    ball = _from_body(player, time, frames, tracks.ball[frames, None])
    known = (points[np.isfinite(points).all(axis=2)] for points in (candidates, ball))
    cube = Cube(np.sqrt(player.crops[nearest], dtype=float), end, *known)
    # The camera sees the near player from behind, and the far player from in front.
    return cube if (end == "near") == (tracks.hands.get(end, "right") == "right") else cube.mirrored()


def describe(cube: Cube) -> Floats:
    """The paper's descriptor: HOG3D, a soft histogram of the ball's probability, and which end of the court it is."""
    motion = hog3d(cube.pictures, CELLS).ravel()
    return np.concatenate([motion / 2, np.sqrt(ball_histogram(cube).ravel() / 0.1), [1 if cube.end == "near" else -1]])


def ball_histogram(cube: Cube) -> Floats:
    """The seconds that the ball is expected to spend in each cell. A candidate is shared among the nearest eight."""
    t, down, right, weight = cube.candidates.T
    places = t / np.ptp(MOMENTS), (down + CROP_LIFT) / BALL_SPAN, right / BALL_SPAN  # the cells span -1/2 to 1/2
    from_centres = ((place[:, None] + 0.5) * cells - 0.5 - np.arange(cells) for place, cells in zip(places, CELLS))
    shares = (np.maximum(1 - abs(distances), 0) for distances in from_centres)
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


def _from_body(player: PlayerTrack, time: float, frames: Indices, pixels: Floats) -> Floats:
    """Points (frames, K, 2) as seconds from `time`, and player heights down and to the right of his body."""
    boxes, seconds = player.boxes[frames, None], player.times[frames, None] - time
    right, down = np.moveaxis((pixels - boxes[..., :2]) / boxes[..., 3:], 2, 0)
    return np.dstack([np.broadcast_to(seconds, down.shape), down, right])


class StrokeModel(NamedTuple):
    shot: LinearSVM
    forehand: LinearSVM
    overarm: LinearSVM

    def shot_probability(self, cube: Cube) -> float:
        """That he hits the ball within about 0.1 s. The prior is even, so the odds are a likelihood ratio."""
        return _probability(self.shot, _shot_features(cube))

    def overarm_probability(self, cube: Cube) -> float:
        """That the stroke is a serve or an overhead, by the swing and by where the ball comes from."""
        by_swing = np.clip(_probability(self.overarm, _stroke_features(cube.without_ball())), 1 - SUREST, SUREST)
        return float(expit(logit(by_swing) + HEIGHT_ODDS * from_above(cube)))

    def stroke(self, cube: Cube) -> Stroke:
        """The likeliest stroke of a shot that is no serve."""
        overarm, forehand = self.overarm_probability(cube), _probability(self.forehand, _stroke_features(cube))
        if OVERHEAD_ODDS * overarm > (1 - overarm) * max(forehand, 1 - forehand):
            return "overhead"
        return "forehand" if forehand >= 0.5 else "backhand"


def stands_to_serve(player: PlayerTrack, time: float) -> bool:
    """Whether he has stood at the baseline, near its middle, for the second before `time`."""
    x, y = (np.interp(time - np.linspace(0.1, 1, 10), player.times, metres) for metres in player.positions.T)
    in_place = abs(abs(np.median(y)) - BASELINE) < SERVE_DEPTH and abs(np.median(x)) < SERVE_WIDTH
    return bool(in_place and np.ptp(x) < SERVE_SWAY)


def train_stroke_model(examples: Sequence[tuple[Tracks, Sequence[Shot]]]) -> StrokeModel:
    """Learn from views, each with all of its labelled shots. Only a shot's time, end and stroke are read."""
    moments = [(_shot_features(cube), False) for example in examples for cube in _idle_cubes(*example, CLEAR)]
    waiting = [cube for example in examples for cube in _idle_cubes(*example, WAITING)]
    heights = [(_stroke_features(cube), False) for cube in waiting[::2]]
    sides: list[tuple[Floats, bool]] = []
    for tracks, shots in examples:
        for shot, offset in itertools.product(shots, JITTER):
            cube, overarm = cut_cube(tracks, shot.time + offset, shot.end), shot.stroke in ("serve", "overhead")
            for variant, forehand in (cube, shot.stroke == "forehand"), (cube.mirrored(), shot.stroke == "backhand"):
                if abs(offset) < ON_TIME:
                    moments.append((_shot_features(variant), True))
                # Also without the ball, so that the swing alone decides when the ball is lost.
                for features in _stroke_features(variant), _stroke_features(variant.without_ball()):
                    heights.append((features, overarm))
                    if not overarm:
                        sides.append((features, forehand))
    if not sides or not any(overarm for _, overarm in heights):
        raise ValueError("the labelled shots must include a forehand or backhand, and a serve or overhead")
    return StrokeModel(_fit(moments), _fit(sides), _fit(heights))


def _idle_cubes(tracks: Tracks, shots: Sequence[Shot], gap: float) -> Iterator[Cube]:
    for end, time in itertools.product(tracks.players, np.arange(tracks.times[0], tracks.times[-1], IDLE_STEP)):
        if all(shot.end != end or abs(shot.time - time) > gap for shot in shots):
            yield cut_cube(tracks, time, end)


def by_end(features: Floats, end: End) -> Floats:
    """The features and a copy that is signed by the end, which lets a linear SVM weigh the two ends differently."""
    return np.concatenate([features, (0.7 if end == "near" else -0.7) * features])


def _shot_features(cube: Cube) -> Floats:
    """No one set of weights likes a swing to either side but not a player between, so the ball is put on the right."""
    return by_end(describe(cube if contact(cube)[0] >= 0 else cube.mirrored()), cube.end)


def _stroke_features(cube: Cube) -> Floats:
    return np.concatenate([describe(cube), CONTACT_WEIGHT * contact(cube)])


def _fit(rows: list[tuple[Floats, bool]]) -> LinearSVM:
    features, labels = zip(*rows)
    return train_classifier(np.array(features), labels, C=C, class_weight="balanced")


def _probability(svm: LinearSVM, features: Floats) -> float:
    return float(svm.probabilities(features[None])[0, 1])
