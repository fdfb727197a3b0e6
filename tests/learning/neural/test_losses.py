import numpy as np
import pytest

from minicomm.learning import euclidean_loss
from minicomm.learning.neural.captioner import likelihood_loss


def test_euclidean_loss_is_equations_3_to_5_with_the_full_jacobian(rng):
    scores, z, Z = rng.normal(size=(3, 5)), rng.normal(size=(3, 2)), rng.normal(size=(5, 2))
    for row, target, loss, gradient in zip(scores, z, *euclidean_loss(scores, z, Z)):
        p = np.exp(row) / np.exp(row).sum()
        e = Z.T @ p
        assert loss == pytest.approx(np.sum((e - target) ** 2) / 2)
        np.testing.assert_allclose(gradient, (np.diag(p) - np.outer(p, p)) @ Z @ (e - target))


def test_the_euclidean_loss_sees_only_the_mean():
    Z, between = np.array([[-1.0], [0.0], [1.0]]), np.array([[30.0, 0.0, 30.0]])
    assert euclidean_loss(between, Z[[1]], Z)[0] == pytest.approx(0)  # though the right token has no probability
    assert likelihood_loss(between, Z[[1]], Z)[0] > 30


def test_likelihood_takes_the_nearest_token_or_shares_a_tie():
    p = np.array([0.5, 0.3, 0.2])
    losses = likelihood_loss(np.log([p, p]), np.array([[0.1, 0.8, 0], [0, 0, 0]]), np.eye(3))[0]
    np.testing.assert_allclose(losses, [-np.log(0.3), -np.log(p).mean()])


@pytest.mark.parametrize("loss", [euclidean_loss, likelihood_loss])
def test_huge_scores_stay_finite(loss):
    assert all(np.isfinite(part).all() for part in loss(np.array([[1e4, -1e4]]), np.eye(2)[[1]], np.eye(2)))
