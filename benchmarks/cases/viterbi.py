"""Viterbi with every transition allowed."""

import numpy as np

from minicomm.learning import viterbi

SIZE = "a chain of 200 positions, over 600 labels; the positions grow"


def workload(scale):
    rng = np.random.default_rng(0)
    unary, pairwise = rng.normal(size=(round(200 * scale), 600)), rng.normal(size=(600, 600))
    return lambda: viterbi(unary, pairwise)
