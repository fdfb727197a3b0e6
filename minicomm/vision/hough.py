"""The Hough transform of `textbook/hough.py`, with all the votes cast at once, and fewer of them.

A pixel whose own direction is known need vote only for lines that run nearly that way (O'Gorman and Clowes 1976).
Without `normals`, the votes and the lines are exactly the textbook's.

    N  pixels      A  angles at which each votes      cells  (N, A)  its votes, as places in the flattened accumulator

>>> mask = np.zeros((100, 200), dtype=bool)
>>> mask[20, 10:190] = mask[40:90, 150] = True
>>> lines = hough_lines(mask, 5)
>>> np.degrees(lines.theta).tolist(), lines.rho.tolist()
([90.0, 0.0], [20, 150])
"""

import numpy as np
from numpy.typing import ArrayLike

from minicomm.arrays import Floats, Indices
from minicomm.textbook.hough import COSINES, SINES, THETAS, Lines, as_lines, distances, on_line, true_pixels

SPREAD = 8  # degrees on each side of a pixel's own normal, which is out by that much at a stair step
BLOCK = 30_000  # votes that are cast at once: they stay in the processor's cache
STRAY = 0.02  # of R, the farthest that a line strays from its cell's: about one degree's worth


def hough_lines(mask: ArrayLike, count: int, band: float = 2.0, normals: Floats | None = None) -> Lines:
    """The `count` strongest distinct lines among the true pixels of `mask`, or fewer if its pixels run out.

    `normals` (N,) is the theta of the line through each true pixel, row by row, as `line_pixels` estimates it.
    """
    points, R = true_pixels(mask)
    own, rows = None, np.arange(180)[None]  # every pixel votes at every angle
    if normals is not None:
        own = np.rint(np.degrees(normals)).astype(np.intp) % 180
        rows = (np.arange(180)[:, None] + np.arange(-SPREAD, SPREAD + 1)) % 180
    table = np.array([COSINES[rows], SINES[rows], rows * (2 * R + 1) + R])  # for each own angle: (3, 180, A)
    xs, ys = points.T

    def vote(pixels: Indices, weight: int) -> None:
        for first in range(0, len(pixels), BLOCK // rows.shape[1]):
            block = pixels[first : first + BLOCK // rows.shape[1]]
            cosines, sines, starts = table if own is None else table.take(own[block], axis=1)
            cells = np.rint(xs[block, None] * cosines + ys[block, None] * sines + starts).astype(np.intp)
            np.add.at(remaining.ravel(), cells.ravel(), np.int32(weight))

    remaining, free = np.zeros((180, 2 * R + 1), np.int32), np.ones(len(points), dtype=bool)
    vote(np.arange(len(points)), 1)
    accumulator = remaining.copy()
    tops = accumulator.max(axis=1)  # votes are only taken back, so no cell of a row will pass its last known top
    peaks: list[tuple[int, int]] = []
    while len(peaks) < count and np.count_nonzero(free) > 1:
        t = int(tops.argmax())
        r = int(remaining[t].argmax())
        if remaining[t, r] < tops[t]:
            tops[t] = remaining[t, r]
            continue
        peaks.append((t, r))
        nearby = np.flatnonzero(free & (distances(points, r - R, THETAS[t]) <= band + STRAY * R))
        claimed = nearby[on_line(points.T.take(nearby, axis=1).T, r - R, THETAS[t], band)]
        vote(claimed, -1)
        free[claimed] = False
    return as_lines(peaks, accumulator)
