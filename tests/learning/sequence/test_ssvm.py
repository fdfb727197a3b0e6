"""The chain model against its equations, and the solver against SciPy's on a chain with every constraint listed."""

from itertools import pairwise, product, zip_longest

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, minimize

from minicomm.learning.sequence.chain import ChainProblem
from minicomm.learning.sequence.ssvm import train_ssvm

F, K, N = 2, 3, 4


@pytest.fixture(params=range(3))
def problem(request):
    rng = np.random.default_rng(request.param)
    allowed = np.ones((N, N), bool)
    allowed[2, 2] = allowed[0, 3] = False  # so the last truth is not among its own rivals
    Z = rng.normal(size=(N, K)) * (rng.random((N, K)) < 0.7)
    return ChainProblem(rng.normal(size=(4, F)), [[1, 2, 3], [2], [1, 1], [3, 2]], Z, allowed)


def outputs(problem):
    every = [list(y) for length in (1, 2, 3) for y in product(range(1, N), repeat=length)]
    return [y for y in every if all(problem.allowed[pair] for pair in pairwise([0, *y, 0]))]


def phi(x, y, Z):
    pairs = sum(np.kron(Z[a], Z[b]) for a, b in pairwise([0, *y, 0]))
    return np.append(sum(np.kron(x, Z[token]) for token in y), pairs)


def delta(y, other, Z):
    return sum(np.linalg.norm(Z[a] - Z[b]) for a, b in zip_longest(y, other, fillvalue=0))


def test_features_losses_and_affinities_are_equation_2(problem, rng):
    x, Z, w, ys = problem.x, problem.Z, rng.normal(size=(F + K) * K), [[3], [1, 2, 1], [1, 1], [2, 3, 3]]
    np.testing.assert_allclose(problem.features(ys).toarray(), [phi(row, y, Z) for row, y in zip(x, ys)], atol=1e-12)
    np.testing.assert_allclose(problem.losses(ys), [delta(*pair, Z) for pair in zip(problem.truth, ys)], atol=1e-7)
    scores = np.array([[w @ phi(row, y, Z) for y in ys] for row in x])
    levels = [np.mean([w[: F * K] @ phi(row, y, Z)[: F * K] for y in problem.truth]) for row in x]
    np.testing.assert_allclose(problem.chain(w).affinities(x, [Z[y] for y in ys]), scores - np.c_[levels])


def test_both_decoders_match_enumeration(problem, rng):
    Z = problem.Z
    for w in rng.normal(size=(3, (F + K) * K)) * [[0.1], [1], [10]]:
        for x, truth, rival in zip(problem.x, problem.truth, problem.most_violating(w)):
            plain = {tuple(y): w @ phi(x, y, Z) for y in outputs(problem)}
            augmented = {y: score + delta(truth, y, Z) for y, score in plain.items()}
            assert plain[tuple(problem.chain(w).generate(x, problem.allowed, 3))] == pytest.approx(max(plain.values()))
            assert augmented[tuple(rival)] == pytest.approx(max(augmented.values()), abs=1e-4)


def scipy_optimum(problem, C):
    """Eq. 1 as it is written: the unknowns are w and one slack for each example."""
    n, d, Z = len(problem.x), (F + K) * K, problem.Z
    pairs = [(i, y) for i in range(n) for y in [problem.truth[i], *outputs(problem)]]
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
    fit = train_ssvm(problem, C, tolerance=1e-5)
    primals, duals = np.transpose([(step.primal, step.dual) for step in fit.history])
    assert fit.converged and primals[-1] == pytest.approx(optimum, rel=2e-5)
    assert np.linalg.norm(fit.w - w) ** 2 / 2 <= 2e-5 * optimum  # the objective is strongly convex
    assert duals.max() <= optimum + 1e-6 and primals.min() >= optimum - 1e-6
    assert np.diff(duals).min() > -1e-8 and np.diff(primals).max() <= 0


def test_too_few_iterations_are_reported(problem):
    with pytest.warns(UserWarning, match="stopped at a gap"):
        assert not train_ssvm(problem, 100, iterations=2).converged


def test_one_output_only_needs_no_weights():
    fit = train_ssvm(ChainProblem(np.eye(2), [[1], [1]], np.eye(2), np.ones((2, 2), bool)), C=1)
    assert fit.converged and not fit.w.any()


def test_refusals(problem):
    with pytest.raises(ValueError, match="C must be"):
        train_ssvm(problem, 0)
    for x in np.nan * problem.x, problem.x[:1]:
        with pytest.raises(ValueError, match="one finite row"):
            ChainProblem(x, problem.truth, problem.Z, problem.allowed)
