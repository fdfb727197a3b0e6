"""The Hough transform, against geometry and lines that were drawn."""

from typing import Any

import numpy as np

from minicomm.exercises.expect import expect, require, show


def check_vote(module: Any) -> None:
    for x, y in (3, 4), (5, 0):
        accumulator = np.asarray(module.vote(np.array([[x, y], [x, y]]), 6))
        given = f"the point [{x}, {y}] twice, and R = 6"
        expect(given, (180, 13), accumulator.shape, "a row for each of the THETAS, a column for each rho from -R to R")
        expect(f"{given}; each row's sum", np.full(180, 2), accumulator.sum(axis=1), "a point adds 1 to every row")
        rho = np.real((x + 1j * y) * np.exp(-1j * np.radians(np.arange(180))))  # the point, turned back by theta
        slips = {"rho is cut off, not rounded": rho.astype(int), "rho is rounded down": np.floor(rho)}
        cause = "x goes with the cosine, and the column is R + rho"
        expect(f"{given}; the rho of each row's vote", rho, accumulator.argmax(axis=1) - 6, cause, 0.5001, slips)


def check_distances(module: Any) -> None:
    got = module.distances(np.array([[3, 4], [0, 0], [7, 1], [6, 8]]), 5, np.arctan2(4, 3))
    expect("[3, 4], [0, 0], [7, 1], [6, 8] and the line 0.6 x + 0.8 y = 5", [0, 5, 0, 5], got, "a distance has no sign")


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
        found, given = module.hough_lines(mask, len(lines)), f"a mask of 60 by 90 with {name}"
        rho, theta = np.asarray(found.rho, dtype=float), np.degrees(found.theta)
        got = np.column_stack([rho, theta, found.votes])
        require(((theta >= 0) & (theta < 180)).all(), given, "theta in [0, pi)", np.asarray(found.theta), "radians?")
        cause = "a side peak repeats a line, or x and y are swapped, or the order is not by votes"
        expect(f"{given}; rho, degrees and votes", lines, got, cause, 2.01)
        expect(f"{given}; the accumulator's highest cell", got[0, 2], np.max(found.accumulator), "votes were lost", 0)
    one = module.hough_lines((y == 20) | (x == 70), 1)
    require(len(one.rho) == 1, "two lines, and count = 1", "one line", show(np.asarray(one.rho)), "count is not kept")
