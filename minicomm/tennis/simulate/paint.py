"""Everything that moves is painted with one brush: a soft-edged stroke with round ends, on a patch of the picture."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minicomm.tennis.camera import Camera
from minicomm.vision.arrays import Floats, Pixels

Colour = tuple[int, int, int]

SOFTNESS = 1.4  # px over which an edge fades, as through a lens
SKINS: list[Colour] = [(222, 170, 140), (196, 140, 108), (150, 100, 75), (100, 66, 50)]
Outfit = tuple[int, int]  # a shirt and shorts, as indices into CLOTHES
CLOTHES: list[Colour] = [(238, 238, 242), (190, 35, 50), (25, 28, 40), (240, 140, 40), (225, 228, 235), (70, 190, 215)]

# The two joints that a stroke joins, its radius in metres, and what colours it.
FIGURE = [
    *[(f"{a} {limb}", f"{b} {limb}", radius, part) for limb in "12" for a, b, radius, part in (
        ("knee", "foot", 0.052, "skin"),
        ("foot", "foot", 0.07, "shoes"),
        ("hip", "knee", 0.085, "shorts"),
        ("elbow", "hand", 0.04, "skin"),
        ("shoulder", "elbow", 0.05, "shirt"),
    )],
    ("hips", "chest", 0.145, "shirt"),
    ("shoulder 1", "middle", 0.085, "shirt"),
    ("shoulder 2", "middle", 0.085, "shirt"),
    ("shoulder 1", "shoulder 2", 0.07, "shirt"),
    ("neck", "head", 0.07, "skin"),
    ("head", "head", 0.105, "hair"),
]  # fmt: skip


@dataclass(frozen=True)
class Mark:
    """One stroke of the brush, in pixels."""

    start: complex  # x + iy
    end: complex
    radius: float
    colour: Colour
    opacity: float = 1.0
    depth: float = 0.0  # m from the camera; the farthest is painted first
    behind_net: bool = False


def paint(picture: Pixels, mark: Mark, through_net: NDArray[np.floating[Any]] | None = None) -> None:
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


def figure_marks(
    rng: np.random.Generator, camera: Camera, joints: dict[str, Floats], outfit: Outfit | None = None
) -> list[list[Mark]]:
    """A person, in random clothes unless given an outfit: for each part of the body, its mark in each frame."""
    shirt, shorts = (CLOTHES[index] for index in outfit or rng.integers(len(CLOTHES), size=2))
    colours = {"shirt": shirt, "shorts": shorts, "skin": SKINS[rng.integers(len(SKINS))]}
    colours |= {"shoes": (232, 232, 232), "hair": (52, 38, 32)}
    parts = []
    for a, b, radius, part in FIGURE:
        light = rng.uniform(0.82, 1.0)  # each part catches the light in its own way
        red, green, blue = (math.floor(light * channel) for channel in colours[part])
        parts.append(marks(camera, joints[a], joints[b], radius, (red, green, blue)))
    return parts
