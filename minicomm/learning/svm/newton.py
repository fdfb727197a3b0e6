"""The solver of the linear SVM: Newton's method on the rows inside the margin (Keerthi and DeCoste 2005).

    P(w)     = 1/2 |w|^2 + sum_i c_i max(0, slack_i)^2,    slack_i = 1 - t_i w.x_i
    gradient = w - A' (alpha t),                           alpha_i = 2 c_i slack_i
    Hessian  = I + A' diag(2 c) A

where A holds the active rows, those with slack above 0. They are few once w is nearly right, which makes steps cheap.

Shapes: X (n, d), dense or CSR; t (n,), +1 or -1; c (n,); w (d,); A (active, d).

>>> w, gap, objective = minimise_hinge(np.array([[1.0], [-1.0]]), np.array([1.0, -1.0]), np.ones(2), np.zeros(1), 1e-9)
>>> w.round(6).tolist(), round(objective, 6)  # the minimum of w^2 / 2 + 2 (1 - w)^2
([0.8], 0.4)
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from minicomm.learning.arrays import Floats, Matrix

MAX_NEWTON_STEPS = 200  # five to forty are usual
MAX_CG_STEPS = 200
CG_TOLERANCE = 0.25  # residual over gradient: a rough Newton step is enough, since the active rows then change
DAMPING = 5e-4  # the preconditioner is 1 + this times a column's sum of squares: it tames only the commonest features


class Quadratic(NamedTuple):
    """P round one w. It is exactly this quadratic for as long as the same rows stay active."""

    objective: float
    gradient: Floats  # (d,)
    A: Matrix  # the Hessian is I + A' diag(curvature) A
    curvature: Floats  # (active,)


def minimise_hinge(X: Matrix, t: Floats, c: Floats, w: Floats, tolerance: float) -> tuple[Floats, float, float]:
    """Descend from `w` until the duality gap is under `tolerance` times P. Returns the weights, the gap and P."""
    slack = 1 - t * (X @ w)
    for steps in range(MAX_NEWTON_STEPS + 1):
        objective, gradient, A, curvature = local_quadratic(X, t, c, w, slack)
        gap = gradient @ gradient / 2  # alpha is a feasible dual point, and P(w) - D(alpha) comes to this
        if gap <= tolerance * objective or steps == MAX_NEWTON_STEPS:
            break
        direction = _newton_direction(A, curvature, gradient)
        fall = t * (X @ direction)
        step = _line_search(w, direction, slack, fall, c)
        w, slack = w + step * direction, slack - step * fall
    return w, float(gap), objective


def local_quadratic(X: Matrix, t: Floats, c: Floats, w: Floats, slack: Floats) -> Quadratic:
    """P and its derivatives at `w`, whose rows have the slacks `slack`."""
    active = np.flatnonzero(slack > 0)
    A, curvature = X[active], 2 * c[active]
    alpha = curvature * slack[active]
    objective = (w @ w + alpha @ slack[active]) / 2
    gradient = w - A.T @ (alpha * t[active])
    return Quadratic(float(objective), gradient, A, curvature)


def _newton_direction(A: Matrix, curvature: Floats, gradient: Floats) -> Floats:
    """Minus the gradient, divided by the Hessian."""
    if not is_sparse(A):
        return _conjugate_gradients(A, curvature, np.sum(A**2, axis=0), -gradient)
    # The Hessian is the identity for every feature that no active row has, so solve only for the others.
    squares = sparse.csr_array((A.data**2, A.indices, A.indptr), shape=A.shape).T @ np.ones(A.shape[0])
    used = np.flatnonzero(squares > 0)
    renumbered = np.zeros(len(gradient), A.indices.dtype)
    renumbered[used] = np.arange(len(used))
    narrow = sparse.csr_array((A.data, renumbered.take(A.indices), A.indptr), shape=(A.shape[0], len(used)))
    direction = -gradient
    direction[used] = _conjugate_gradients(narrow, curvature, squares[used], direction[used])
    return direction


def _conjugate_gradients(A: Matrix, curvature: Floats, squares: Floats, b: Floats) -> Floats:
    """Roughly solve (I + A' diag(curvature) A) x = b without forming the matrix. `squares` are A's, by column."""
    At, scale = A.T, 1 / (1 + DAMPING * squares)
    x, residual, p = np.zeros_like(b), b.copy(), scale * b
    size, enough = residual @ p, CG_TOLERANCE**2 * (b @ b)
    for _ in range(MAX_CG_STEPS):
        if residual @ residual <= enough:
            break
        Hp = p + At @ (curvature * (A @ p))
        step = size / (p @ Hp)
        x += step * p
        residual -= step * Hp
        scaled = scale * residual
        size, previous = residual @ scaled, size
        p = scaled + size / previous * p
    return x


def _line_search(w: Floats, direction: Floats, slack: Floats, fall: Floats, c: Floats) -> float:
    """The step s that minimises P(w + s direction), where each row's slack becomes slack - s fall.

    P is quadratic in s while the same rows stay active, so jump to that quadratic's minimum until they do.
    """
    step, along, length = 1.0, w @ direction, direction @ direction
    for _ in range(20):
        active = np.flatnonzero(slack > step * fall)
        pull = 2 * c[active] * fall[active]
        step, previous = float((pull @ slack[active] - along) / (pull @ fall[active] + length)), step
        if abs(step - previous) <= 0.01 * step:
            break
    return step


def is_sparse(X: Matrix) -> bool:
    """Whether X is one of SciPy's sparse types."""
    return sparse.issparse(X)
