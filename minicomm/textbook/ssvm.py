"""The structured SVM, trained by cutting planes (Joachims, Finley and Yu 2009, Algorithm 3).

An output y may be a whole sequence, scored by w . phi(x, y). With margin rescaling, the true output must beat every
other by that one's loss, and the slack is how far it falls short:

    minimise  w . w / 2 + C mean_i slack_i,      slack_i = max_y  loss(y_i, y) - w . (phi(x_i, y_i) - phi(x_i, y))

That is Eq. 1 of Yan et al. (2016), but for a mean in place of their sum, so that C does not depend on the data's size.
There are too many y to list. But any one y for each example gives a plane, b - w . g, that lies under the mean slack,
and the most violated ones give the plane that touches it at w. So keep a working set of planes, and repeat: minimise
with those alone, then add the plane at the new w. The small problem is solved in its dual:

    maximise  b . alpha - w . w / 2        with  w = sum_j alpha_j g_j,  alpha >= 0,  sum(alpha) = C

>>> def most_violated(w, x, y_true):
...     return max([-1, 1], key=lambda y: (y != y_true) + w[0] * x * y / 2)
>>> fit = train_ssvm([1, -1], [1, -1], lambda x, y: np.array([x * y / 2]), np.not_equal, most_violated, 10, 1e-6)
>>> fit.w.round(3), round(fit.objective, 3), fit.converged
(array([1.]), 0.5, True)
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

FeatureMap = Callable[[Any, Any], np.ndarray]  # phi(x, y)
Loss = Callable[[Any, Any], float]  # loss(y_true, y), which is 0 for the truth
Decoder = Callable[[np.ndarray, Any, Any], Any]  # (w, x, y_true) -> the y with the highest loss + w . phi


class SSVM(NamedTuple):
    w: np.ndarray
    objective: float  # the primal, at w
    converged: bool
    bounds: Sequence[tuple[float, float]] = ()  # the primal and the dual at each iteration; the optimum is between them


def cutting_plane(
    w: np.ndarray, inputs: Sequence[Any], outputs: Sequence[Any], phi: FeatureMap, loss: Loss, most_violated: Decoder
) -> tuple[np.ndarray, float]:
    """g and b of the plane that touches the mean slack at w, so that there the mean slack is b - w . g."""
    differences, losses = [], []
    for x, y_true in zip(inputs, outputs):
        y = most_violated(w, x, y_true)
        differences.append(phi(x, y_true) - phi(x, y))
        losses.append(loss(y_true, y))
    return np.mean(differences, axis=0), float(np.mean(losses))


def solve_dual(G: np.ndarray, b: np.ndarray, alpha: np.ndarray, accuracy: float) -> np.ndarray:
    """Improve a feasible alpha for the planes G (m, d) and b (m,), until the dual is within `accuracy` of its maximum.

    Each step moves weight from the lowest plane that has some to the highest, which keeps the sum (Platt's SMO).
    """
    if alpha.dtype.kind != "f":
        raise ValueError("expected alpha as floats: an array of integers would cut each step off")
    alpha, gram = alpha.copy(), G @ G.T
    while True:
        heights = b - gram @ alpha  # of each plane at w; also the dual's gradient
        if alpha @ (heights.max() - heights) <= accuracy:  # the small problem's duality gap
            return alpha
        up, down = heights.argmax(), np.where(alpha > 0, heights, np.inf).argmin()
        slope = heights[up] - heights[down]
        curvature = gram[up, up] - 2 * gram[up, down] + gram[down, down]
        step = slope / curvature if slope < alpha[down] * curvature else alpha[down]
        alpha[up] += step
        alpha[down] -= step


def train_ssvm(
    inputs: Sequence[Any],
    outputs: Sequence[Any],
    phi: FeatureMap,
    loss: Loss,
    most_violated: Decoder,
    C: float,
    tolerance: float,
    iterations: int = 1000,
) -> SSVM:
    """Add planes until the duality gap is under `tolerance` times the objective."""
    w = np.zeros_like(phi(inputs[0], outputs[0]), dtype=float)
    G, b, alpha = np.array([w]), np.zeros(1), np.full(1, float(C))  # the first plane says that slack is at least 0
    bounds = []
    for _ in range(iterations):
        w = alpha @ G
        new_g, new_b = cutting_plane(w, inputs, outputs, phi, loss, most_violated)
        primal = w @ w / 2 + C * (new_b - w @ new_g)
        dual = b @ alpha - w @ w / 2
        bounds.append((primal, dual))
        if primal - dual <= tolerance * primal:
            return SSVM(w, float(primal), True, bounds)
        G, b = np.vstack([G, new_g]), np.append(b, new_b)
        alpha = solve_dual(G, b, np.append(alpha, 0), accuracy=(primal - dual) / 10)
    return SSVM(w, float(primal), False, bounds)
