"""CCA, against its definition and a generalised eigenproblem."""

from typing import Any

import numpy as np
from scipy.linalg import eigh

from minicomm.exercises.checks import expect, require, show


def check_covariance(module: Any) -> None:
    X, Y = np.split(np.random.default_rng(1).integers(10, size=(4, 5)).astype(float), [2], axis=1)
    expected, got = np.cov(X, Y, rowvar=False)[:2, 2:], np.asarray(module.covariance(X, Y))
    if not (got.shape == expected.shape and np.allclose(got, expected * 3 / 4)):  # dividing by n is right too
        expect(f"X = {show(X)}, Y = {show(Y)}", expected, got, "subtract each column's mean, and divide by n - 1")


def check_whitening(module: Any) -> None:
    C = np.array([[4.0, 1.0, 0.5], [1.0, 3.0, -1.0], [0.5, -1.0, 2.0]])
    W = np.asarray(module.whitening(C))
    expect(f"C = {show(C)}; W' C W", np.eye(3), W.T @ C @ W, "use 1 / sqrt(eigenvalue); the eigenvectors are columns")


def check_fit_cca(module: Any) -> None:
    rng = np.random.default_rng(0)
    shared = rng.normal(size=(2000, 2))
    X, Y = (shared @ rng.normal(size=(2, d)) + rng.normal(size=(2000, d)) + 5 for d in (4, 3))
    for ridge in 0.0, 0.7:
        C = np.cov(X, Y, rowvar=False) + ridge * np.eye(7)
        Cxx, Cxy, Cyy = C[:4, :4], C[:4, 4:], C[4:, 4:]
        best = np.sqrt(eigh(Cxy @ np.linalg.solve(Cyy, Cxy.T), Cxx, eigvals_only=True)[::-1][:2])
        A, B, correlations = (np.asarray(part) for part in module.fit_cca(X, Y, 2, ridge)[:3])
        given = f"2000 samples of 4 and 3 features, k = 2, ridge = {ridge}"
        require((A.shape, B.shape) == ((4, 2), (3, 2)), given, "A (4, 2) and B (3, 2)", (A.shape, B.shape), "columns")
        cause = "the singular vectors are not carried back through the whitening, or the ridge is not on the diagonal"
        expect(f"{given}; A' Cxx A", np.eye(2), A.T @ Cxx @ A, cause, 2e-3)
        expect(f"{given}; B' Cyy B", np.eye(2), B.T @ Cyy @ B, cause, 2e-3)
        expect(f"{given}; A' Cxy B", np.diag(best), A.T @ Cxy @ B, "np.linalg.svd returns V transposed", 2e-3)
        measured = np.diag(np.corrcoef(X @ A, Y @ B, rowvar=False), 2)  # with a ridge, these are right too
        if not (correlations.shape == (2,) and np.allclose(correlations, measured, atol=1e-6)):
            expect(f"{given}; the correlations", best, correlations, "they are the singular values", 2e-3)
