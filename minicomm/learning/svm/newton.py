"""The tuned twin of textbook/svm.py: Newton's method on the rows inside the margin (Keerthi and DeCoste 2005).

Newton's method needs a smooth loss, so the corner of the hinge is rounded: it is c slack^2 until its slope reaches C.

    slack_i  = 1 - y_i w.x_i,          alpha_i = clip(2 c_i slack_i, 0, C)
    P(w)     = 1/2 |w|^2 + sum_i (alpha_i slack_i - alpha_i^2 / (4 c_i))
    gradient = w - A' (alpha y)
    Hessian  = I + A' diag(2 c, or 0 where alpha = C) A

A holds the active rows, those with slack above 0. They are few once w is nearly right, which makes steps cheap.

The rounding changes no result. A feature that only one row has rounds that row's hinge in just this way, so such
features, which in text are most, never reach the solver. For the other rows, the method of multipliers takes the
rounding back: solve, widen each row's margin by what its alpha asks for, and solve again (Hestenes 1969).

Shapes: X (n, d), dense or sparse; y, c, slack and alpha (n,); w (d,); A (active, d).

>>> w, b, alpha = train_svm(np.array([[-3.0], [-1.0], [1.0], [3.0]]), np.array([-1, -1, 1, 1]), C=10)
>>> w.round(3).tolist(), (alpha > 0).tolist()
([1.0], [False, True, True, False])
"""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import scipy
from numpy.typing import ArrayLike
from scipy import sparse

from minicomm.arrays import Floats, Matrix
from minicomm.textbook.svm import SVM

TrainSVM: TypeAlias = Callable[..., Any]  # any function with the textbook's arguments and record

MAX_NEWTON_STEPS = 200  # five to forty are usual
MAX_CG_STEPS = 200
CG_TOLERANCE = 0.25  # residual over gradient: a rough Newton step is enough, since the active rows then change
ROUGH_TOLERANCE = 0.5  # for fits that only give the next its start
ROUGH_ROWS = 2000  # the fewest that such a fit is worth making on


class Quadratic(NamedTuple):
    """P round one w. It is exactly this quadratic for as long as no alpha reaches or leaves 0 or C."""

    objective: float
    gradient: Floats  # (d,)
    A: Matrix  # the Hessian is I + A' diag(curvature) A
    curvature: Floats  # (active,)


def train_svm(
    X: Matrix, y: ArrayLike, C: float, tolerance: float = 1e-5, epochs: int = 200, start: Floats | None = None
) -> SVM:
    """Fit X (n, d) to labels y in {-1, 1}, until the duality gap is under `tolerance` times the primal.

    `epochs` limits the rounds of the method of multipliers; ten to thirty are usual.
    y may also be (k, n), for k SVMs of the same rows; w, b and alpha then have k rows too. `start` holds rows of
    earlier weights, each with its bias last. It saves Newton steps, and leaves the optimum unchanged.
    """
    X, Y = checked_features(X), np.atleast_2d(y)
    if Y.shape[1:] != X.shape[:1] or not np.isin(Y, (-1, 1)).all() or not 0 < C < np.inf:
        raise ValueError(f"expected a label of -1 or 1 for each of {X.shape[0]} rows, and a finite C above 0")
    if start is None and Y.shape[1] >= 4 * ROUGH_ROWS:  # from w = 0 every row is active; this clears most out cheaply
        start = np.column_stack(train_svm(X[::4], Y[:, ::4], C, ROUGH_TOLERANCE)[:2])
    X = sparse.hstack([sparse.csr_array(X), sparse.csr_array(np.ones((Y.shape[1], 1)))], format="csr")
    shared = np.bincount(X.indices, minlength=X.shape[1]) > 1
    common, own = X[:, shared], X[:, ~shared]
    common = common.toarray() if 2 * common.nnz > np.prod(common.shape) else common
    W, alpha, rounding = np.zeros((len(Y), X.shape[1])), np.zeros(Y.shape), (own**2).sum(axis=1)
    for k, signs in enumerate(Y.astype(float)):
        w = W[k, shared] if start is None else start[k, shared]
        W[k, shared], alpha[k] = _method_of_multipliers(common, signs, C, rounding, w, tolerance, epochs)
        W[k, ~shared] = own.T @ (alpha[k] * signs)
    rows: Any = slice(None) if np.ndim(y) == 2 else 0
    return SVM(W[rows, :-1], W[rows, -1], alpha[rows])


