import numpy as np
import pytest

from minicomm.learning.text.cca import fit_cca


def views(rng, n=200, p=4, q=7):
    X = rng.normal(size=(n, p))
    return X + 5, X @ rng.normal(size=(p, q)) + 3 * rng.normal(size=(n, q))


def textbook(X, Y, ridge):
    """Hotelling's eigenproblem: the eigenvalues and eigenvectors of Cxx^-1 Cxy Cyy^-1 Cyx, largest first."""
    C, p = np.cov(X.T, Y.T, bias=True), X.shape[1]
    Cxx, Cyy = (block + ridge * block.diagonal().mean() * np.eye(len(block)) for block in (C[:p, :p], C[p:, p:]))
    values, vectors = np.linalg.eig(np.linalg.inv(Cxx) @ C[:p, p:] @ np.linalg.inv(Cyy) @ C[p:, :p])
    order = np.argsort(-values.real)
    return values.real[order], vectors.real[:, order]


def assert_consistent(cca, X, Y):
    measured = [np.corrcoef(a, b)[0, 1] for a, b in zip(cca.project_x(X).T, cca.project_y(Y).T)]
    np.testing.assert_allclose(cca.correlations, measured, atol=1e-9)
    assert len(measured) and (np.diff(cca.correlations) <= 0).all()


def test_correlations_match_the_eigenproblem_and_projections_are_white(rng):
    X, Y = views(rng)
    cca = fit_cca(X, Y)
    np.testing.assert_allclose(cca.correlations**2, textbook(X, Y, 0)[0], atol=1e-8)
    np.testing.assert_allclose(np.cov(cca.project_y(Y).T, bias=True), np.eye(4), atol=1e-8)
    assert_consistent(cca, X, Y)


def test_a_ridge_gives_the_regularised_direction(rng):
    X, Y = views(rng)
    a = fit_cca(X, Y, components=1, ridge=2).A[:, 0]
    assert abs(a @ textbook(X, Y, 2)[1][:, 0]) == pytest.approx(np.linalg.norm(a))


@pytest.mark.parametrize("seed", range(5))
def test_correlations_ignore_a_change_of_basis(seed):
    rng = np.random.default_rng(seed)
    X, Y = views(rng)
    mixed = fit_cca(1e6 * X @ rng.normal(size=(4, 4)), Y - 9)
    np.testing.assert_allclose(mixed.correlations, fit_cca(X, Y).correlations, atol=1e-5)


def test_components_are_capped_at_the_rank(rng):
    X, Y = views(rng)
    X = np.column_stack([X[:, :2], X[:, 0] - X[:, 1], np.full(len(X), 0.1)])  # a dependent and a constant column
    cca = fit_cca(X, Y, components=50)
    assert cca.A.shape == (4, 2) and cca.B.shape == (7, 2)
    assert_consistent(cca, X, Y)


@pytest.mark.parametrize("ridge", [0, 0.5])
def test_more_features_than_samples(rng, ridge):
    X, Y = views(rng, n=10, q=40)
    assert_consistent(fit_cca(X, Y, ridge=ridge), X, Y)


def test_a_constant_view_has_no_directions(rng):
    assert fit_cca(np.ones((9, 2)), rng.normal(size=(9, 3))).correlations.size == 0


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        (np.ones((4, 2)), {}, "same 2 or more rows"),
        (np.full((3, 2), np.nan), {}, "finite"),
        (np.eye(3), {"ridge": -1}, "ridge from 0"),
    ],
)
def test_refusals(X, options, message):
    with pytest.raises(ValueError, match=message):
        fit_cca(X, np.eye(3), **options)
