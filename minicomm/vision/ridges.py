"""The centres of thin bright lines, the direction in which each runs, and the segments that they form.

Source: the white-pixel test of Farin, Krabbe, de With and Effelsberg (2004), "Robust camera calibration for sport
videos using court models". Ours asks only for contrast, not for whiteness, so that it holds in shadow.

    mask    (height, width)  true on the lines         normals  (N,)  radians in [0, π), from the x axis towards y
    points  (N, 2)           x, y of its true pixels

>>> grey = np.zeros((30, 40), dtype=np.uint8)
>>> grey[9:12] = [[100], [200], [100]]  # a line, three pixels wide
>>> grey[20:] = 200  # and a bright area, which is no line
>>> pixels = line_pixels(ridge_mask(grey, reach=4, contrast=20))
>>> set(pixels.points[:, 1].tolist()), set(np.degrees(pixels.normals).round().tolist())
({10.0}, {90.0})
"""

import warnings
from dataclasses import dataclass, field
from functools import cache
from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from minicomm.arrays import Flags, Floats, Indices, Pixels, Singles, grey_levels
from minicomm.textbook.hough import fit_line, on_line, true_pixels

RADIUS = 5  # px round a pixel that tell its direction, to 8° at a stair step; closer lines confuse each other
MIN_COHERENCE = 0.7  # a clean line has nearly 1, a crossing or a crowd nearly 0
MIN_NEIGHBOURS = 5  # half of what an unbroken line has within RADIUS
BAND = 2.0  # px on each side of a line within which a pixel belongs to it; lenses bend a long line this much
MAX_TURN = np.radians(15)  # a pixel whose normal differs by more belongs to a line that crosses this one


@dataclass(frozen=True)
class LinePixels:
    """Pixels that look like part of a line."""

    points: Floats = field(repr=False)  # (N, 2)
    normals: Floats = field(repr=False)  # (N,)
    shape: tuple[int, int]  # the picture's height and width

    @property
    def mask(self) -> Flags:
        mask, (x, y) = np.zeros(self.shape, dtype=bool), self.points.astype(int).T
        mask[y, x] = True
        return mask


class Segments(NamedTuple):
    """The stretches of L lines that their pixels cover."""

    ends: Floats  # (L, 2 ends, 2)
    theta: Floats  # (L,), the angle of each one's normal
    pixels: Indices  # (L,), how many belong to each


def ridge_mask(grey: ArrayLike, reach: int, contrast: float) -> Flags:
    """Where the excess over the pixels `reach` away on both sides peaks, at `contrast` or more.

    `contrast` is in grey levels out of 255, or below 1 a share of white. For dark lines, pass the picture's negative.
    """
    if not (isinstance(reach, Integral) and reach > 0 and contrast > 0):
        raise ValueError(f"expected a whole reach from 1 and a contrast above 0, not {reach} and {contrast}")
    grey, contrast = grey_levels(grey), round(contrast * 255 if contrast < 1 else contrast)
    mask = bright_ridges(grey, reach, contrast)
    if bright_ridges(~grey, reach, contrast).sum() > 4 * mask.sum() + reach:
        warnings.warn("the picture's lines are dark, but bright ones are looked for: pass its negative", stacklevel=2)
    return mask


def bright_ridges(grey: Pixels, reach: int, contrast: int) -> Flags:
    """`ridge_mask` of 8-bit pixels, with no checks."""
    levels = grey.astype(np.int16)
    down, peaks_down = _ridges_down_columns(levels, reach, contrast)
    sideways, peaks_sideways = _ridges_down_columns(levels.T, reach, contrast)
    return (peaks_down | peaks_sideways.T) & (down + sideways.T > 0)  # not the halo of sharpening, by a brighter line