def _method_of_multipliers(
    X: Matrix, y: Floats, C: float, rounding: Floats, w: Floats, tolerance: float, epochs: int
) -> tuple[Floats, Floats]:
    """w and alpha. `rounding` is the squared length of each row's own features, which X lacks."""
    alpha = np.zeros(len(y))
    for round_ in range(epochs):
        added = np.maximum(0, 1 / (C * (1 + round_) ** 2) - rounding)
        c, margins = 1 / (2 * (rounding + added)), 1 + added * alpha
        w, gap, objective = minimise_hinge(X, y, c, C, margins, w, tolerance**2 if added.any() else tolerance)
        slack = 1 - y * (X @ w)
        alpha = np.clip(2 * c * (slack + margins - 1), 0, C)
        slack -= rounding * alpha
        if gap + C * slack.clip(0).sum() - alpha @ slack <= tolerance * objective:
            break
    else:
        warnings.warn("the duality gap is still open: scale the features, or lower C", stacklevel=3)
    return w, alpha


def minimise_hinge(
    X: Matrix, y: Floats, c: Floats, C: float, margins: Floats, w: Floats, tolerance: float
) -> tuple[Floats, float, float]:
    """Descend from `w` until the duality gap is under `tolerance` times P. Returns the weights, the gap and P."""
    slack = margins - y * (X @ w)
    for steps in range(MAX_NEWTON_STEPS + 1):
        objective, gradient, A, curvature = local_quadratic(X, y, c, w, slack, C)
        gap = gradient @ gradient / 2  # alpha is a feasible dual point, and P(w) - D(alpha) comes to this
        if gap <= tolerance * objective or steps == MAX_NEWTON_STEPS:
            break
        direction = _newton_direction(A, curvature, gradient)
        fall = y * (X @ direction)
        step = _line_search(gradient, direction, slack, fall, c, C)
        w, slack = w + step * direction, slack - step * fall
    return w, float(gap), objective


def local_quadratic(X: Matrix, y: Floats, c: Floats, w: Floats, slack: Floats, C: float = np.inf) -> Quadratic:
    """P and its derivatives at `w`, whose rows have the slacks `slack`."""
    active = np.flatnonzero(slack > 0)
    A, c, slack = X[active], c[active], slack[active]
    alpha = np.minimum(2 * c * slack, C)
    objective = w @ w / 2 + alpha @ (slack - alpha / (4 * c))
    gradient = w - A.T @ (alpha * y[active])
    return Quadratic(float(objective), gradient, A, 2 * c * (alpha < C))


def _newton_direction(A: Matrix, curvature: Floats, gradient: Floats) -> Floats:
    """Minus the gradient, divided by the Hessian: roughly, by conjugate gradients, which never form that matrix."""
    direction, used = -gradient, np.arange(len(gradient))
    if not isinstance(A, np.ndarray):  # the Hessian is the identity for a feature of no active row, so leave it out
        used, renumbered = np.flatnonzero(np.bincount(A.indices) > 0), np.zeros(len(gradient), A.indices.dtype)
        renumbered[used] = np.arange(len(used))
        A = sparse.csr_array((A.data, renumbered.take(A.indices), A.indptr), shape=(A.shape[0], len(used)))
    At, shape = A.T, (len(used), len(used))
    hessian = scipy.sparse.linalg.LinearOperator(shape, lambda p: p + At @ (curvature * (A @ p)), dtype=float)
    direction[used], _ = scipy.sparse.linalg.cg(hessian, direction[used], rtol=CG_TOLERANCE, maxiter=MAX_CG_STEPS)
    return direction


def _line_search(gradient: Floats, direction: Floats, slack: Floats, fall: Floats, c: Floats, C: float) -> float:
    """The step s in [0, 2] that minimises P(w + s direction), where each row's slack becomes slack - s fall."""
    near = np.flatnonzero((slack > 0) | (slack > 2 * fall))  # the rows that are active somewhere on the way
    slack, fall, c = slack[near], fall[near], c[near]
    alpha, first_slope, length = np.clip(2 * c * slack, 0, C), gradient @ direction, direction @ direction

    def slope(s: float) -> float:
        return float(first_slope + s * length - (np.clip(2 * c * (slack - s * fall), 0, C) - alpha) @ fall)

    return scipy.optimize.brentq(slope, 0, 2, rtol=0.01) if slope(2) > 0 else 2


def checked_features(X: Matrix) -> Matrix:
    """X as a dense array, or as sparse rows that hold each feature once."""
    is_sparse: bool = sparse.issparse(X)
    X = sparse.csr_array(X, dtype=float) if is_sparse else np.asarray(X, dtype=float)
    if is_sparse and not X.has_canonical_format:
        X = X.tocoo().tocsr()
    if X.ndim != 2 or not np.isfinite(X.data if is_sparse else X).all():
        raise ValueError(f"expected finite features of shape (rows, features), but got NaN, infinity or {X.shape}")
    return X
