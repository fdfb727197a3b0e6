"""The chain model against its equations, and the solver against SciPy's on a chain with every constraint listed."""

from itertools import pairwise, product, zip_longest

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, minimize

from minicomm.learning import check_problem, joint_features, loss_augmented_viterbi, sequence_loss, train_ssvm
from minicomm.learning.sequence import chain

F, K, N = 2, 3, 4


@pytest.fixture(params=range(3))
def problem(request):
    rng = np.random.default_rng(request.param)
    allowed = np.ones((N, N), bool)
    allowed[0, 0] = allowed[2, 2] = allowed[3, 1] = False
    Z = rng.normal(size=(N, K)) * (rng.random((N, K)) < 0.6)
    return chain.ChainProblem(rng.normal(size=(4, F)), [[1, 2, 3], [2], [1, 1], [3, 2]], Z, allowed)


def outputs(problem):
    every = [list(y) for length in (1, 2, 3) for y in product(range(1, N), repeat=length)]
    return [y for y in every if all(problem.allowed[pair] for pair in pairwise([0, *y, 0]))]


def phi(x, y, Z):
    pairs = sum(np.kron(Z[a], Z[b]) for a, b in pairwise([0, *y, 0]))
    return np.append(sum(np.kron(x, Z[token]) for token in y), pairs)


def delta(y, other, Z):
    return sum(np.sqrt(((Z[a] - Z[b]) ** 2).sum()) for a, b in zip_longest(y, other, fillvalue=0))


def test_features_losses_and_affinities_are_equation_2(problem, rng):
    x, Z, w, ys = problem.x, problem.Z, rng.normal(size=(F + K) * K), [[3], [1, 2, 1], [1, 1], [2, 3, 3]]
    for row, y_true, y in zip(x, problem.truth, ys):
        assert joint_features(row, y, Z) == pytest.approx(phi(row, y, Z))
        assert sequence_loss(y_true, y, Z) == pytest.approx(delta(y_true, y, Z))
    scores = np.array([[w @ phi(row, y, Z) for y in ys] for row in x])
    levels = [np.mean([w[: F * K] @ phi(row, y, Z)[: F * K] for y in problem.truth]) for row in x]
    np.testing.assert_allclose(problem.chain(w).affinities(x, [Z[y] for y in ys]), scores - np.c_[levels])


def test_both_decoders_match_enumeration(problem, rng):
    Z = problem.Z
    for w in rng.normal(size=(3, (F + K) * K)) * [[0.1], [1], [10]]:
        for x, truth in zip(problem.x, problem.truth):
            plain = {tuple(y): w @ phi(x, y, Z) for y in outputs(problem)}
            augmented = {y: score + delta(truth, y, Z) for y, score in plain.items()}
            assert plain[tuple(problem.chain(w).generate(x, problem.allowed, 3))] == pytest.approx(max(plain.values()))
            rival = loss_augmented_viterbi(w, x, truth, Z, problem.allowed, 3)
            assert augmented[tuple(rival)] == pytest.approx(max(augmented.values()))


def scipy_optimum(problem, C):
    """Eq. 1 as it is written: the unknowns are w and one slack for each example."""
    n, d, Z = len(problem.x), (F + K) * K, problem.Z
    pairs = [(i, y) for i in range(n) for y in outputs(problem)]
    A = [np.append(phi(problem.x[i], problem.truth[i], Z) - phi(problem.x[i], y, Z), np.eye(n)[i]) for i, y in pairs]
    result = minimize(
        lambda v: (v[:d] @ v[:d] / 2 + C * v[d:].mean(), np.append(v[:d], np.full(n, C / n))),
        np.append(np.zeros(d), np.full(n, 20.0)),
        jac=True,
        method="SLSQP",
        constraints=LinearConstraint(A, lb=[delta(problem.truth[i], y, Z) for i, y in pairs]),
        options={"ftol": 1e-9, "maxiter": 500},
    )
    assert result.success
    return result.x[:d], result.fun


@pytest.mark.parametrize("C", [0.3, 10])
def test_the_solver_finds_scipys_optimum(problem, C):
    w, optimum = scipy_optimum(problem, C)
    fit = train_ssvm(*problem.arguments, C, tolerance=1e-4)
    primals, duals = np.transpose(fit.bounds)
    assert fit.converged and fit.objective == pytest.approx(optimum, rel=2e-4)
    assert np.linalg.norm(fit.w - w) ** 2 / 2 <= 2e-4 * optimum  # the objective is strongly convex
    assert duals.max() <= optimum + 1e-6 and primals.min() >= optimum - 1e-6 and np.diff(duals).min() > -1e-8


def test_batches_with_few_tokens_and_dimensions_keep_the_whole_problems_phi(rng, monkeypatch):
    monkeypatch.setattr(chain, "BATCH", 2)
    x, truth, Z = rng.normal(size=(6, F)), [[1, 2], [3], [4, 5, 6], [7], [8, 2], [6]], np.diag(rng.uniform(1, 2, 9))
    batches, true_outputs, batch_phi, *_ = arguments = chain.ChainProblem(x, truth, Z, np.eye(9, k=1) > 0).arguments
    whole = np.mean([phi(row, y, Z) for row, y in zip(x, truth)], axis=0)
    assert np.mean(list(map(batch_phi, batches, true_outputs)), axis=0) == pytest.approx(whole)
    assert max(batch.Z.shape[1] for batch in batches) < 9 and check_problem(*arguments, rng=0) == []


def test_too_few_iterations_are_reported(problem):
    assert not train_ssvm(*problem.arguments, 100, 0.01, iterations=2).converged
