"""From reels to points, however many a video holds.

reel -> the ball's track (ball.py) -> its turns (events.py) -> rallies of shots (shots.py) -> points (calls.py)
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from minicomm.tennis.camera import Camera
from minicomm.tennis.point import End, Hand, Point
from minicomm.tennis.watch.ball.tracking import track_ball
from minicomm.tennis.watch.model import VisionModel
from minicomm.tennis.watch.reels import Reel, join_reels
from minicomm.tennis.watch.shots.calls import call_point
from minicomm.tennis.watch.shots.cubes import Footage
from minicomm.tennis.watch.shots.rallies import LONGEST_GAP, find_rallies
from minicomm.vision.arrays import Floats

HELD = 60.0  # seconds of unbroken view after which its points so far are given out, and their reels let go
SETTLED = 10.0  # seconds after a point's last shot, by when nothing more can change it
MARGIN = 4.0  # seconds that a point spans before its first shot and after its end, if the view lasts
TOSS = 1.5  # seconds before a rally's first shot that belong to it, not to the rally before
FEWEST_UNSERVED = 3  # shots in a rally that begins in full view with no serve; fewer are balls knocked to a ball kid


@dataclass(frozen=True)
class Play:
    """A point, and the reel that it was seen in."""

    point: Point
    span: tuple[float, float]  # seconds
    reel: Reel
    ball: Floats  # (T, 2), in each frame of the reel


def plays(reels: Iterable[Reel], model: VisionModel, hands: Mapping[End, Hand]) -> Iterator[Play]:
    """The points in a stream of reels, in order."""
    held: list[Reel] = []
    opened = told = 0.0  # when the held view opened, and up to when its points have been given out
    for reel in reels:
        if held and not reel.runs_on_from(held[-1]):
            yield from _plays_in(join_reels(held), model, hands, opened, told)
            held = []
        if not held:
            opened = told = reel.times[0]
        held.append(reel)
        if reel.times[-1] - held[0].times[0] > HELD:
            unsettled = reel.times[-1] - SETTLED
            for play in _plays_in(join_reels(held), model, hands, opened, told):
                if play.point.shots[-1].time < reel.times[-1] - SETTLED:
                    told = play.span[1]
                    yield play
                else:
                    unsettled = min(unsettled, play.span[0])
            held = [part for part in held if part.times[-1] > unsettled - MARGIN]
    if held:
        yield from _plays_in(join_reels(held), model, hands, opened, told)


def _plays_in(reel: Reel, model: VisionModel, hands: Mapping[End, Hand], opened: float, told: float) -> Iterator[Play]:
    ball = track_ball(reel.times, reel.candidates)
    footage = Footage(reel.players, reel.candidates, ball, hands)
    camera = Camera.from_homography(reel.courts, reel.size)
    rallies = find_rallies(footage, model.events.probabilities(reel.times, _steadied(reel, ball)), model.strokes)
    untils = [*(rally[0].time - TOSS for rally in rallies[1:]), float(reel.times[-1])]
    for rally, until in zip(rallies, untils):
        first = rally[0]
        knocked_about = first.stroke != "serve" and len(rally) < FEWEST_UNSERVED and first.time > opened + LONGEST_GAP
        if first.time >= told and not knocked_about and (point := call_point(footage, camera, rally, until)):
            start, told = max(first.time - MARGIN, told, reel.times[0]), min(point.decided + MARGIN, until)
            yield Play(point, (start, told), reel, ball)


def _steadied(reel: Reel, ball: Floats) -> Floats:
    """The track as a camera that never panned or zoomed would see it."""
    to_still = reel.courts[len(ball) // 2] @ np.linalg.inv(reel.courts)
    steady = np.einsum("tij,tj->ti", to_still, np.column_stack([ball, np.ones(len(ball))]))
    return np.asarray(steady[:, :2] / steady[:, 2:])