def _ridges_down_columns(levels: NDArray[np.int16], reach: int, contrast: int) -> tuple[NDArray[np.int16], Flags]:
    """Each pixel's excess, and where that peaks."""
    sums = levels[:, :-2] + levels[:, 1:-1] + levels[:, 2:]  # three columns at once, against noise
    excess, peaks = np.zeros_like(levels), np.zeros_like(levels, dtype=bool)
    excess[reach:-reach, 1:-1] = sums[reach:-reach] - np.maximum(sums[: -2 * reach], sums[2 * reach :])
    above, here, below = excess[:-2], excess[1:-1], excess[2:]
    peaks[1:-1] = (here >= 3 * contrast) & (here > above) & (here >= below)
    return excess, peaks


def line_pixels(mask: ArrayLike) -> LinePixels:
    """The true pixels of a mask of thin lines whose neighbours lie along one direction.

    A neighbour at the angle φ counts as the unit vector at 2φ, so that neighbours on opposite sides add up and those at
    right angles cancel. Half the angle of the sum is the direction; its length, over their number, is the coherence.
    """
    points, mask = true_pixels(mask)[0], np.asarray(mask, dtype=bool)
    x, y = points.T.astype(np.intp)
    packed = np.packbits(np.pad(mask, ((RADIUS, RADIUS), (RADIUS, RADIUS + 24))), axis=1, bitorder="little")
    words = np.ndarray((packed.size - 3,), "<u4", packed, strides=(1,)).copy()  # the 32 pixels from each byte on
    first, shift = y * packed.shape[1] + (x >> 3), (x & 7).astype(np.uint32)
    sums = np.zeros((len(x), 4), np.float32)
    for row, table in enumerate(_row_sums()):  # a row of the neighbourhood is a number, under which its sums are listed
        sums += table.take(words[row * packed.shape[1] :].take(first) >> shift & (len(table) - 1), axis=0)
    cosines, sines, neighbours, _ = sums.T
    keep = np.flatnonzero((neighbours >= MIN_NEIGHBOURS) & (cosines**2 + sines**2 >= (MIN_COHERENCE * neighbours) ** 2))
    normals = (np.arctan2(sines[keep], cosines[keep]).astype(float) / 2 + np.pi / 2) % np.pi
    return LinePixels(points.take(keep, axis=0), normals, (mask.shape[0], mask.shape[1]))


@cache
def _row_sums() -> Singles:
    """For each row of a neighbourhood and each pattern of its pixels: their sums of cos 2φ, sin 2φ and 1, and a 0."""
    dy, dx = np.mgrid[-RADIUS : RADIUS + 1, -RADIUS : RADIUS + 1]
    phi, distance = np.arctan2(dy, dx), np.hypot(dx, dy)
    ring = (distance > 1.5) & (distance < RADIUS + 0.5)  # the angles of the eight nearest are too coarse
    patterns = np.arange(2 ** len(dx))[:, None] >> np.arange(len(dx)) & 1
    return np.asarray(patterns @ np.dstack(ring * [np.cos(2 * phi), np.sin(2 * phi), phi**0, 0 * phi]), np.float32)


def line_segments(white: LinePixels, rhos: Floats, thetas: Floats, least: int) -> Segments:
    """Fit each Hough line in turn to the unclaimed pixels that run along it, if there are at `least` so many."""
    free, ends, angles, counts = np.ones(len(white.points), dtype=bool), [], [], []
    for rho, theta in zip(rhos, thetas):
        turn = np.abs(white.normals - theta)
        aligned = np.flatnonzero(free & ((turn < MAX_TURN) | (turn > np.pi - MAX_TURN)))  # θ wraps round at π
        members = aligned[on_line(white.points.take(aligned, axis=0), rho, theta, BAND)]
        if len(members) >= least:
            free[members] = False
            rho, theta = fit_line(white.points[members])
            normal, direction = np.array([[np.cos(theta), np.sin(theta)], [-np.sin(theta), np.cos(theta)]])
            along = white.points[members] @ direction
            ends.append(rho * normal + np.outer([along.min(), along.max()], direction))
            angles.append(theta)
            counts.append(len(members))
    return Segments(np.reshape(ends, (-1, 2, 2)), np.array(angles), np.array(counts, dtype=np.intp))
