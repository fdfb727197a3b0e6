"""A classifier made of linear SVMs: each class against the rest, with class weights and probabilities.

It is written once, for any `train_svm`. With y_i = +1 on one class's rows and -1 on the others, it minimises

    (w.w + b^2) / 2 + sum_i c_i max(0, 1 - y_i (w.x_i + b))^2

`train_svm` knows neither the square nor a cost c_i for each row. But give row i a feature of its own, of size
1 / sqrt(2 c_i): closing its slack with that feature's weight costs just c_i slack^2 (Cortes and Vapnik 1995).
Scores become probabilities through a softmax whose temperature is fitted by likelihood (after Platt 1999).

Shapes: X (n, d), dense or sparse; y (n,); weights (d, k); bias (k,); scores and probabilities (n, k).

>>> svm = train_classifier([[0, 1], [0, 2], [1, 0], [2, 0]], ["up", "up", "right", "right"])
>>> svm.predict([[3, 1], [1, 3]]).tolist(), svm.converged
(['right', 'up'], True)
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.special import logsumexp, softmax

from minicomm.arrays import Flags, Floats, Matrix
from minicomm.learning.svm import newton
from minicomm.learning.svm.newton import TrainSVM, checked_features
from minicomm.textbook.svm import dual

TOLERANCE = 1e-3  # duality gap over objective: the objective is then proved within 0.1% of its minimum
MAX_SLACK = 4  # past this the loss grows only as the hinge does; few rows are so wrong
CALIBRATION_ROWS = 5000  # plenty to fit one number
STORED = ("classes", "weights", "bias", "gap", "converged", "sharpness")  # the fields, as model files name them


@dataclass(frozen=True)
class LinearSVM:
    """A trained classifier. With two classes, the second column of `weights` is minus the first."""

    classes: NDArray[Any]
    weights: Floats = field(repr=False)
    bias: Floats
    gap: float  # duality gap over objective, summed over the classes
    converged: bool
    inverse_temperature: float = 1.0  # probabilities = softmax(inverse_temperature * scores)

    def scores(self, X: Matrix) -> Floats:
        """w.x + b for each row and class: above +1 inside the class's margin, below -1 outside it."""
        X = checked_features(X)
        if X.shape[1] != len(self.weights):
            raise ValueError(f"expected {len(self.weights)} features a row, as in training, but got {X.shape[1]}")
        return np.asarray(X @ self.weights + self.bias)

    def predict(self, X: Matrix) -> NDArray[Any]:
        """The best class of each row."""
        return np.asarray(self.classes[self.scores(X).argmax(axis=1)])

    def probabilities(self, X: Matrix) -> Floats:
        """The probability of each class for each row."""
        return softmax(self.inverse_temperature * self.scores(X), axis=1)

    def calibrated(self, X: Matrix, y: ArrayLike) -> Self:
        """A copy whose probabilities fit these rows. Use held-out rows if features outnumber the training rows."""
        truth = np.asarray(y)[:, None] == self.classes
        return replace(self, inverse_temperature=fit_inverse_temperature(self.scores(X), truth))

    def arrays(self, prefix: str = "") -> dict[str, NDArray[Any]]:
        """Every field as an array, for a model archive."""
        return {prefix + name: np.asarray(value) for name, value in zip(STORED, vars(self).values())}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], prefix: str = "") -> Self:
        """The inverse of `arrays`."""
        classes, weights, bias, *numbers = (arrays[prefix + name] for name in STORED)
        if not weights.shape[1:] == bias.shape == classes.shape:
            raise ValueError(f"{prefix}weights do not fit the classes")
        return cls(classes, weights.astype(float, order="C"), bias.astype(float), *(n.item() for n in numbers))


