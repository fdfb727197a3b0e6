from itertools import pairwise, product

import numpy as np
import pytest

from minicomm.learning.sequence.viterbi import viterbi


def score(path, unary, transitions, start, stop):
    steps = sum(transitions[a, b] for a, b in pairwise(path))
    return start[path[0]] + sum(unary[j, state] for j, state in enumerate(path)) + steps + stop[len(path) - 1, path[-1]]


@pytest.mark.parametrize("seed", range(20))
def test_matches_enumeration(seed):
    rng = np.random.default_rng(seed)
    L, N = rng.integers(1, 5, size=2)
    unary, stop = rng.normal(size=(2, 3, L, N))
    transitions, start = np.where(rng.random((N, N)) < 0.4, -np.inf, rng.normal(size=(N, N))), rng.normal(size=N)
    start[1:2] = unary[0, -1, 2:] = -np.inf
    paths = [list(path) for length in range(1, L + 1) for path in product(range(N), repeat=length)]
    found = viterbi(unary, transitions, start, stop)
    for chain in range(3):
        scores = [score(path, unary[chain], transitions, start, stop[chain]) for path in paths]
        assert found.paths[chain] == paths[np.argmax(scores)]
        assert found.scores[chain] == pytest.approx(max(scores))


def test_refusals():
    zeros = np.zeros((1, 2, 3))
    with pytest.raises(ValueError, match="no path"):
        viterbi(zeros, np.eye(3), np.full(3, -np.inf), zeros)
    with pytest.raises(ValueError, match="expected the shapes"):
        viterbi(zeros, np.eye(2), np.zeros(3), zeros)
