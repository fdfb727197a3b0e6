import numpy as np
import pytest

from minicomm.learning import fit_cca


def views(rng, n=200, p=4, q=7):
    X = rng.normal(size=(n, p))
    return X + 5, X @ rng.normal(size=(p, q)) + 3 * rng.normal(size=(n, q))


def hotelling(X, Y, ridge):
    """The eigenvalues and eigenvectors of Cxx^-1 Cxy Cyy^-1 Cyx, largest first."""
    C, p = np.cov(X.T, Y.T) + ridge * np.eye(X.shape[1] + Y.shape[1]), X.shape[1]
    values, vectors = np.linalg.eig(np.linalg.inv(C[:p, :p]) @ C[:p, p:] @ np.linalg.inv(C[p:, p:]) @ C[p:, :p])
    order = np.argsort(-values.real)
    return values.real[order], vectors.real[:, order]


def test_correlations_match_the_eigenproblem_and_the_variates_are_white(rng):
    X, Y = views(rng)
    A, B, correlations = fit_cca(X, Y, 4, 0)
    np.testing.assert_allclose(correlations**2, hotelling(X, Y, 0)[0], atol=1e-8)
    between = np.diag(correlations)
    np.testing.assert_allclose(
        np.cov(X @ A, Y @ B, rowvar=False), np.block([[np.eye(4), between], [between, np.eye(4)]]), atol=1e-8
    )


@pytest.mark.parametrize(("n", "q"), [(200, 7), (10, 40)])
def test_a_ridge_gives_the_regularised_direction_even_with_more_features_than_samples(rng, n, q):
    X, Y = views(rng, n=n, q=q)
    a = fit_cca(X, Y, 1, ridge=2).A[:, 0]
    assert abs(a @ hotelling(X, Y, 2)[1][:, 0]) == pytest.approx(np.linalg.norm(a))


@pytest.mark.parametrize("seed", range(5))
def test_correlations_ignore_a_change_of_basis(seed):
    rng = np.random.default_rng(seed)
    X, Y = views(rng)
    mixed = fit_cca(1e6 * X @ rng.normal(size=(4, 4)), Y - 9, 4, 0)
    np.testing.assert_allclose(mixed.correlations, fit_cca(X, Y, 4, 0).correlations, atol=1e-5)


def test_beyond_a_views_rank_nothing_correlates(rng):
    X, Y = views(rng)
    X = np.column_stack([X[:, :2], X[:, 0] - X[:, 1], np.full(len(X), 0.1)])  # a dependent and a constant column
    assert (fit_cca(X, Y, 4, 0.1).correlations > 1e-8).tolist() == [True, True, False, False]
