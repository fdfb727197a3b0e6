import numpy as np
import pytest

from minicomm.learning.sequence.qp import solve_simplex_qp


@pytest.mark.parametrize("seed", range(30))
def test_no_corner_is_downhill_from_the_answer(seed):
    """For a convex function on a simplex, that proves the optimum. G is singular, with repeated rows, at any scale."""
    rng = np.random.default_rng(seed)
    g = rng.normal(size=(8, rng.integers(1, 10)))[rng.integers(8, size=12)]
    G, b, total = g @ g.T, rng.normal(size=12), 10.0 ** rng.integers(-2, 4)
    found = solve_simplex_qp(G, b, total * rng.dirichlet(np.ones(12)))
    gradient = G @ found.a - b
    assert found.converged and found.a.min() >= 0 and found.a.sum() == pytest.approx(total)
    assert gradient @ found.a / total - gradient.min() < 1e-6
    assert solve_simplex_qp(G, b, found.a).steps == 1


def test_an_infeasible_start_is_refused():
    with pytest.raises(ValueError, match="no negative entry"):
        solve_simplex_qp(np.eye(2), np.ones(2), np.array([2.0, -1.0]))
