"""Step 6 of watching: is a player hitting the ball at this moment, and with which stroke?

Source: Yan, Mikolajczyk and Kittler (2016), section III-A. Linear SVMs read the cube round the player (cubes.py):

    shot       a shot, or not                        the paper's first SVM
    forehand   a forehand, or a backhand             its second, which here also reads where the ball is at contact
    overarm    a serve or overhead, or neither       ours, since half of all clips start after the serve

A serve and an overhead are one movement, so they are told apart by where the player stands, and how still.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from minicomm.files.archive import Arrays
from minicomm.learning.svm.linear import LinearSVM, train_svm
from minicomm.tennis.geometry import BASELINE
from minicomm.tennis.point import End, Shot, Stroke
from minicomm.tennis.watch.players.tracking import PlayerTrack
from minicomm.tennis.watch.shots.cubes import Cube, Tracks, contact, cut_cube, describe, from_above
from minicomm.vision.arrays import Floats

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
    return train_svm(np.array(features), labels, C=C, class_weight="balanced")


def _probability(svm: LinearSVM, features: Floats) -> float:
    return float(svm.probabilities(features[None])[0, 1])
