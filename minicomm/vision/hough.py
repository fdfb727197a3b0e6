"""The Hough transform of `textbook/hough.py`, with the same votes and lines, cast by matrix products.

    N  pixels      P  (N, 3)  rows (x, y, 1)      rho = P (cos, sin, 0), for many angles at once

>>> mask = np.zeros((100, 200), dtype=bool)
>>> mask[20, 10:190] = mask[40:90, 150] = True
>>> lines = hough_lines(mask, 5)
>>> np.degrees(lines.theta).tolist(), lines.rho.tolist()
([90.0, 0.0], [20, 150])
"""

import numpy as np
from numpy.typing import ArrayLike

from minicomm.textbook.homography import homogeneous
from minicomm.textbook.hough import COSINES, SINES, THETAS, Lines, as_lines, distances, on_line, true_pixels
from minicomm.vision.arrays import Floats, Indices

ROUNDER = 2.0**52  # a float this large has no fraction, so adding it rounds, and leaves the integer in the low bits
BLOCK = 30_000  # votes that are cast at once: they and their rows of the accumulator stay in the processor's cache
STRAY = 0.02  # of R, the farthest that a line strays from its cell's: about one degree's worth


def hough_lines(mask: ArrayLike, count: int, band: float = 2.0) -> Lines:
    """The `count` strongest distinct lines among the true pixels of `mask`, or fewer if its pixels run out."""
    points, R = true_pixels(mask)
    accumulator = np.zeros((len(THETAS), 2 * R + 1), dtype=np.int32)
    starts = np.arange(len(THETAS)) * (2 * R + 1) + R  # where rho = 0 is in each row of the flattened accumulator
    sinusoids = np.column_stack([COSINES, SINES, starts])
    P, step = homogeneous(points).T.copy(), max(BLOCK // (len(points) + 1), 1)
    for t in range(0, len(THETAS), step):
        np.add.at(accumulator.ravel(), _cells(sinusoids[t : t + step], P), np.int32(1))

    remaining, free = accumulator.ravel().copy(), np.ones(len(points), dtype=bool)
    peaks: list[tuple[int, int]] = []
    while len(peaks) < count and np.count_nonzero(free) > 1:
        t, r = divmod(int(remaining.argmax()), 2 * R + 1)
        peaks.append((t, r))
        nearby = np.flatnonzero(free & (distances(points, r - R, THETAS[t]) <= band + STRAY * R))
        claimed = nearby[on_line(points[nearby], r - R, THETAS[t], band)]
        np.subtract.at(remaining, _cells(sinusoids, P[:, claimed]), np.int32(1))
        free[claimed] = False
    return as_lines(peaks, accumulator)


def _cells(sinusoids: Floats, P: Floats) -> Indices:
    """Where in the flattened accumulator each pixel votes, at each of these angles."""
    return np.rint(sinusoids @ P).astype(np.intp).ravel()
