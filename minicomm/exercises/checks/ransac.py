"""RANSAC, against inliers that are known."""

from typing import Any

import numpy as np

from minicomm.exercises.checks.homography import project
from minicomm.exercises.expect import expect, require

H = np.array([[1.2, 0.1, 30.0], [-0.2, 0.9, 10.0], [0.0005, 0.001, 1.0]])


def check_samples_needed(module: Any) -> None:
    for w, p in (0.5, 0.99), (0.3, 0.9):
        k = next(k for k in range(1, 999) if (1 - w * w * w * w) ** k <= 1 - p)
        expect(f"w = {w}, p = {p}; k rounded up", k, np.ceil(module.samples_needed(w, p)), "a sample has four pairs")
    expect("w = 1, p = 0.99", 1, module.samples_needed(1.0, 0.99), "log(0) needs a case of its own")


def check_find_inliers(module: Any) -> None:
    source = np.array([[0.0, 0.0], [50.0, 20.0], [10.0, 90.0], [70.0, 70.0]])
    target = project(H, source) + [[0, 0], [1.2, -1.2], [0, -2.1], [1.6, 1.6]]
    given = "targets that are out by [0, 0], [1.2, -1.2], [0, -2.1], [1.6, 1.6], and a threshold of 2"
    expect(given, [True, True, False, False], module.find_inliers(H, source, target, 2.0), "use the Euclidean distance")


def check_is_degenerate(module: Any) -> None:
    for points, truth in ([[1, 2], [9, 1], [2, 3], [4, 5]], True), ([[1, 1], [3, 1], [3, 4], [-1, 5]], False):
        expect(str(points), truth, module.is_degenerate(np.array(points, dtype=float)), "try every three of the four")


def check_ransac_homography(module: Any) -> None:
    for seed, outliers in enumerate((0, 15, 30, 30, 35)):
        rng = np.random.default_rng(seed)
        source, truth = rng.uniform(0, 400, (60, 2)), rng.permutation(60) >= outliers
        target = project(H, source) + rng.uniform(-0.5, 0.5, (60, 2))
        target[~truth] += rng.uniform(15, 150, (outliers, 2)) * rng.choice([-1, 1], (outliers, 2))
        found, inliers = module.ransac_homography(source, target, 3.0, rng)[:2]
        given = f"60 pairs with noise of half a pixel, {outliers} of them outliers, and a threshold of 3"
        require(np.asarray(inliers).dtype == bool, given, "booleans as inliers", np.asarray(inliers), "indices?")
        cause = "it stops too soon, keeps a sample that is not the best, or does not find the inliers of the refit"
        expect(f"{given}; the pairs called wrongly", 0, np.sum(inliers != truth), cause)
        error = np.abs(project(found, source) - project(H, source))[truth].mean()
        require(error < 0.2, given, "a mean error under 0.2", error, "H is not refitted to all the inliers")
