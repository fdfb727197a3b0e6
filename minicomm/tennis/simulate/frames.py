"""A simulated point as a stream of pictures.

The stadium is drawn once, wider than the picture, and a pan is a crop of it: a ray through each pixel meets the ground
or one of three walls. All else is painted with one brush, a soft-edged stroke with round ends. Only the players, the
ball and their shadows are painted in each frame, from far to near, so that each hides what lies behind it.

>>> from minicomm.tennis.simulate.play import simulate_point
>>> next(render(simulate_point(np.random.default_rng(0), "ace", size=(320, 180)))).shape
(180, 320, 3)
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minicomm.arrays import Floats, Pixels
from minicomm.tennis.camera import Camera
from minicomm.tennis.geometry import BASELINE, DOUBLES, LINES, NET_HEIGHT_AT_CENTRE, NET_HEIGHT_AT_POST, NET_POST
from minicomm.tennis.physics import BACK_WALL, RADIUS, SIDE_WALL, Surface, net_height
from minicomm.tennis.simulate.play import Outfit, Simulation
from minicomm.tennis.simulate.player import Joints, Player

Colour = tuple[int, ...]  # red, green, blue
Plane = NDArray[np.floating[Any]]  # a number for each pixel, in single precision for speed

EXPOSURES = (1 / 150, 1 / 55)  # s: the range of shutter times, from a short dash to a long streak
NOISE = 7  # grey levels from the lowest to the highest: a deviation of 2
SUBPIXELS = 4  # the pan moves in steps of a quarter of a pixel
SOFTNESS = 1.4  # px over which an edge fades, as through a lens
LINE_WIDTH = 0.05  # m
MESH_OPACITY = 0.4
OFFICIALS = [(-5.2, 17.7), (0.6, 17.9), (4.4, 17.7), (-7.6, 0.5), (8.0, -0.4)]  # judges at the wall, kids at the net

BLACK, WHITE = (0, 0, 0), (236, 236, 238)
BALL = 238, 247, 170  # broadcasts wash the yellow out
SKINS = [(222, 170, 140), (196, 140, 108), (150, 100, 75), (100, 66, 50)]
CLOTHES = [(238, 238, 242), (190, 35, 50), (25, 28, 40), (240, 140, 40), (225, 228, 235), (70, 190, 215)]
PALETTES = {  # of the court, of the ground round it and of the boards, as broadcasts show them
    "hard": [
        ((74, 104, 156), (108, 146, 108), (24, 42, 92)),
        ((112, 104, 140), (142, 172, 124), (34, 78, 46)),
        ((62, 122, 184), (84, 152, 204), (20, 60, 120)),
    ],
    "clay": [((182, 98, 62), (176, 92, 58), (28, 58, 44))],
    "grass": [((122, 148, 84), (114, 142, 78), (26, 74, 50))],
}
MOTTLE = {"hard": 0.012, "clay": 0.035, "grass": 0.04}  # of the ground's brightness

# The two joints that a stroke joins, its radius in metres, and what colours it.
LIMBS = [
    ("knee", "foot", 0.052, "skin"),
    ("foot", "foot", 0.07, "shoes"),
    ("hip", "knee", 0.085, "shorts"),
    ("elbow", "hand", 0.04, "skin"),
    ("shoulder", "elbow", 0.05, "shirt"),
]
FIGURE = [
    *((f"{a} {side}", f"{b} {side}", radius, part) for side in "12" for a, b, radius, part in LIMBS),
    ("hips", "chest", 0.145, "shirt"),
    ("shoulder 1", "middle", 0.085, "shirt"),
    ("shoulder 2", "middle", 0.085, "shirt"),
    ("shoulder 1", "shoulder 2", 0.07, "shirt"),
    ("neck", "head", 0.07, "skin"),
    ("head", "head", 0.105, "hair"),
]


def render(simulation: Simulation, fps: float = 30.0) -> Iterator[Pixels]:
    """RGB pictures of the simulation's size. The shutter of picture i closes at the time i / fps."""
    rng = np.random.default_rng(simulation.scenery)
    (width, height), margin = simulation.size, math.ceil(simulation.pan_reach) + 1
    wide_view = Camera(np.array([[1, 0, margin], [0, 1, 0], [0, 0, 1]]) @ simulation.tripod.matrix)
    stadium, through_net = _stadium(rng, wide_view, (width + 2 * margin, height), simulation.surface)
    wide = np.minimum(stadium, 255 - NOISE).astype(np.uint16)  # dark enough for the noise to be added without overflow
    slid = [((SUBPIXELS - step) * wide[:, :-1] + step * wide[:, 1:]) // SUBPIXELS for step in range(SUBPIXELS)]

    times = simulation.frame_times(fps)
    shadows, bodies = _moving_marks(rng, simulation, times)
    noise = rng.integers(NOISE, size=(2 * height, width, 1), dtype=np.uint8).repeat(3, axis=2)
    for frame, pan in enumerate(simulation.pan(times)):
        left, step = divmod(round((margin + pan) * SUBPIXELS), SUBPIXELS)
        picture = slid[step][:, left : left + width].astype(np.uint8)
        nearest_last = sorted((part[frame] for part in bodies), key=lambda mark: -mark.depth)
        for mark in [*(part[frame] for part in shadows), *nearest_last]:
            paint(picture, mark, through_net[:, left : left + width])
        _paint_scoreboard(picture)
        top = rng.integers(height)
        picture += noise[top : top + height]
        yield picture


class Mark(NamedTuple):
    """One stroke of the brush, in pixels."""

    start: complex  # x + iy
    end: complex
    radius: float
    colour: Colour
    opacity: float = 1.0
    depth: float = 0.0  # m from the camera; the farthest is painted first
    behind_net: bool = False


Parts = list[list[Mark]]  # for each part of a thing, its mark in each frame


def paint(picture: Pixels, mark: Mark, through_net: Plane | None = None) -> None:
    """Paint in place. `through_net` (height, width) is the share of light that the net lets through at each pixel."""
    a, b, reach = mark.start, mark.end, mark.radius + SOFTNESS / 2
    left, right = max(int(min(a.real, b.real) - reach), 0), min(int(max(a.real, b.real) + reach) + 1, picture.shape[1])
    top, bottom = max(int(min(a.imag, b.imag) - reach), 0), min(int(max(a.imag, b.imag) + reach) + 1, picture.shape[0])
    if left >= right or top >= bottom:
        return
    offset = (np.arange(left, right) - a + 1j * np.arange(top, bottom)[:, None]).astype(np.complex64)
    if a != b:
        offset -= (b - a) * np.minimum(np.maximum((offset * (1 / (b - a))).real, 0), 1)  # to the nearest point of ab
    cover = np.minimum(np.maximum(reach - np.abs(offset), 0), SOFTNESS) * (mark.opacity / SOFTNESS)
    if mark.behind_net and through_net is not None:
        cover *= through_net[top:bottom, left:right]
    patch = picture[top:bottom, left:right]
    patch[:] = patch + cover[..., None] * (np.array(mark.colour, np.float32) - patch) + 0.5


def marks(
    camera: Camera, starts: Floats, ends: Floats, radius: float, colour: Colour, opacity: float = 1.0
) -> list[Mark]:
    """How a rod of `radius` metres is seen, for each of its positions `starts` and `ends`, both (T, 3)."""
    middles = (starts + ends) / 2
    a, b = camera.project(starts) @ (1, 1j), camera.project(ends) @ (1, 1j)
    radii = np.abs((camera.project(middles + (radius, 0, 0)) - camera.project(middles)) @ (1, 1j))
    columns = a, b, radii, camera.depth(middles), middles[:, 1] > 0
    rows = zip(*(column.tolist() for column in columns))
    return [Mark(start, end, size, colour, opacity, depth, behind) for start, end, size, depth, behind in rows]


def _figure(rng: np.random.Generator, camera: Camera, joints: Joints, outfit: Outfit | None) -> Parts:
    """A person, in random clothes unless given an outfit."""
    shirt, shorts = (CLOTHES[index] for index in outfit or rng.integers(len(CLOTHES), size=2))
    colours = {"shirt": shirt, "shorts": shorts, "skin": SKINS[rng.integers(len(SKINS))]}
    colours |= {"shoes": (232, 232, 232), "hair": (52, 38, 32)}
    parts = []
    for a, b, radius, part in FIGURE:
        light = rng.uniform(0.82, 1.0)  # each part catches the light in its own way
        parts.append(marks(camera, joints[a], joints[b], radius, tuple(int(light * c) for c in colours[part])))
    return parts


def _moving_marks(rng: np.random.Generator, simulation: Simulation, times: Floats) -> tuple[Parts, Parts]:
    """The shadows, and the things that cast them."""
    camera, exposure = simulation.camera(times), rng.uniform(*EXPOSURES)
    to_ground = np.array([(1, 0, 0), (0, 1, 0), (rng.uniform(-0.5, 0.5), rng.uniform(-0.3, 0.3), 0)])  # along the light
    opened, closed = simulation.ball(times - exposure), simulation.ball(times)
    streaks = marks(camera, opened, closed, RADIUS, BALL)
    # A streak spreads the ball's light over its length. The root is the display's gamma, which lifts faint light.
    bodies = [[ball._replace(opacity=(1 + abs(ball.end - ball.start) / 2 / ball.radius) ** -0.5) for ball in streaks]]
    shadows = [marks(camera, opened @ to_ground, closed @ to_ground, RADIUS, BLACK, opacity=0.08)]
    for joints, outfit in zip(simulation.joints(times), simulation.outfits):
        hand, racket = joints["hand 1"], joints["racket"]
        bodies += _figure(rng, camera, joints, outfit)
        bodies.append(marks(camera, hand, hand + 0.65 * (racket - hand), 0.018, (40, 40, 46)))
        bodies.append(marks(camera, hand + 0.88 * (racket - hand), racket, 0.13, (190, 190, 196), opacity=0.35))
        for foot in "foot 1", "foot 2":
            shadows.append(marks(camera, joints[foot] @ to_ground, joints["head"] @ to_ground, 0.08, BLACK, 0.18))
    return shadows, bodies


def _paint_scoreboard(picture: Pixels) -> None:
    """A caption that stays put while the camera pans, to mislead registration as real ones do."""
    unit = picture.shape[0] / 72
    board = picture[round(62 * unit) : round(67 * unit), round(6 * unit) : round(26 * unit)]
    board[:] = 20
    for row in 1, 3:
        for start, stop in (1, 11), (14, 15), (17, 19):
            board[round(row * unit) : round((row + 1) * unit), round(start * unit) : round(stop * unit)] = 225


def _stadium(rng: np.random.Generator, camera: Camera, size: tuple[int, int], surface: Surface) -> tuple[Pixels, Plane]:
    """The empty stadium (height, width, 3), and the share of light that the net lets through (height, width)."""
    court, surround, boards = PALETTES[surface][rng.integers(len(PALETTES[surface]))]
    columns, rows = np.arange(size[0], dtype=np.float32), np.arange(size[1], dtype=np.float32)[:, None]
    dx, dy, dz = (a * columns + (b * rows + c) for a, b, c in np.linalg.inv(camera.matrix[:, :3]).tolist())
    cx, cy, cz = camera.position.tolist()

    to_ground, to_back = cz / np.maximum(-dz, 1e-6), (BACK_WALL - cy) / dy
    to_side = (SIDE_WALL - cx * np.sign(dx)) / np.maximum(np.abs(dx), 1e-6)
    reach = np.minimum(to_ground, np.minimum(to_back, to_side))
    x, y, z = cx + reach * dx, cy + reach * dy, cz + reach * dz
    colours = _ground(rng, x, y, court, surround, surface)
    wall, back = reach < to_ground, reach == to_back
    along = np.where(back, x, y / 2)  # the side walls are seen at a slant, so their pattern is drawn out
    colours[wall] = _wall(rng, along[wall], z[wall], np.where(back[wall], 2.3, 1.1), boards)
    picture = colours.clip(0, 255).astype(np.uint8)

    _paint_lines(picture, camera)
    for place in rng.normal(OFFICIALS, 0.2):
        for (mark,) in _figure(rng, camera, Player("far", "right", [(0, *place)]).joints(np.zeros(1)), None):
            paint(picture, mark)
    return picture, _paint_net(picture, camera, cx - cy / dy * dx, cz - cy / dy * dz)


def _ground(rng: np.random.Generator, x: Plane, y: Plane, court: Colour, surround: Colour, surface: Surface) -> Plane:
    inside = (np.abs(x) < DOUBLES) & (np.abs(y) < BASELINE)
    light = 1 + MOTTLE[surface] * (_tiles(rng, 9 * x, 5 * y) + _tiles(rng, 2.3 * x + y, 1.7 * y - x) - 1) * 2
    light *= 1.03 - (x / 30) ** 2 - (y / 70) ** 2  # the lamps point at the middle
    if surface == "grass":
        light *= 1 + 0.035 * np.tanh(4 * np.sin(np.pi * x / 0.9))  # the mower's stripes
    return np.array([surround, court], np.float32).take(inside.view(np.uint8), axis=0) * light[..., None]


def _wall(rng: np.random.Generator, along: Plane, height: Plane, top: Plane, boards: Colour) -> Plane:
    """Boards up to `top` metres, with blocks for lettering, and rows of spectators above."""
    words = (np.abs(height / top - 0.62) < 0.14) & (along % 4 < 2.4) & (along % 0.4 < 0.3)
    letters = words & (_tiles(rng, 10 * along, 7 * height) > 0.35)
    seats = 3.5 * along + 0.4 * np.floor(4 * height), 4 * height
    crowd = 22 + 110 * _tiles(rng, *seats)[:, None] ** 4 + 30 * np.stack([_tiles(rng, *seats) for _ in "rgb"], axis=1)
    board = np.where(letters[:, None], np.multiply(WHITE, 0.88), boards)
    return np.where((height > top)[:, None], crowd, board).astype(np.float32)


def _tiles(rng: np.random.Generator, u: Plane, v: Plane) -> Plane:
    """One random number from 0 to 1 for each unit square of the plane (u, v)."""
    table = rng.random(2**16, np.float32)
    return table.take((np.floor(u).astype(np.int32) + 257 * np.floor(v).astype(np.int32)) & (2**16 - 1))


def _paint_lines(picture: Pixels, camera: Camera) -> None:
    """In short pieces, since a line narrows with distance. Glare keeps the farthest from fading out."""
    shares = np.linspace(0, 1, 25)[:, None]
    for start, end in np.pad(LINES, ((0, 0), (0, 0), (0, 1))):
        points = start + shares * (end - start)
        foreshortened = 0.8 if start[1] == end[1] else 1.15
        for mark in marks(camera, points[:-1], points[1:], foreshortened * LINE_WIDTH / 2, WHITE):
            paint(picture, mark)


def _paint_net(picture: Pixels, camera: Camera, x: Plane, z: Plane) -> Plane:
    """Paint the net, given where each pixel's ray crosses its plane. Returns the share of light let through."""
    mesh = (np.abs(x) < NET_POST) & (z > 0) & (z < net_height(x))
    through = np.ones_like(x)
    through[mesh] -= MESH_OPACITY * (1 + 0.15 * np.sin(60 * x[mesh]) + 0.15 * np.sin(60 * z[mesh]))
    picture[mesh] = 25 + (picture[mesh] - 25.0) * through[mesh][:, None]

    feet = np.array([(-NET_POST, 0, 0), (NET_POST, 0, 0)])
    heads, middle = feet + (0, 0, NET_HEIGHT_AT_POST), np.array([(0, 0, NET_HEIGHT_AT_CENTRE)] * 2)
    solids = [
        *marks(camera, feet[:1], feet[1:], 0.02, (30, 30, 36), opacity=0.7),  # the hem
        *marks(camera, middle[:1], middle[:1] * 0, 0.02, WHITE),  # the strap
        *marks(camera, heads - (0, 0, 0.03), middle - (0, 0, 0.03), 0.03, WHITE),  # the tape
        *marks(camera, feet, heads, 0.06, (28, 44, 38)),  # the posts
    ]
    hidden = np.zeros_like(picture)
    for mark in solids:
        paint(picture, mark)
        paint(hidden, mark._replace(colour=(255, 255, 255)))
    return through * (1 - hidden[..., 0] / np.float32(255))
