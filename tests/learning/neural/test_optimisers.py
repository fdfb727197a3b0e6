import numpy as np

from minicomm.learning.neural.optimisers import Adam


def test_adam_matches_the_papers_algorithm(rng):
    w = rng.normal(size=4)
    adam, expected, m, v = Adam([w], rate=0.01), w.copy(), 0, 0
    for t, g in enumerate(rng.normal(size=(5, 4)), 1):
        adam.step([g])
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
        expected -= 0.01 * m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
    np.testing.assert_allclose(w, expected)
