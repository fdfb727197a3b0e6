"""Viterbi with every transition allowed, which is its slowest case."""

import numpy as np

from minicomm.learning.sequence.viterbi import viterbi

SIZE = "200 chains of up to 5 positions, over 600 states; the chains grow"


def workload(scale):
    rng = np.random.default_rng(0)
    unary, stop = rng.standard_normal((2, round(200 * scale), 5, 600), np.float32)
    pairwise, start = rng.standard_normal((600, 600), np.float32), rng.standard_normal(600, np.float32)
    return lambda: viterbi(unary, pairwise, start, stop)
