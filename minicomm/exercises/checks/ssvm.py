"""The structured SVM, on three classes: few enough to hand every constraint to SciPy's solver."""

from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import minimize

from minicomm.exercises.checks import expect, require, show, takes

INPUTS = np.array([[1.0, 0.2], [0.8, -0.5], [-0.6, 0.9], [0.1, 1.0], [-1.0, -0.7], [0.5, 0.4]])
OUTPUTS = [0, 0, 1, 1, 2, 2]
COSTS = np.array([[0.0, 1.0, 2.0], [0.5, 0.0, 1.0], [3.0, 1.5, 0.0]])  # [true class, class given]
GIVEN = f"x = {show(INPUTS)} of the classes {OUTPUTS}, phi = x in its class's place, and the losses {show(COSTS)}"


def phi(x: np.ndarray, y: int) -> np.ndarray:
    return np.kron(np.eye(3)[y], x)


def loss(y_true: int, y: int) -> float:
    return float(COSTS[y_true, y])


def most_violated(w: np.ndarray, x: np.ndarray, y_true: int) -> int:
    return int((COSTS[y_true] + np.reshape(w, (3, 2)) @ x).argmax())


def violations(w: np.ndarray) -> np.ndarray:
    scores = INPUTS @ np.reshape(w, (3, 2)).T
    return np.asarray(COSTS[OUTPUTS] + scores - scores[np.arange(6), OUTPUTS, None])


def check_cutting_plane(module: Any) -> None:
    w = np.array([0.5, -1.0, 0.3, 0.8, -0.4, 0.1])
    g, b = module.cutting_plane(w, list(INPUTS), OUTPUTS, phi, loss, most_violated)
    slack = violations(w).max(axis=1).mean()
    slope = np.array([violations(w + 1e-6 * e).max(axis=1).mean() - slack for e in np.eye(6)]) / 1e-6
    expect(f"{GIVEN}, w = {show(w)}; g", -slope, g, "g is a mean of phi(x, y_true) - phi(x, y)", 1e-5)
    expect(f"{GIVEN}, w = {show(w)}; b", slack - w @ slope, b, "b is a mean of loss(y_true, y), in that order", 1e-5)


def check_solve_dual(module: Any) -> None:
    G, b = np.array([[0.0, 0.0], [2.0, 1.0], [-1.0, 2.0], [1.0, 1.0]]), np.array([0.0, 2.0, 1.5, 0.3])
    for C in 0.2, 0.5, 3.0:
        alpha = np.asarray(module.solve_dual(G, b, np.array([0, 0, 0, C]), 1e-9))
        given, heights = f"G = {show(G)}, b = {show(b)}, alpha = [0, 0, 0, {C}]", b - G @ (alpha @ G)
        feasible = alpha.min() >= 0 and np.isclose(alpha.sum(), C)
        require(feasible, given, "alpha >= 0, with the same sum", alpha, "a step")
        level = (heights[alpha > 1e-6] > heights.max() - 1e-4).all()
        require(level, given, "weight only on the highest planes", f"{show(alpha)} at {show(heights)}", "a step")
    got = module.solve_dual(np.array([[1.0, 1.0], [0.0, 3.0]]), np.array([0.0, 7.0]), np.array([2.0, 0.0]), 5.0)
    given = "G = [[1, 1], [0, 3]], b = [0, 7], alpha = [2, 0], and an accuracy of 5, which one step reaches"
    expect(given, [1, 1], got, "the best step is slope / curvature, and the curvature is |g_up - g_down|^2")


def check_train_ssvm(module: Any) -> None:
    train = partial(module.train_ssvm, list(INPUTS), OUTPUTS, phi, loss, most_violated)
    for C in 0.5, 20:
        slack_covers = {"type": "ineq", "fun": lambda v: (v[6:, None] - violations(v[:6])).ravel()}
        arguments: dict[str, Any] = {"constraints": slack_covers, "tol": 1e-11}
        best = minimize(_primal, np.zeros(12), args=(C,), **arguments)
        (w, objective, converged), given = train(C, 1e-6)[:3], f"{GIVEN}, C = {C}, tolerance = 1e-6"
        expect(f"{given}; w", best.x[:6], w, "it stops too soon, or C is not the sum of the alphas", 0.02)
        primal = np.dot(w, w) / 2 + C * violations(w).max(axis=1).mean()
        expect(f"{given}; the objective", primal, objective, "it is w . w / 2 + C mean(slack)", 1e-3 * primal)
        expect(f"{given}; the objective", best.fun, primal, "it stops too soon: see the dual", 1e-4 * primal)
        require(converged, given, "converged = True", converged, "the gap is primal - dual")
    if takes(module.train_ssvm, "iterations"):
        given, cause = f"{GIVEN}, C = 20, and 2 iterations", "say so when the iterations run out"
        require(not train(20, 1e-6, iterations=2)[2], given, "converged = False", True, cause)
        given, cause = f"{GIVEN}, C = 0.001, tolerance = 0.01", "the tolerance is a share of the objective"
        require(np.any(train(0.001, 0.01)[0]), given, "a step", "w = 0", cause)


def _primal(v: np.ndarray, C: float) -> float:
    """The objective of six weights followed by the slacks."""
    return float(v[:6] @ v[:6] / 2 + C * v[6:].mean())
