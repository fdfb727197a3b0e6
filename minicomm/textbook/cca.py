"""Canonical correlation analysis (CCA): what two views of the same samples have in common (Hotelling 1936).

Find the directions a and b whose projections X a and Y b, the canonical variates, are most correlated:

    maximise  a' Cxy b        subject to  a' Cxx a = 1  and  b' Cyy b = 1

Whitening, a = Cxx^(-1/2) u and b = Cyy^(-1/2) v, turns the constraints into |u| = |v| = 1. What is left is the problem
that the singular value decomposition solves: u and v are the singular vectors of Cxx^(-1/2) Cxy Cyy^(-1/2), and the
singular values are the canonical correlations.

With more features than samples any two views correlate perfectly. A ridge on Cxx and Cyy regularises that (Vinod 1976),
and the singular values are then somewhat below the variates' correlations.

>>> shared, noise = np.random.default_rng(0).normal(size=(2, 500, 1))
>>> A, B, correlations = fit_cca(np.hstack([shared + noise, noise]), 3 * shared, k=1, ridge=0)
>>> correlations.round(3), (A / A[0]).round(3).ravel()  # the first column minus the second is `shared`
(array([1.]), array([ 1., -1.]))
"""

from typing import NamedTuple

import numpy as np


class CCA(NamedTuple):
    A: np.ndarray  # (p, k): the canonical variates are (X - mean) @ A
    B: np.ndarray  # (q, k): and (Y - mean) @ B
    correlations: np.ndarray  # (k,), the highest first


def covariance(X: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """The sample covariance (p, q) between the columns of X (n, p) and those of Y (n, q)."""
    return (X - X.mean(axis=0)).T @ (Y - Y.mean(axis=0)) / (len(X) - 1)


def whitening(C: np.ndarray) -> np.ndarray:
    """C^(-1/2): a matrix W with W' C W = I, for a positive definite C."""
    eigenvalues, eigenvectors = np.linalg.eigh(C)
    if not eigenvalues[0] > 1e-12 * eigenvalues[-1]:
        raise ValueError("expected columns that vary independently and on like scales; scale them, or add a ridge")
    return (eigenvectors / np.sqrt(eigenvalues)) @ eigenvectors.T


def fit_cca(X: np.ndarray, Y: np.ndarray, k: int, ridge: float) -> CCA:
    """The k most correlated pairs of directions. `ridge` is added to the diagonals of Cxx and Cyy."""
    Wx = whitening(covariance(X, X) + ridge * np.eye(X.shape[1]))
    Wy = whitening(covariance(Y, Y) + ridge * np.eye(Y.shape[1]))
    U, correlations, Vt = np.linalg.svd(Wx.T @ covariance(X, Y) @ Wy, full_matrices=False)
    return CCA(Wx @ U[:, :k], Wy @ Vt.T[:, :k], correlations[:k])
