"""The Hough transform, against geometry and lines that were drawn."""

from typing import Any

import numpy as np

from minicomm.exercises.checks import expect, require


def check_vote(module: Any) -> None:
    for x, y in (3, 4), (5, 0):
        accumulator = np.asarray(module.vote(np.tile([1.0 * x, y], (300, 1)), 6))
        given = f"the point [{x}, {y}] 300 times, and R = 6"
        expect(given, (180, 13), accumulator.shape, "a row for each of the THETAS, a column for each rho from -R to R")
        expect(f"{given}; each row's sum", np.full(180, 300), accumulator.sum(axis=1), "each point adds 1 to each row")
        rho = np.real((x + 1j * y) * np.exp(-1j * np.radians(np.arange(180))))  # the point, turned back by theta
        slips = {"rho is cut off, not rounded": rho.astype(int), "rho is rounded down": np.floor(rho)}
        cause = "x goes with the cosine, and the column is R + rho"
        expect(f"{given}; the rho of each row's vote", rho, accumulator.argmax(axis=1) - 6, cause, 0.5001, slips)


def check_distances(module: Any) -> None:
    for rho, distances in (5, [0, 5, 0, 5]), (-5, [10, 5, 10, 15]):
        got = module.distances(np.array([[3, 4], [0, 0], [7, 1], [6, 8]]), rho, np.arctan2(4, 3))
        given = f"[3, 4], [0, 0], [7, 1], [6, 8] and the line 0.6 x + 0.8 y = {rho}"
        expect(given, distances, got, "theta is in radians; rho has a sign, and a distance has none")


def check_hough_lines(module: Any) -> None:
    y, x = np.mgrid[:60, :90]
    drawn = {  # rho, degrees and votes, the most first
        "row 20 and column 70": ([(20, 90, 90), (70, 0, 60)], (y == 20) | (x == 70)),
        "the line y = x - 10": ([(-7, 135, 60)], y == x - 10),
        "row 50, and 22 pixels of column 5": ([(50, 90, 90), (5, 0, 22)], (y == 50) | ((x == 5) & (y < 22))),
        "rows 30 and 35, from x = 10 and 20": (
            [(30, 90, 80), (35, 90, 70)],
            ((y == 30) & (x > 9)) | ((y == 35) & (x > 19)),
        ),
    }
    for name, (lines, mask) in drawn.items():
        rho, theta, votes, accumulator = module.hough_lines(mask, len(lines))[:4]
        given, got = f"a mask of 60 by 90 with {name}", np.column_stack([rho, np.degrees(theta), votes])
        require(0 <= np.min(theta) <= np.max(theta) < np.pi, given, "theta in [0, pi)", theta, "it is in radians")
        cause = "a side peak repeats a line, or x and y are swapped, or the order is not by votes"
        expect(f"{given}; rho, degrees and votes", lines, got, cause, 2.01)
        expect(f"{given}; the accumulator's highest cell", got[0, 2], np.max(accumulator), "votes were lost", 0)
    rho = module.hough_lines((y == 20) | (x == 70), 1)[0]
    require(len(rho) == 1, "two lines, and count = 1", "one line", rho, "count is not kept")
