"""RANSAC, against inliers that are known, and by counting its samples."""

from contextlib import suppress
from itertools import count, permutations
from typing import Any

import numpy as np

from minicomm.exercises.checks import expect, require, takes
from minicomm.exercises.checks.homography import project
from minicomm.textbook.homography import fit_homography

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
    for points, truth, cause in (
        ([[1, 2], [2, 3], [4, 5], [9, 1]], True, "try every three of the four"),
        ([[1, 1], [3, 1], [3, 4], [-1, 5]], False, "an area has no sign"),
        ([[0, 0], [300, 0.001], [500, 0], [90, 400]], True, "a triangle is flat by FLAT times the squared extent"),
    ):
        for order in permutations(points):
            expect(str(list(order)), truth, module.is_degenerate(np.array(order, dtype=float)), cause)


def pairs(seed: int, outliers: int, degenerate: bool = False) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """60 sources and targets, and which of them are inliers."""
    rng = np.random.default_rng(seed)
    source, truth = rng.uniform(0, 400, (60, 2)), rng.permutation(60) >= outliers
    source[: 20 * degenerate, 1] = 200
    target = project(H, source) + rng.uniform(-0.5, 0.5, (60, 2))
    target[~truth] += rng.uniform(15, 150, (outliers, 2)) * rng.choice([-1, 1], (outliers, 2))
    target[np.flatnonzero(~truth)[: 12 * degenerate]] = [600, 0]
    return source, target, truth


def effort(ransac: Any, outliers: int, limit: int, cause: str, **options: float) -> int:
    """How often it draws random numbers or fits a sample. Past the limit, it is stopped."""
    given, steps = f"60 pairs, {outliers} of them outliers, and {options}", count(1)

    def step() -> None:
        require(next(steps) <= limit, given, "fewer samples", f"over {limit} draws and fits", cause)

    class Counting(np.random.Generator):
        def __getattribute__(self, name: str) -> Any:
            if name in ("choice", "integers", "permutation", "random", "shuffle"):
                step()
            return super().__getattribute__(name)

    def fit(source: np.ndarray, target: np.ndarray) -> np.ndarray:
        step()
        return fit_homography(source, target)

    neighbour = {"fit_homography": fit} if takes(ransac, "fit_homography") else {}
    with suppress(ValueError):  # it may refuse pairs that have no consensus
        ransac(*pairs(0, outliers)[:2], 3.0, Counting(np.random.PCG64(0)), **options, **neighbour)
    return next(steps)


def check_ransac_homography(module: Any) -> None:
    ransac = module.ransac_homography
    cases: list[tuple[int, bool, dict[str, float]]] = [(outliers, False, {}) for outliers in (0, 15, 30, 30, 35)]
    if takes(ransac, "p", "max_samples"):
        effort(ransac, 60, 100, "it does not stop at max_samples", max_samples=10)
        cause = "the number of samples must follow samples_needed(w, p), where w is the best share of inliers so far"
        effort(ransac, 0, 100, cause, p=0.999)
        less, more = (effort(ransac, 30, 3000, cause, p=p) for p in (0.99, 1 - 1e-6))
        require(more < 20 or more > 1.3 * less, "p = 0.99, then 0.999999", "more samples", "about as many", cause)
        cases.append((30, False, {"p": 1 - 1e-12, "max_samples": 200}))
    for seed, (outliers, degenerate, options) in enumerate([*cases, *[(20, True, {})] * 3]):
        (source, target, truth), rng = pairs(seed, outliers, degenerate), np.random.default_rng(seed)
        given = f"60 pairs with noise of half a pixel, {outliers} of them outliers, and a threshold of 3"
        given += f", {options}" * bool(options) + "; 20 sources are on a line, and 12 targets coincide" * degenerate
        try:
            found, inliers = ransac(source, target, 3.0, rng, **options)[:2]
        except ValueError as error:
            require(not degenerate, given, "H", error, "pass over a sample that is degenerate in either view")
            raise
        require(np.asarray(inliers).dtype == bool, given, "booleans as inliers", np.asarray(inliers), "indices?")
        cause = "it stops too soon, keeps a sample that is not the best, or does not find the inliers of the refit"
        expect(f"{given}; the pairs called wrongly", 0, np.sum(inliers != truth), cause)
        distance = np.abs(project(found, source) - project(H, source))[truth].mean()
        require(distance < 0.2, given, "a mean error under 0.2", distance, "H is not refitted to all the inliers")
        drew = not outliers or rng.random() != np.random.default_rng(seed).random()
        require(drew, given, "samples from rng", "rng unused", "with np.random, a run cannot be repeated")
