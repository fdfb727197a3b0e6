from dataclasses import astuple

import numpy as np
import pytest
from scipy.stats import rankdata

from minicomm.learning.text.retrieval import Retrieval, chance_retrieval, score_retrieval, true_ranks


def test_ranks_match_scipys_with_ties(rng):
    affinities = rng.integers(4, size=(30, 30))
    np.testing.assert_array_equal(true_ranks(affinities), rankdata(-affinities, axis=1).diagonal())


def test_perfect_constant_and_random_scores(rng):
    assert score_retrieval(np.eye(40)) == Retrieval(1, 1, 1)
    assert score_retrieval(np.ones((40, 40))) == Retrieval(0, 0, 20.5)
    random = np.mean([astuple(score_retrieval(rng.random((40, 40)))) for _ in range(300)], axis=0)
    np.testing.assert_allclose(random, astuple(chance_retrieval(40)), rtol=0.15)


@pytest.mark.parametrize("affinities", [np.ones((2, 3)), [[np.nan]], np.ones((0, 0))])
def test_refusals(affinities):
    with pytest.raises(ValueError, match="square matrix"):
        true_ranks(affinities)
