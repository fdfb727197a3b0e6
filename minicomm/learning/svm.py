"""A linear support vector machine: each class against the rest, with the squared hinge loss.

For one class, with t_i = +1 on its rows and -1 on the others, training minimises

    P(w) = 1/2 |w|^2 + sum_i c_i max(0, 1 - t_i w.x_i)^2

by Newton's method on the rows inside the margin (Keerthi and DeCoste 2005). The bias is the weight of a constant
feature, so it is regularised too, as in liblinear. Scores become probabilities through a softmax whose one scale is
fitted by likelihood (after Platt 1999).

Shapes: X (n, d), dense or sparse; y (n,); weights (d, k); bias (k,); scores and probabilities (n, k).

>>> svm = train_svm([[0, 1], [0, 2], [1, 0], [2, 0]], ["up", "up", "right", "right"])
>>> svm.predict([[3, 1], [1, 3]]).tolist(), svm.converged
(['right', 'up'], True)
"""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = Any  # (n, d): an array, nested lists, or any of SciPy's sparse types

TOLERANCE = 1e-3  # duality gap over objective: the objective is then proved within 0.1% of its minimum
MAX_NEWTON_STEPS = 200  # ten to thirty are usual
MAX_CG_STEPS = 200
CG_TOLERANCE = 0.1  # residual over gradient: a rough Newton step is enough, since the active rows then change
CALIBRATION_ROWS = 5000  # plenty to fit one number


@dataclass(frozen=True)
class LinearSVM:
    """A trained classifier. With two classes, the second column of `weights` is minus the first."""

    classes: NDArray[Any]
    weights: Floats
    bias: Floats
    gap: float  # duality gap over objective, summed over the classes
    converged: bool
    sharpness: float = 1.0  # probabilities = softmax(sharpness * scores)

    def scores(self, X: Matrix) -> Floats:
        """w.x + b for each row and class: above +1 inside the class's margin, below -1 outside it."""
        X = _checked(X)
        if X.shape[1] != len(self.weights):
            raise ValueError(f"expected {len(self.weights)} features a row, as in training, but got {X.shape[1]}")
        return np.asarray(X @ self.weights + self.bias)

    def predict(self, X: Matrix) -> NDArray[Any]:
        """The best class of each row."""
        return np.asarray(self.classes[self.scores(X).argmax(axis=1)])

    def probabilities(self, X: Matrix) -> Floats:
        """The probability of each class for each row."""
        return softmax(self.sharpness * self.scores(X))

    def calibrated(self, X: Matrix, y: ArrayLike) -> Self:
        """A copy whose probabilities fit these rows. Use held-out rows if features outnumber the training rows."""
        return replace(self, sharpness=fit_sharpness(self.scores(X), np.asarray(y)[:, None] == self.classes))

    def arrays(self, prefix: str = "") -> dict[str, NDArray[Any]]:
        """Every field as an array, for a model archive."""
        return {prefix + name: np.asarray(value) for name, value in vars(self).items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], prefix: str = "") -> Self:
        """The inverse of `arrays`."""
        weights, bias = (arrays[prefix + name].astype(float) for name in ("weights", "bias"))
        gap, converged, sharpness = (arrays[prefix + name].item() for name in ("gap", "converged", "sharpness"))
        return cls(arrays[prefix + "classes"], weights, bias, gap, converged, sharpness)


def train_svm(
    X: Matrix,
    y: ArrayLike,
    C: float = 1.0,
    class_weight: Literal["balanced"] | Mapping[Any, float] | None = None,
    start: LinearSVM | None = None,
) -> LinearSVM:
    """Fit the classes of `y`. A row's cost c_i is C times the weight of its class.

    "balanced" gives every class the same total weight. `start`, an earlier model over the same features, saves
    Newton steps and leaves the optimum unchanged.
    """
    X, y = _checked(X), np.asarray(y)
    if y.shape != X.shape[:1]:
        raise ValueError(f"expected one label for each of {X.shape[0]} rows, but got labels of shape {y.shape}")
    classes, index = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(f"expected at least two classes, but the labels hold only {classes.tolist()}")
    costs = C * _class_weights(classes, np.bincount(index), class_weight)[index]
    if not (np.isfinite(costs) & (costs > 0)).all():
        raise ValueError("expected C and the class weights to be finite and above 0")

    ones = np.ones((len(y), 1))
    X1 = sparse.hstack([X, sparse.csr_array(ones)], format="csr") if _is_sparse(X) else np.hstack([X, ones])
    W = _starting_weights(classes, X.shape[1], start)
    gaps, objectives = np.zeros((2, len(classes)))
    for k in range(1 if len(classes) == 2 else len(classes)):
        W[k], gaps[k], objectives[k] = _newton(X1, np.where(index == k, 1.0, -1.0), costs, W[k])
    if len(classes) == 2:
        W[1] = -W[0]

    converged = bool((gaps <= TOLERANCE * objectives).all())
    svm = LinearSVM(classes, W[:, :-1].T.copy(), W[:, -1].copy(), float(gaps.sum() / objectives.sum()), converged)
    if not converged:
        warnings.warn(f"the SVM stopped at a duality gap of {svm.gap:.2g}; scale the features or lower C", stacklevel=2)
    stride = 1 + len(y) // CALIBRATION_ROWS
    return svm.calibrated(X[::stride], y[::stride])


