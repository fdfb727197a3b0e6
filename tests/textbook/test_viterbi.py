from itertools import pairwise, product

import numpy as np
import pytest

from minicomm.learning import viterbi


@pytest.mark.parametrize("seed", range(20))
def test_matches_enumeration(seed):
    rng = np.random.default_rng(seed)
    L, N = rng.integers(1, 5, size=2)
    unary, transitions = rng.normal(size=(L, N)), np.where(rng.random((N, N)) < 0.4, -np.inf, rng.normal(size=(N, N)))
    transitions[0, 0] = 0
    scores = {
        path: unary[range(L), path].sum() + sum(transitions[pair] for pair in pairwise(path))
        for path in product(range(N), repeat=L)
    }
    labels, score = viterbi(unary, transitions)
    assert score == pytest.approx(max(scores.values())) == scores[tuple(labels)]
