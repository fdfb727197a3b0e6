"""The SVM, against hand sums, a search along one alpha, and the conditions of Karush, Kuhn and Tucker."""

from typing import Any

import numpy as np
from scipy import sparse

from minicomm.exercises.checks import expect, require, show


def check_primal(module: Any) -> None:
    X, y, w = np.array([[2.0, 1.0], [0.0, 1.0], [1.0, 1.0]]), np.array([1, 1, -1]), np.array([2.0, 0.5])
    slips = {"a hinge loss is never below 0": 2.125 + 3 * 0.5, "w . w is halved": 4.25 + 3 * 4}
    given = f"w = {show(w)}, X = {show(X)}, y = {show(y)}, C = 3"
    expect(given, 2.125 + 3 * (0 + 0.5 + 3.5), module.primal(w, X, y, 3), "sum the hinge losses", slips=slips)
    try:
        got = module.primal(w, sparse.csr_array(X), y, 3)
    except (TypeError, ValueError):
        got = np.nan
    expect(f"{given}, with X as a sparse matrix", 14.125, got, "X @ w serves both kinds; np.dot and loops do not")


def check_dual(module: Any) -> None:
    got = module.dual(np.array([3.0, 1.0]), np.array([0.5, 7.0]))
    expect("w = [3, 1], alpha = [0.5, 7]", 2.5, got, "sum(alpha) - w . w / 2")


def check_best_alpha(module: Any) -> None:
    x, grid = np.array([2.0, 1.0]), np.linspace(0, 0.8, 8001)
    for w, y in ([0.1, 0.2], -1), ([0.3, 0.1], 1), ([2.0, 1.0], 1), ([2.0, 1.0], -1):
        duals = grid - ((w + np.outer(grid - 0.3, y * x)) ** 2).sum(axis=1) / 2
        got = module.best_alpha(0.3, np.array(w), x, y, 0.8)
        cause = "the step is slope / curvature, from the old alpha; then clip to [0, C]"
        expect(f"alpha_i = 0.3, w = {w}, x_i = [2, 1], y_i = {y}, C = 0.8", grid[duals.argmax()], got, cause, 2e-4)


def check_train_svm(module: Any) -> None:
    rng = np.random.default_rng(0)
    for n, C, kind in (6, 10, np.array), (20, 0.3, np.array), (30, 2.0, np.array), (12, 1, sparse.csr_array):
        y = np.resize([1, -1], n)
        X = (rng.normal(size=(n, 2)) + np.outer(y, [1.0, 0.5]) + [1.0, 2.0]).round(1)
        w, b, alpha = (np.asarray(part) for part in module.train_svm(kind(X), y, C)[:3])
        given = f"X = {show(X)}, y = {show(y)}, C = {C}"
        boxed = alpha.shape == (n,) and alpha.min() >= -1e-9 and alpha.max() <= C + 1e-9
        require(boxed, given, "an alpha in [0, C] for each point", alpha, "alpha is not clipped")
        require(alpha.dtype.kind == "f", given, "floats as alpha", alpha, "an array of integers cuts each step off")
        expect(f"{given}; w, from your alpha", (alpha * y) @ X, w, "w is not kept at sum(alpha y x)", 1e-4)
        expect(f"{given}; b, from your alpha", alpha @ y, b, "b is the weight of a feature that is always 1", 1e-4)
        margins = y * (X @ w + b)
        broken = ((margins > 1.02) & (alpha > 1e-3 * C)) | ((margins < 0.98) & (alpha < 0.999 * C))
        got = f"the margins {show(margins[broken])} with the alphas {show(alpha[broken])}"
        require(not broken.any(), given, "alpha = 0 outside the margin, and C inside", got, "it stops too soon")