def _newton(X: Matrix, t: Floats, c: Floats, w: Floats) -> tuple[Floats, float, float]:
    """Minimise P from `w`. Returns the weights, their duality gap and P."""
    slack = 1 - t * (X @ w)
    for steps in range(MAX_NEWTON_STEPS + 1):
        active = np.flatnonzero(slack > 0)  # only rows inside the margin have a loss
        A, alpha = X[active], 2 * c[active] * slack[active]
        gradient = w - A.T @ (alpha * t[active])
        objective = (w @ w + alpha @ slack[active]) / 2
        gap = gradient @ gradient / 2  # alpha is a feasible dual point, and P(w) - D(alpha) comes to this
        if gap <= TOLERANCE * objective or steps == MAX_NEWTON_STEPS:
            break
        direction = _newton_direction(A, 2 * c[active], gradient)
        fall = t * (X @ direction)
        step = _line_search(w, direction, slack, fall, c)
        w, slack = w + step * direction, slack - step * fall
    return w, float(gap), float(objective)


def _newton_direction(A: Matrix, curvature: Floats, gradient: Floats) -> Floats:
    """Minus the gradient, divided by the Hessian. That is the identity for every feature that no active row has."""
    if not _is_sparse(A):
        return _conjugate_gradients(A, curvature, -gradient)
    present = np.zeros(len(gradient), bool)
    present[A.indices] = True
    used, renumbered = np.flatnonzero(present), np.empty(len(gradient), A.indices.dtype)
    renumbered[used] = np.arange(len(used))
    narrow = sparse.csr_array((A.data, renumbered.take(A.indices), A.indptr), shape=(A.shape[0], len(used)))
    direction = -gradient
    direction[used] = _conjugate_gradients(narrow, curvature, direction[used])
    return direction


def _conjugate_gradients(A: Matrix, curvature: Floats, b: Floats) -> Floats:
    """Roughly solve H x = b for the Hessian H = I + A' diag(curvature) A, which is never formed."""
    At = A.T
    x, residual, p = np.zeros_like(b), b.copy(), b.copy()
    size = residual @ residual
    enough = CG_TOLERANCE**2 * size
    for _ in range(MAX_CG_STEPS):
        Hp = p + At @ (curvature * (A @ p))
        step = size / (p @ Hp)
        x += step * p
        residual -= step * Hp
        size, previous = residual @ residual, size
        if size <= enough:
            break
        p = residual + size / previous * p
    return x


def _line_search(w: Floats, direction: Floats, slack: Floats, fall: Floats, c: Floats) -> float:
    """The step s that minimises P(w + s direction), where each row's slack becomes slack - s fall.

    P is quadratic in s while the same rows stay active, so jump to that quadratic's minimum until they do.
    """
    step, along, length = 1.0, w @ direction, direction @ direction
    for _ in range(20):
        active = np.flatnonzero(slack > step * fall)
        pull = 2 * c[active] * fall[active]
        step, previous = (pull @ slack[active] - along) / (pull @ fall[active] + length), step
        if abs(step - previous) <= 0.01 * step:
            break
    return step


def softmax(scores: Floats) -> Floats:
    """Each row's exponentials, scaled to sum to 1."""
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def fit_sharpness(scores: Floats, truth: NDArray[np.bool_]) -> float:
    """The scale a that makes softmax(a scores) likeliest, given `truth`, which marks each row's class.

    As in Platt's method the targets stop short of 0 and 1, which keeps a finite when no row is wrong.
    """
    n, k = scores.shape
    wanted = ((n * truth + 1) / (n + k) * scores).sum()
    low, high = 0.01, 100.0
    for _ in range(12):  # the likelihood peaks where the expected score, which rises with a, is the wanted one
        middle = (low * high) ** 0.5
        low, high = (middle, high) if (softmax(middle * scores) * scores).sum() < wanted else (low, middle)
    return float(middle)


def _is_sparse(X: Matrix) -> bool:
    return sparse.issparse(X)


def _checked(X: Matrix) -> Matrix:
    X = sparse.csr_array(X, dtype=float) if _is_sparse(X) else np.asarray(X, dtype=float)
    if X.ndim != 2:
        raise ValueError(f"expected features of shape (rows, features), but got shape {X.shape}")
    if not np.isfinite(X.data if _is_sparse(X) else X).all():
        raise ValueError("expected finite features, but some are NaN or infinite")
    return X


def _class_weights(classes: NDArray[Any], counts: NDArray[Any], wanted: str | Mapping[Any, float] | None) -> Floats:
    if wanted == "balanced":
        return np.asarray(counts.mean() / counts)
    if isinstance(wanted, str):
        raise ValueError(f"expected class_weight to be 'balanced', a mapping or None, but got {wanted!r}")
    return np.array([(wanted or {}).get(label, 1.0) for label in classes.tolist()])


def _starting_weights(classes: NDArray[Any], features: int, start: LinearSVM | None) -> Floats:
    """One row for each class, with the bias last."""
    W = np.zeros((len(classes), features + 1))
    if start is not None:
        if len(start.weights) != features:
            raise ValueError(f"expected a start with {features} features, but it has {len(start.weights)}")
        _, here, there = np.intersect1d(classes, start.classes, return_indices=True)
        W[here] = np.vstack([start.weights, start.bias]).T[there]
    return W
