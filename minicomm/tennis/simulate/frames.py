"""A simulated point as a stream of pictures.

The stadium is drawn once, wider than the picture, and a pan is a crop of it. Only the players, the ball and their
shadows are painted in each frame, from far to near, so that each hides what lies behind it.

>>> from minicomm.tennis.simulate.play import simulate_point
>>> next(render(simulate_point(np.random.default_rng(0), "ace", size=(320, 180)))).shape
(180, 320, 3)
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from minicomm.tennis.camera import Camera
from minicomm.tennis.physics import RADIUS
from minicomm.tennis.simulate.paint import Colour, Mark, figure_marks, marks, paint
from minicomm.tennis.simulate.play import Simulation
from minicomm.tennis.simulate.stadium import draw_stadium
from minicomm.vision.arrays import Floats, Pixels

BALL: Colour = (238, 247, 170)  # broadcasts wash the yellow out
BLACK: Colour = (0, 0, 0)
EXPOSURES = (1 / 150, 1 / 55)  # s: the range of shutter times, from a short dash to a long streak
NOISE = 7  # grey levels from the lowest to the highest: a deviation of 2
SUBPIXELS = 4  # the pan moves in steps of a quarter of a pixel


def render(simulation: Simulation, fps: float = 30.0) -> Iterator[Pixels]:
    """RGB pictures of the simulation's size. The shutter of picture i closes at the time i / fps."""
    rng = np.random.default_rng(simulation.scenery)
    (width, height), margin = simulation.size, math.ceil(simulation.pan_reach) + 1
    wide_view = Camera(np.array([[1, 0, margin], [0, 1, 0], [0, 0, 1]]) @ simulation.tripod.matrix)
    stadium, through_net = draw_stadium(rng, wide_view, (width + 2 * margin, height), simulation.surface)
    slid = [_slide(stadium, step) for step in range(SUBPIXELS)]

    times = simulation.frame_times(fps)
    shadows, bodies = _moving_marks(rng, simulation, times)
    noise = rng.integers(NOISE, size=(2 * height, width, 1), dtype=np.uint8).repeat(3, axis=2)
    for frame, pan in enumerate(simulation.pan(times)):
        left, step = divmod(round((margin + pan) * SUBPIXELS), SUBPIXELS)
        picture = slid[step][:, left : left + width].copy()
        nearest_last = sorted((part[frame] for part in bodies), key=lambda mark: -mark.depth)
        for mark in [*(part[frame] for part in shadows), *nearest_last]:
            paint(picture, mark, through_net[:, left : left + width])
        _paint_scoreboard(picture)
        top = rng.integers(height)
        picture += noise[top : top + height]
        yield picture


def _slide(stadium: Pixels, step: int) -> Pixels:
    """The stadium moved left by `step` subpixels, and kept dark enough for the noise to be added without overflow."""
    wide = np.minimum(stadium, 255 - NOISE).astype(np.uint16)
    return (((SUBPIXELS - step) * wide[:, :-1] + step * wide[:, 1:]) // SUBPIXELS).astype(np.uint8)


def _moving_marks(
    rng: np.random.Generator, simulation: Simulation, times: Floats
) -> tuple[list[list[Mark]], list[list[Mark]]]:
    """The shadows, and the things that cast them: for each part, its mark in each frame."""
    camera, exposure = simulation.camera(times), rng.uniform(*EXPOSURES)
    to_ground = np.array([(1, 0, 0), (0, 1, 0), (rng.uniform(-0.5, 0.5), rng.uniform(-0.3, 0.3), 0)])  # along the light
    opened, closed = simulation.ball(times - exposure), simulation.ball(times)
    bodies = [[_blurred(mark) for mark in marks(camera, opened, closed, RADIUS, BALL)]]
    shadows = [marks(camera, opened @ to_ground, closed @ to_ground, RADIUS, BLACK, opacity=0.08)]
    for joints, outfit in zip(simulation.joints(times), simulation.outfits):
        hand, racket = joints["hand 1"], joints["racket"]
        bodies += figure_marks(rng, camera, joints, outfit)
        bodies.append(marks(camera, hand, hand + 0.65 * (racket - hand), 0.018, (40, 40, 46)))
        bodies.append(marks(camera, hand + 0.88 * (racket - hand), racket, 0.13, (190, 190, 196), opacity=0.35))
        for foot in "foot 1", "foot 2":
            shadows.append(marks(camera, joints[foot] @ to_ground, joints["head"] @ to_ground, 0.08, BLACK, 0.18))
    return shadows, bodies


def _blurred(ball: Mark) -> Mark:
    """A streak spreads the ball's light over its length. The root is the display's gamma, which lifts faint light."""
    return replace(ball, opacity=math.sqrt(2 * ball.radius / (2 * ball.radius + abs(ball.end - ball.start))))


def _paint_scoreboard(picture: Pixels) -> None:
    """A caption that stays put while the camera pans, to mislead registration as real ones do."""
    unit = picture.shape[0] / 72
    board = picture[round(62 * unit) : round(67 * unit), round(6 * unit) : round(26 * unit)]
    board[:] = 20
    for row in 1, 3:
        for start, stop in (1, 11), (14, 15), (17, 19):
            board[round(row * unit) : round((row + 1) * unit), round(start * unit) : round(stop * unit)] = 225