def train_classifier(
    X: Matrix,
    y: ArrayLike,
    C: float = 1.0,
    class_weight: Literal["balanced"] | Mapping[Any, float] | None = None,
    start: LinearSVM | None = None,
    train_svm: TrainSVM = newton.train_svm,
) -> LinearSVM:
    """Fit the classes of `y`. A row's cost c_i is C times the weight of its class.

    "balanced" gives every class the same total weight. `start`, an earlier model over the same features, saves
    Newton steps and leaves the optimum unchanged.
    """
    X, y = checked_features(X), np.asarray(y)
    n, d = X.shape
    if y.shape != (n,) or (y.dtype.kind == "f" and (y != y.round()).any()):
        raise ValueError(f"expected one label for each of {n} rows, naming its class, but got {y.dtype} {y.shape}")
    classes, index = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(f"expected at least two classes, but the labels hold only {classes.tolist()}")
    costs = C * _class_weights(classes, np.bincount(index), class_weight)[index]
    if not (np.isfinite(costs) & (costs > 0)).all():
        raise ValueError("expected C and the class weights to be finite and above 0")

    wide = sparse.hstack([sparse.csr_array(X), sparse.diags_array((2 * costs) ** -0.5, format="csr")], format="csr")
    Y = np.where(index == np.arange(1 if len(classes) == 2 else len(classes))[:, None], 1, -1)
    limit = float(2 * costs.max() * MAX_SLACK)  # alpha_i = 2 c_i slack_i
    if train_svm is newton.train_svm:
        earlier = _starting_weights(classes, n, d, start) if start else None
        svms = list(zip(*train_svm(wide, Y, limit, TOLERANCE, start=earlier)))
    else:
        svms = [train_svm(wide, signs, limit)[:3] for signs in Y]
    gap = _duality_gap(wide, Y, limit, svms)
    W = np.array([np.append(w[:d], b) for w, b, _ in svms])
    W = np.vstack([W, -W]) if len(classes) == 2 else W
    svm = LinearSVM(classes, W[:, :-1].T.copy(), W[:, -1].copy(), gap, gap <= TOLERANCE)
    stride = 1 + n // CALIBRATION_ROWS
    return svm.calibrated(X[::stride], y[::stride])


def _duality_gap(X: Matrix, Y: NDArray[Any], C: float, svms: list[Any]) -> float:
    """Over the primal, both summed over the SVMs. It proves how near the optimum they are, whoever trained them."""
    primals = duals = 0.0
    for y, (w, b, alpha) in zip(Y, svms):
        primals += (w @ w + b**2) / 2 + C * np.maximum(0, 1 - y * (X @ w + b)).sum()
        duals += dual(np.append((alpha * y) @ X, alpha @ y), alpha)
    return float(1 - duals / primals)


def fit_inverse_temperature(scores: Floats, truth: Flags) -> float:
    """The scale a that makes softmax(a scores) likeliest, given `truth`, which marks each row's class.

    As in Platt's method the targets stop short of 0 and 1, which keeps a finite when no row is wrong.
    """
    n, k = scores.shape
    wanted = ((n * truth + 1) / (n + k) * scores).sum()

    def loss(log_a: float) -> float:
        return float(logsumexp(np.exp(log_a) * scores, axis=1).sum() - np.exp(log_a) * wanted)

    return float(np.exp(scipy.optimize.minimize_scalar(loss, bounds=(-4.6, 4.6), options={"xatol": 0.003}).x))


def _class_weights(classes: NDArray[Any], counts: NDArray[Any], wanted: str | Mapping[Any, float] | None) -> Floats:
    if wanted == "balanced":
        return np.asarray(counts.mean() / counts)
    if isinstance(wanted, str):
        raise ValueError(f"expected class_weight to be 'balanced', a mapping or None, but got {wanted!r}")
    if strangers := set(wanted or {}) - set(classes.tolist()):
        raise ValueError(f"class_weight names {strangers.pop()!r}, but the classes are {classes.tolist()}")
    return np.array([(wanted or {}).get(label, 1.0) for label in classes.tolist()])


def _starting_weights(classes: NDArray[Any], n: int, d: int, start: LinearSVM) -> Floats:
    """One row for each class: the d features, the n rows' own ones, and the bias."""
    if len(start.weights) != d:
        raise ValueError(f"expected a start with {d} features, but it has {len(start.weights)}")
    W = np.zeros((len(classes), d + n + 1))
    _, here, there = np.intersect1d(classes, start.classes, return_indices=True)
    W[here, :d], W[here, -1] = start.weights.T[there], start.bias[there]
    return W
