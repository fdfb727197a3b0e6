"""Straight lines among scattered pixels: the Hough transform.

Source: Duda and Hart (1972); voting only near each pixel's own direction is from O'Gorman and Clowes (1976).

    θ  the angle of a line's normal, in [0, π)        N  pixels
    ρ  its distance from the origin, with a sign      L  lines found

A line is the set of points with x cos θ + y sin θ = ρ. Each pixel votes for the cells (θ, ρ) of the lines through it,
and the pixels of one line all vote for the same cell. The strongest cell gives a line; its pixels then take all their
votes back, so that the side peaks of a long line neither repeat it nor bury a short one.

>>> from minicomm.vision.ridges import line_pixels
>>> mask = np.zeros((100, 200), dtype=bool)
>>> mask[20, 10:190] = mask[40:90, 150] = True
>>> lines = hough_lines(line_pixels(mask), min_votes=30)
>>> np.degrees(lines.theta).round().tolist(), lines.rho.round().tolist()
([90.0, 0.0], [20.0, 150.0])
"""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from minicomm.vision.arrays import Flags, Floats, Indices
from minicomm.vision.ridges import LinePixels, checked_mask

ANGLES = 360  # cells of half a degree: over 1000 px, a line strays at most 2 px from its cell's
SPREAD = 12  # cells on each side of a pixel's own normal that it votes for: 6°, which that normal seldom misses by
BAND = 2.0  # px on each side of a line within which a pixel belongs to it; lenses bend a long line this much
MAX_TURN = math.radians(15)  # a pixel whose normal differs by more belongs to a line that crosses this one
THETAS = np.arange(ANGLES) * np.pi / ANGLES


@dataclass(frozen=True)
class Lines:
    """Lines, the highest peak first, and the votes that found them."""

    theta: Floats  # (L,)
    rho: Floats  # (L,)
    ends: Floats = field(repr=False)  # (L, 2 ends, 2), of the stretch that the line's pixels cover
    pixels: Indices = field(repr=False)  # (L,), how many belong to each
    accumulator: Indices = field(repr=False)  # (ANGLES, 2 R + 1): votes for θ = THETAS[row] and ρ = column - R


def hough_lines(pixels: LinePixels | ArrayLike, min_votes: int, max_lines: int = 40) -> Lines:
    """The lines whose cell has `min_votes` from pixels that no stronger line has claimed.

    The pixels of a plain mask vote at every angle. Those from `line_pixels` know their direction, and cast 14 times
    fewer votes.
    """
    if min_votes < 2:
        raise ValueError(f"a line needs at least 2 votes, not {min_votes}")
    spread, max_turn = SPREAD, MAX_TURN
    if not isinstance(pixels, LinePixels):
        mask = checked_mask(pixels)
        points = np.argwhere(mask)[:, ::-1].astype(float)
        pixels, spread, max_turn = LinePixels(points, np.zeros(len(points)), mask.shape), ANGLES, np.pi
    R = math.ceil(math.hypot(*pixels.shape))
    votes = _cells_voted_for(pixels, spread, R)
    accumulator = np.bincount(votes.ravel(), minlength=ANGLES * (2 * R + 1))

    remaining = accumulator.copy()
    peaks = np.flatnonzero(accumulator >= min_votes)
    free = np.ones(len(votes), dtype=bool)
    thetas: list[float] = []
    rhos, all_ends, counts = [], [], []
    while len(peaks) and len(thetas) < max_lines:
        row, column = divmod(int(peaks[remaining[peaks].argmax()]), 2 * R + 1)
        theta, rho = THETAS[row], float(column - R)
        turn = np.abs(pixels.normals - theta)
        aligned = np.flatnonzero(free & ((turn < max_turn) | (turn > np.pi - max_turn)))  # θ wraps round at π
        theta, rho, ends, near = _settle(pixels.points[aligned], theta, rho)
        members = aligned[near]
        thetas.append(theta)
        rhos.append(rho)
        all_ends.append(ends)
        counts.append(len(members))
        free[members] = False
        np.subtract.at(remaining, votes[members].ravel(), 1)
        peaks = peaks[remaining[peaks] >= min_votes]

    return Lines(
        np.array(thetas),
        np.array(rhos),
        np.array(all_ends).reshape(-1, 2, 2),
        np.array(counts, dtype=np.intp),
        accumulator.reshape(ANGLES, -1),
    )


def _cells_voted_for(pixels: LinePixels, spread: int, R: int) -> Indices:
    """The cells that each pixel votes for, a row of indices into the flattened accumulator."""
    own_row = np.rint(pixels.normals * ANGLES / np.pi).astype(np.intp)
    rows = (np.arange(ANGLES + 1)[:, None] + np.arange(-spread, spread + 1)[:ANGLES]) % ANGLES  # for each own row
    x, y = pixels.points[:, :1], pixels.points[:, 1:]
    rho = x * np.cos(THETAS)[rows][own_row] + y * np.sin(THETAS)[rows][own_row]
    cells: Indices = (rows * (2 * R + 1) + R)[own_row] + np.rint(rho).astype(np.intp)
    return cells


def _settle(points: Floats, theta: float, rho: float) -> tuple[float, float, Floats, Flags]:
    """Fit a cell's line to the points near it, by total least squares. Returns θ, ρ, its ends and those points."""
    near = np.zeros(len(points), dtype=bool)
    for _ in range(2):  # the first fit finds the far ends of a long line, which its cell misses
        near |= np.abs(points @ (math.cos(theta), math.sin(theta)) - rho) <= BAND
        centre = near @ points / np.count_nonzero(near)
        offsets = points[near] - centre
        (xx, xy), (_, yy) = offsets.T @ offsets
        theta = (math.atan2(2 * xy, xx - yy) / 2 + math.pi / 2) % math.pi  # square to the axis of most spread
        rho = centre[0] * math.cos(theta) + centre[1] * math.sin(theta)
    direction = np.array([-math.sin(theta), math.cos(theta)])
    along = offsets @ direction
    return theta, rho, centre + np.outer([along.min(), along.max()], direction), near
