"""The DLT, against homographies that are known."""

from typing import Any

import numpy as np

from minicomm.exercises.checks import expect, require, show

H = np.array([[2.0, 0.5, 3.0], [-1.0, 1.5, 2.0], [0.1, 0.2, 1.0]])
POINTS = np.array([[1.0, 0.0], [4.0, 1.0], [3.0, 5.0], [0.0, 2.0], [2.0, 3.0]])


def project(H: np.ndarray, points: np.ndarray) -> np.ndarray:
    return np.array([(H[:2] @ [x, y, 1]) / (H[2] @ [x, y, 1]) for x, y in points])


def check_transform(module: Any) -> None:
    given = f"H = {show(H)} and the points {show(POINTS)}"
    expect(given, project(H, POINTS), module.transform(H, POINTS), "divide by the third coordinate")


def check_normalising_transform(module: Any) -> None:
    T, given = np.asarray(module.normalising_transform(POINTS)), f"the points {show(POINTS)}"
    expect(f"{given}; T without its shift", np.diag([T[0, 0], T[0, 0], 1])[:, :2], T[:, :2], "one scale for x and y")
    moved = project(T, POINTS)
    expect(f"{given}; their new centroid", [0, 0], moved.mean(axis=0), "the shift must be scaled by s too")
    radius = np.hypot(*moved.T).mean()  # the root mean square is a little more, and serves as well
    expect(f"{given}; their new mean distance from 0", np.sqrt(2), radius, "s is wrong", 0.1)


def check_dlt(module: Any) -> None:
    for points, cause in (
        (POINTS, "a sign or a place in A's rows; or h is not the last row of Vt"),
        (POINTS[:4], "four pairs give eight rows, so with full_matrices=False the ninth vector is missing"),
        (POINTS[[0, 0, 0, 1, 2, 3]], "every pair gives two rows of A, not only the first four"),
    ):
        found = np.asarray(module.dlt(points, project(H, points)))
        expect(f"the points {show(points)} and their images; H / H[2, 2]", H, found / found[2, 2], cause)


def check_fit_homography(module: Any) -> None:
    slips = {"it maps the target to the source": np.linalg.inv(H) / np.linalg.inv(H)[2, 2]}
    for points in POINTS, POINTS[:4]:
        found, given = np.asarray(module.fit_homography(points, project(H, points))), f"the points {show(points)}"
        cause = "H = inv(T_target) @ H_normalised @ T_source"
        expect(f"{given} and their images; H / H[2, 2]", H, found / found[2, 2], cause, slips=slips)
    rng = np.random.default_rng(0)
    source = rng.uniform(0, 10, (30, 2))
    target = 100 * project(H, source) + 1e5
    found = np.asarray(module.fit_homography(100 * source + 1e5, target + rng.normal(0, 1, target.shape)))
    error = np.abs(project(found, 100 * source + 1e5) - target).max()
    given = "30 pairs near [100000, 100000], with noise of 1 pixel"
    require(error < 3, given, "errors under 3 pixels", error, "the points are not normalised")
