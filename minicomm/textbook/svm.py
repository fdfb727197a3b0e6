"""The linear support vector machine (Cortes and Vapnik 1995), trained by dual coordinate descent (Hsieh et al. 2008).

The primal problem trades a wide margin, 1 / |w|, against the hinge loss of the points inside it:

    minimise  (w . w + b^2) / 2 + C sum_i max(0, 1 - y_i (w . x_i + b))

The bias b is the weight of one more feature, always 1, so from here on it is part of w. The dual has one variable for
each point, and its solution gives w:

    maximise  sum_i alpha_i - w . w / 2        with  w = sum_i alpha_i y_i x_i  and  0 <= alpha_i <= C

The points with alpha_i > 0 are the support vectors: w depends on no other. In one alpha_i the dual is a parabola, so
go to its top, clip to [0, C], and take the next point. The dual is never above the primal; at the optimum they meet.

>>> w, b, alpha = train_svm(np.array([[-3.0], [-1.0], [1.0], [3.0]]), np.array([-1, -1, 1, 1]), C=10)
>>> w.round(3).tolist(), (alpha > 0).tolist()
([1.0], [False, True, True, False])
"""

import warnings
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

Matrix: TypeAlias = Any  # (n, d), dense or one of SciPy's sparse types


class SVM(NamedTuple):
    w: np.ndarray  # (d,)
    b: float
    alpha: np.ndarray  # (n,)


def primal(w: np.ndarray, X: Matrix, y: np.ndarray, C: float) -> float:
    """The primal objective. X (n, d) already has the constant feature."""
    hinge_losses = np.maximum(0, 1 - y * (X @ w))
    return w @ w / 2 + C * hinge_losses.sum()


def dual(w: np.ndarray, alpha: np.ndarray) -> float:
    """The dual objective, where w is the one that alpha gives."""
    return alpha.sum() - w @ w / 2


def best_alpha(alpha_i: float, w: np.ndarray, x_i: np.ndarray, y_i: float, C: float) -> float:
    """The value in [0, C] that maximises the dual, when all the other alphas stay as they are."""
    slope = 1 - y_i * (w @ x_i)  # above 0 if the point is inside the margin
    curvature = x_i @ x_i
    return min(max(alpha_i + slope / curvature, 0), C)


def violators(alpha: np.ndarray, margins: np.ndarray, C: float) -> np.ndarray:
    """The points that break the conditions of Karush, Kuhn and Tucker: alpha = C inside the margin, and 0 outside."""
    return np.flatnonzero(((margins < 1) & (alpha < C)) | ((margins > 1) & (alpha > 0)))


def train_svm(X: Matrix, y: np.ndarray, C: float, tolerance: float = 1e-5, epochs: int = 20_000) -> SVM:
    """Fit X (n, d) to labels y in {-1, 1}, until the duality gap is under `tolerance` times the primal."""
    ones: Matrix = np.ones((len(y), 1))  # the feature whose weight is b
    X, y = sparse.hstack([sparse.coo_array(X), ones]).tocsr(), np.asarray(y, float)
    alpha, w = np.zeros(len(y)), np.zeros(X.shape[1])
    rng = np.random.default_rng(0)  # a new order in each epoch converges much faster, and to the same optimum
    for _ in range(epochs):
        for i in rng.permutation(violators(alpha, y * (X @ w), C)):
            row = slice(X.indptr[i], X.indptr[i + 1])  # a sparse row holds only the features that are not 0
            columns, x_i = X.indices[row].astype(int), X.data[row]
            new = best_alpha(alpha.item(i), w[columns], x_i, y[i], C)
            w[columns] += (new - alpha[i]) * y[i] * x_i  # keeps w = sum_i alpha_i y_i x_i
            alpha[i] = new
        if dual(w, alpha) >= (1 - tolerance) * primal(w, X, y, C):
            break
    else:
        warnings.warn("the duality gap is still open: scale the features, or lower C", stacklevel=2)
    return SVM(w[:-1], w[-1], alpha)
