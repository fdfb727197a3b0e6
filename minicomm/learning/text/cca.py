"""Regularised canonical correlation analysis (Hotelling 1936; the ridge is Vinod's, 1976).

Given two views of the same samples, find the directions a and b along which Xa and Yb agree most:

    maximise a' Cxy b   subject to   a' (Cxx + ridge) a = 1,   b' (Cyy + ridge) b = 1

With Cxx + ridge = Lx Lx' and the same for y, the answers are the singular vectors of Lx^-1 Cxy Ly^-T.

X (n, p) and Y (n, q) are the views; A (p, k) and B (q, k) hold k pairs of directions.

>>> rng = np.random.default_rng(0)
>>> shared, noise = rng.normal(size=(2, 500, 1))
>>> cca = fit_cca(np.hstack([shared + noise, noise]), 3 * shared)  # the first column minus the second is `shared`
>>> cca.correlations.round(3), (cca.A / cca.A[0]).round(3).ravel()
(array([1.]), array([ 1., -1.]))
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cholesky, solve_triangular

from minicomm.learning.arrays import Floats

LEAST_RIDGE = 1e-10  # of each column's own variance, whatever its unit; keeps a singular covariance factorable
LEAST_CORRELATION = 1e-4  # a pair that agrees less is rounding error: it lies beyond the rank of a view


@dataclass(frozen=True)
class CCA:
    x_mean: Floats = field(repr=False)  # (p,)
    y_mean: Floats = field(repr=False)  # (q,)
    A: Floats = field(repr=False)  # (p, k)
    B: Floats = field(repr=False)  # (q, k)
    correlations: Floats  # (k,), descending: those of the training samples' projections

    def project_x(self, X: Floats) -> Floats:
        return _centred(X, self.x_mean) @ self.A

    def project_y(self, Y: Floats) -> Floats:
        return _centred(Y, self.y_mean) @ self.B


def fit_cca(X: ArrayLike, Y: ArrayLike, components: int | None = None, ridge: float = 0.0) -> CCA:
    """The best `components` pairs of directions, or all that the ranks of the views allow, if that is fewer.

    `ridge` is a share of each view's mean variance, so it means the same in any common unit. It weighs most on
    the columns of least variance: standardise columns of unlike units before you use one.
    """
    X, Y = np.asarray(X, dtype=float), np.asarray(Y, dtype=float)
    if X.ndim != 2 or Y.ndim != 2 or len(X) != len(Y) or len(X) < 2 or not (X.size and Y.size):
        raise ValueError(f"CCA needs two matrices with the same 2 or more rows, not shapes {X.shape} and {Y.shape}")
    if not (np.isfinite(X).all() and np.isfinite(Y).all()):
        raise ValueError("CCA needs finite numbers, but a view holds NaN or infinity")
    if ridge < 0 or (components is not None and components < 1):
        raise ValueError(f"CCA needs a ridge from 0 and components from 1, not {ridge} and {components}")
    x_mean, y_mean = X.mean(axis=0), Y.mean(axis=0)
    X, Y = (
        (X - x_mean) * (np.ptp(X, axis=0) > 0),
        (Y - y_mean) * (np.ptp(Y, axis=0) > 0),
    )  # a constant, without rounding

    Lx, Ly = _covariance_factor(X, ridge), _covariance_factor(Y, ridge)
    Cxy = X.T @ Y / len(X)
    whitened = solve_triangular(Ly, solve_triangular(Lx, Cxy, lower=True).T, lower=True).T
    U, agreement, Vt = np.linalg.svd(whitened, full_matrices=False)
    kept = np.flatnonzero(agreement > LEAST_CORRELATION)[:components]
    A = solve_triangular(Lx.T, U[:, kept])
    B = solve_triangular(Ly.T, Vt[kept].T)

    # A ridge makes the singular values smaller than the correlations, so measure these on the projections.
    XA, YB = X @ A, Y @ B
    correlations = (XA * YB).sum(axis=0) / (np.linalg.norm(XA, axis=0) * np.linalg.norm(YB, axis=0))
    order = np.argsort(-correlations)
    return CCA(x_mean, y_mean, A[:, order], B[:, order], correlations[order])


def _centred(view: ArrayLike, mean: Floats) -> Floats:
    if np.shape(view)[-1:] != mean.shape:
        raise ValueError(f"expected rows of {len(mean)} columns, as in the fit, but got the shape {np.shape(view)}")
    return np.subtract(view, mean, dtype=float)


def _covariance_factor(centred: Floats, ridge: float) -> Floats:
    """The lower triangle L with L L' = covariance + ridge."""
    covariance = centred.T @ centred / len(centred)
    variances = covariance.diagonal()
    covariance += np.diag(ridge * variances.mean() + np.where(variances > 0, LEAST_RIDGE * variances, 1))
    return np.asarray(cholesky(covariance, lower=True, check_finite=False), dtype=float)
