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

THETAS = np.radians(np.arange(180))  # cells of 1 degree; theta + pi is the same line, with -rho


class Lines(NamedTuple):
    rho: np.ndarray  # (count,), in pixels
    theta: np.ndarray  # (count,), in radians
    votes: np.ndarray  # (count,), the most first
    accumulator: np.ndarray  # (180, 2 R + 1): cell [t, R + rho] is the line (THETAS[t], rho)


def vote(points: np.ndarray, R: int) -> np.ndarray:
    """The accumulator (180, 2 R + 1) of points [x, y] that lie within R of the origin. rho is rounded to a pixel."""
    accumulator = np.zeros((len(THETAS), 2 * R + 1), dtype=int)
    for x, y in points:
        rho = x * np.cos(THETAS) + y * np.sin(THETAS)  # this point's sinusoid
        accumulator[np.arange(len(THETAS)), R + np.rint(rho).astype(int)] += 1
    return accumulator


def distances(points: np.ndarray, rho: float, theta: float) -> np.ndarray:
    """How far each point [x, y] is from a line."""
    x, y = points.T
    return np.abs(x * np.cos(theta) + y * np.sin(theta) - rho)


def hough_lines(mask: np.ndarray, count: int, band: float = 2.0) -> Lines:
    """The `count` strongest distinct lines among the true pixels of `mask`, or fewer if its pixels run out.

    The cells beside a tall peak are tall too, but they are the same line again. So once a line is found, the pixels
    within `band` of it take their votes back.
    """
    points = np.argwhere(mask)[:, ::-1]  # [row, column] -> [x, y]
    R = int(np.ceil(np.hypot(*np.shape(mask))))
    accumulator = vote(points, R)

    remaining = accumulator.copy()
    peaks: list[tuple[int, ...]] = []
    while len(peaks) < count and len(points):
        t, r = divmod(int(remaining.argmax()), remaining.shape[1])
        peaks.append((t, r))
        on_line = distances(points, r - R, THETAS[t]) <= band
        remaining -= vote(points[on_line], R)
        points = points[~on_line]

    peaks.sort(key=lambda cell: -accumulator[cell])
    rows, columns = np.array(peaks, dtype=int).reshape(len(peaks), 2).T
    return Lines(columns - R, THETAS[rows], accumulator[rows, columns], accumulator)
