"""The SVM's two implementations, against a general optimiser of the dual."""

import numpy as np
import pytest
from scipy import optimize, sparse

from minicomm.learning.svm import newton
from minicomm.textbook import svm as textbook

both = pytest.mark.parametrize("train_svm", [textbook.train_svm, newton.train_svm], ids=["textbook", "twin"])


def problem(rng, n=40):
    """Three dense features, and some that one row alone has."""
    y = np.resize([1, -1], n)
    own = np.eye(n)[:, rng.integers(0, n, size=15)] * rng.normal(size=15)
    return np.c_[rng.normal(size=(n, 3)) + np.outer(y, [1, 0.5, 0]) + 1, own], y


@both
@pytest.mark.parametrize("form", [np.array, sparse.csr_array, sparse.csc_matrix])
@pytest.mark.parametrize("C", [0.01, 0.5, 20])
def test_the_optimum_is_a_general_optimisers(rng, train_svm, form, C):
    X, y = problem(rng)
    Z = np.c_[X, np.ones(len(y))] * y[:, None]

    def minus_dual(alpha):
        return (alpha @ Z) @ (alpha @ Z) / 2 - alpha.sum(), Z @ (alpha @ Z) - 1

    best = optimize.minimize(minus_dual, np.zeros(len(y)), jac=True, bounds=[(0, C)] * len(y), tol=1e-14)
    w, b, alpha = train_svm(form(X), y, C)
    assert (w @ w + b**2) / 2 + C * np.maximum(0, 1 - y * (X @ w + b)).sum() == pytest.approx(-best.fun, rel=1e-4)
    assert [*w, b] == pytest.approx(best.x @ Z, abs=0.01)
    assert [*w, b] == pytest.approx(alpha @ Z, abs=1e-3) and 0 <= alpha.min() <= alpha.max() <= C


@both
def test_entries_that_a_sparse_row_repeats_add_up(train_svm):
    X = sparse.csr_array(([1.0, 1.0, -2.0], [0, 0, 0], [0, 2, 3]), shape=(2, 1))
    assert train_svm(X, np.array([1, -1]), 10).w == pytest.approx([0.5], abs=1e-3)


def test_many_svms_at_once_are_those_trained_one_by_one(rng):
    X, y = problem(rng)
    Y = np.array([y, rng.permutation(y)])
    np.testing.assert_allclose(newton.train_svm(X, Y, 1).w, [newton.train_svm(X, y, 1).w for y in Y])


def test_stopping_early_warns(rng):
    with pytest.warns(UserWarning, match="duality gap"):
        newton.train_svm(*problem(rng), 1, epochs=1)


def test_labels_must_be_signs():
    with pytest.raises(ValueError, match="-1 or 1"):
        newton.train_svm([[0], [1]], [0, 1], 1)
