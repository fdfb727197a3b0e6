"""A linear support vector machine: each class against the rest, with the squared hinge loss.

For one class, with t_i = +1 on its rows and -1 on the others, training minimises

    P(w) = 1/2 |w|^2 + sum_i c_i max(0, 1 - t_i w.x_i)^2

by Newton's method on the support vectors, the rows inside the margin (Keerthi and DeCoste 2005; see newton.py).
The bias is the weight of a constant feature, so it is regularised too, as in liblinear. Scores become
probabilities through a softmax whose temperature is fitted by likelihood (after Platt 1999).

Shapes: X (n, d), dense or sparse; y (n,); weights (d, k); bias (k,); scores and probabilities (n, k).

>>> svm = train_svm([[0, 1], [0, 2], [1, 0], [2, 0]], ["up", "up", "right", "right"])
>>> svm.predict([[3, 1], [1, 3]]).tolist(), svm.converged
(['right', 'up'], True)
"""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from minicomm.learning.arrays import Flags, Floats, Matrix
from minicomm.learning.softmax import softmax
from minicomm.learning.svm.newton import is_sparse, minimise_hinge

TOLERANCE = 1e-3  # duality gap over objective: the objective is then proved within 0.1% of its minimum
ROUGH_TOLERANCE = 0.5  # for fits that only give the next its start
ROUGH_ROWS = 2000  # the fewest that such a fit is worth making on
CALIBRATION_ROWS = 5000  # plenty to fit one number


@dataclass(frozen=True)
class LinearSVM:
    """A trained classifier. With two classes, the second column of `weights` is minus the first."""

    classes: NDArray[Any]
    weights: Floats = field(repr=False)
    bias: Floats
    gap: float  # duality gap over objective, summed over the classes
    converged: bool
    sharpness: float = 1.0  # the softmax's inverse temperature: probabilities = softmax(sharpness * scores)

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
        return replace(self, sharpness=fit_inverse_temperature(self.scores(X), np.asarray(y)[:, None] == self.classes))

    def arrays(self, prefix: str = "") -> dict[str, NDArray[Any]]:
        """Every field as an array, for a model archive."""
        return {prefix + name: np.asarray(value) for name, value in vars(self).items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], prefix: str = "") -> Self:
        """The inverse of `arrays`."""
        weights, bias = (arrays[prefix + name].astype(float, order="C") for name in ("weights", "bias"))
        gap, converged, sharpness = (arrays[prefix + name].item() for name in ("gap", "converged", "sharpness"))
        if not weights.shape[1:] == bias.shape == arrays[prefix + "classes"].shape:
            raise ValueError(f"{prefix}weights do not fit the classes")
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
    if y.dtype.kind == "f" and (y != y.round()).any():
        raise ValueError("expected labels that name classes, but got fractions or NaN")
    classes, index = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(f"expected at least two classes, but the labels hold only {classes.tolist()}")
    costs = C * _class_weights(classes, np.bincount(index), class_weight)[index]
    if not (np.isfinite(costs) & (costs > 0)).all():
        raise ValueError("expected C and the class weights to be finite and above 0")

    ones = np.ones((len(y), 1))
    X1 = sparse.hstack([X, sparse.csr_array(ones)], format="csr") if is_sparse(X) else np.hstack([X, ones])
    W = _starting_weights(classes, X.shape[1], start)
    T = np.where(index == np.arange(1 if len(classes) == 2 else len(classes))[:, None], 1.0, -1.0)
    # From w = 0 every row is inside the margin. Rough fits to every 16th and 4th row clear most of them out cheaply.
    for stride in 16, 4:
        if start is None and len(y) >= stride * ROUGH_ROWS:
            _fit_each(W, X1[::stride], T[:, ::stride], costs[::stride], ROUGH_TOLERANCE)
    gaps, objectives = _fit_each(W, X1, T, costs, TOLERANCE)
    if len(classes) == 2:
        W[1] = -W[0]

    converged = bool((gaps <= TOLERANCE * objectives).all())
    svm = LinearSVM(classes, W[:, :-1].T.copy(), W[:, -1].copy(), float(gaps.sum() / objectives.sum()), converged)
    if not converged:
        warnings.warn(f"the SVM stopped at a duality gap of {svm.gap:.2g}; scale the features or lower C", stacklevel=2)
    stride = 1 + len(y) // CALIBRATION_ROWS
    return svm.calibrated(X[::stride], y[::stride])


def _fit_each(W: Floats, X: Matrix, T: Floats, c: Floats, tolerance: float) -> Floats:
    """Improve W in place, one row for each row of signs in T. Returns their gaps and their objectives.

    In text, most features occur in one row alone. Their best weights follow from that row's slack, and putting these
    into P only lowers the row's cost, to c / (1 + 2 c |its own features|^2). So the solver never sees them.
    """
    shared = (X != 0).sum(axis=0) > 1
    common, own = X[:, shared], X[:, ~shared]
    c = c / (1 + 2 * c * (own**2).sum(axis=1))
    gaps_and_objectives = np.zeros((2, len(T)))
    for k, t in enumerate(T):
        w, *gaps_and_objectives[:, k] = minimise_hinge(common, t, c, W[k, shared], tolerance)
        alpha = 2 * c * np.maximum(0, 1 - t * (common @ w))
        W[k, shared], W[k, ~shared] = w, own.T @ (alpha * t)
    return gaps_and_objectives


def fit_inverse_temperature(scores: Floats, truth: Flags) -> float:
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


def _checked(X: Matrix) -> Matrix:
    X = sparse.csr_array(X, dtype=float) if is_sparse(X) else np.asarray(X, dtype=float)
    if X.ndim != 2:
        raise ValueError(f"expected features of shape (rows, features), but got shape {X.shape}")
    if not np.isfinite(X.data if is_sparse(X) else X).all():
        raise ValueError("expected finite features, but some are NaN or infinite")
    return X


def _class_weights(classes: NDArray[Any], counts: NDArray[Any], wanted: str | Mapping[Any, float] | None) -> Floats:
    if wanted == "balanced":
        return np.asarray(counts.mean() / counts)
    if isinstance(wanted, str):
        raise ValueError(f"expected class_weight to be 'balanced', a mapping or None, but got {wanted!r}")
    if strangers := set(wanted or {}) - set(classes.tolist()):
        raise ValueError(f"class_weight names {strangers.pop()!r}, but the classes are {classes.tolist()}")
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
