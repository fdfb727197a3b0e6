"""The Hough transform: find straight lines by letting each pixel vote (Duda and Hart 1972).

A line is the set of points with

    rho = x cos(theta) + y sin(theta)

where theta is the angle of its normal and rho its signed distance from the origin. Hold the point fixed instead, and
the equation is a sinusoid in (theta, rho): all the lines through that point. The sinusoids of points on one line cross
in one cell of the accumulator, so a line in the picture is a peak there.

>>> mask = np.zeros((30, 40), dtype=bool)
>>> mask[10, :] = mask[:, 25] = True
>>> lines = hough_lines(mask, 2)
>>> lines.rho.tolist(), np.degrees(lines.theta).tolist(), lines.votes.tolist()
([10, 25], [90.0, 0.0], [40, 30])
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

THETAS = np.radians(np.arange(180))  # cells of 1 degree; theta + pi is the same line, with -rho
COSINES, SINES = np.cos(THETAS), np.sin(THETAS)


class Lines(NamedTuple):
    rho: np.ndarray  # (count,), in pixels
    theta: np.ndarray  # (count,), in radians
    votes: np.ndarray  # (count,), the most first
    accumulator: np.ndarray  # (180, 2 R + 1): cell [t, R + rho] is the line (THETAS[t], rho)


def true_pixels(mask: ArrayLike) -> tuple[np.ndarray, int]:
    """The [x, y] of each true pixel, and R, a distance from the origin that none exceeds."""
    mask = np.asarray(mask)
    if mask.ndim != 2 or (mask.dtype != bool and len(np.unique(mask[mask != 0], equal_nan=False)) > 1):
        raise ValueError("expected a mask (height, width) of true and false; pick a grey picture's line pixels first")
    y, x = np.divmod(np.flatnonzero(mask), mask.shape[1])
    return np.array([x, y], dtype=float).T, int(np.ceil(np.hypot(*mask.shape)))


def vote(points: np.ndarray, R: int) -> np.ndarray:
    """The accumulator (180, 2 R + 1) of points [x, y] that lie within R of the origin. rho is rounded to a pixel."""
    accumulator = np.zeros((len(THETAS), 2 * R + 1), dtype=int)
    rows = np.arange(len(THETAS))
    for x, y in points:
        rho = x * COSINES + y * SINES  # this point's sinusoid
        accumulator[rows, R + np.rint(rho).astype(int)] += 1
    return accumulator


def distances(points: np.ndarray, rho: float, theta: float) -> np.ndarray:
    """How far each point [x, y] is from a line."""
    x, y = points.T
    return np.abs(x * np.cos(theta) + y * np.sin(theta) - rho)


def fit_line(points: np.ndarray) -> tuple[float, float]:
    """rho and theta of the total least-squares line: it runs through the centroid, along the axis of most spread."""
    x, y = points.T
    cx, cy = x.sum() / len(x), y.sum() / len(y)
    dx, dy = x - cx, y - cy
    theta = (np.arctan2(2 * dx @ dy, dx @ dx - dy @ dy) / 2 + np.pi / 2) % np.pi
    return cx * np.cos(theta) + cy * np.sin(theta), theta


def on_line(points: np.ndarray, rho: float, theta: float, band: float) -> np.ndarray:
    """Which points belong to a cell's line. A long line strays from its cell's, so it is fitted to find its ends."""
    near = distances(points, rho, theta) <= band
    return near | (distances(points, *fit_line(points[near])) <= band) if near.any() else near


def as_lines(peaks: list[tuple[int, int]], accumulator: np.ndarray) -> Lines:
    """The lines of these cells, the one with most votes first."""
    rows, columns = np.array(sorted(peaks, key=lambda cell: -accumulator[cell]), dtype=int).reshape(-1, 2).T
    return Lines(columns - accumulator.shape[1] // 2, THETAS[rows], accumulator[rows, columns], accumulator)


def hough_lines(mask: ArrayLike, count: int, band: float = 2.0) -> Lines:
    """The `count` strongest distinct lines among the true pixels of `mask`, or fewer if its pixels run out.

    The cells beside a tall peak are tall too, but they are the same line again. So once a line is found, the pixels
    within `band` of it take their votes back.
    """
    points, R = true_pixels(mask)
    accumulator = vote(points, R)

    remaining = accumulator.copy()
    peaks: list[tuple[int, int]] = []
    while len(peaks) < count and len(points) > 1:
        t, r = divmod(int(remaining.argmax()), remaining.shape[1])
        peaks.append((t, r))
        claimed = on_line(points, r - R, THETAS[t], band)
        remaining -= vote(points[claimed], R)
        points = points[~claimed]
    return as_lines(peaks, accumulator)
