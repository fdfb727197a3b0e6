"""Whatever stands still, drawn once: ground, lines, walls, stands, officials and the net.

A ray through each pixel meets the ground or one of three walls. Above its boards, a wall is painted with a crowd.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from minicomm.tennis.camera import Camera
from minicomm.tennis.geometry import BASELINE, DOUBLES, LINES, NET_HEIGHT_AT_CENTRE, NET_HEIGHT_AT_POST, NET_POST
from minicomm.tennis.physics import Surface
from minicomm.tennis.simulate.ball import BACK_WALL, SIDE_WALL
from minicomm.tennis.simulate.paint import Colour, Mark, figure_marks, marks, paint
from minicomm.tennis.simulate.player import Player
from minicomm.vision.arrays import Pixels

Plane = NDArray[np.floating[Any]]  # a number for each pixel, in single precision for speed

# The colours of the court, of the ground round it and of the boards, as broadcasts show them.
PALETTES: dict[Surface, list[tuple[Colour, Colour, Colour]]] = {
    "hard": [
        ((74, 104, 156), (108, 146, 108), (24, 42, 92)),
        ((112, 104, 140), (142, 172, 124), (34, 78, 46)),
        ((62, 122, 184), (84, 152, 204), (20, 60, 120)),
    ],
    "clay": [((182, 98, 62), (176, 92, 58), (28, 58, 44))],
    "grass": [((122, 148, 84), (114, 142, 78), (26, 74, 50))],
}
MOTTLE: dict[Surface, float] = {"hard": 0.012, "clay": 0.035, "grass": 0.04}  # of the ground's brightness
WHITE: Colour = (236, 236, 238)
LINE_WIDTH = 0.05  # m
MESH_OPACITY = 0.4
OFFICIALS = [(-5.2, 17.7), (0.6, 17.9), (4.4, 17.7), (-7.6, 0.5), (8.0, -0.4)]  # judges at the wall, kids at the net


def draw_stadium(
    rng: np.random.Generator, camera: Camera, size: tuple[int, int], surface: Surface
) -> tuple[Pixels, Plane]:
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
    for place in rng.normal(OFFICIALS, 0.2).tolist():
        joints = Player("far", "right", ((0.0, place[0], place[1]),)).joints(np.zeros(1))
        for (mark,) in figure_marks(rng, camera, joints):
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
    top = NET_HEIGHT_AT_CENTRE + (NET_HEIGHT_AT_POST - NET_HEIGHT_AT_CENTRE) * np.abs(x) / NET_POST
    mesh = (np.abs(x) < NET_POST) & (z > 0) & (z < top)
    through = np.ones_like(x)
    through[mesh] -= MESH_OPACITY * (1 + 0.15 * np.sin(60 * x[mesh]) + 0.15 * np.sin(60 * z[mesh]))
    picture[mesh] = 25 + (picture[mesh] - 25.0) * through[mesh][:, None]

    feet = np.array([(-NET_POST, 0, 0), (NET_POST, 0, 0)])
    heads, middle = feet + (0, 0, NET_HEIGHT_AT_POST), np.array([(0, 0, NET_HEIGHT_AT_CENTRE)] * 2)
    solids: list[Mark] = [
        *marks(camera, feet[:1], feet[1:], 0.02, (30, 30, 36), opacity=0.7),  # the hem
        *marks(camera, middle[:1], middle[:1] * 0, 0.02, WHITE),  # the strap
        *marks(camera, heads - (0, 0, 0.03), middle - (0, 0, 0.03), 0.03, WHITE),  # the tape
        *marks(camera, feet, heads, 0.06, (28, 44, 38)),  # the posts
    ]
    hidden = np.zeros_like(picture)
    for mark in solids:
        paint(picture, mark)
        paint(hidden, Mark(mark.start, mark.end, mark.radius, (255, 255, 255), mark.opacity))
    return through * (1 - hidden[..., 0] / np.float32(255))
