"""The Viterbi algorithm: the best sequence of labels in a chain, by dynamic programming (Viterbi 1967).

    score(y) = sum_t unary[t, y_t] + sum_t pairwise[y_(t-1), y_t]

L positions and N labels make N^L sequences. But the best one that has label j at position t must begin with the best
one that has some label i at t - 1. So one table, the trellis, holds all that is needed, and takes L N^2 sums:

    delta[t, j] = unary[t, j] + max_i (delta[t - 1, i] + pairwise[i, j])

A back-pointer remembers each cell's best i. In a hidden Markov model the scores are log-probabilities.

>>> unary = np.array([[1.0, 0.0], [0.0, 2.0]])
>>> pairwise = np.array([[0.0, -5.0], [0.0, 0.0]])  # label 0 looks best at first, but bars the way to label 1
>>> viterbi(unary, pairwise)
Path(labels=[1, 1], score=2.0)
"""

from typing import NamedTuple

import numpy as np


class Path(NamedTuple):
    labels: list[int]
    score: float


def fill_trellis(unary: np.ndarray, pairwise: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """delta and the back-pointers, both (L, N). The back-pointers of position 0 mean nothing."""
    delta, back = np.zeros(np.shape(unary)), np.zeros(np.shape(unary), dtype=int)
    delta[0] = unary[0]
    for t in range(1, len(unary)):
        candidates = delta[t - 1][:, None] + pairwise  # [i, j]: reach label j from label i
        back[t] = candidates.argmax(axis=0)
        delta[t] = unary[t] + candidates.max(axis=0)
    return delta, back


def viterbi(unary: np.ndarray, pairwise: np.ndarray) -> Path:
    """The best labels. `unary` is (L, N), and `pairwise[i, j]` scores label i followed by label j."""
    if np.ndim(unary) != 2 or np.shape(pairwise) != np.shape(unary)[1:] * 2:
        raise ValueError(f"expected unary (L, N) and pairwise (N, N), not {np.shape(unary)} and {np.shape(pairwise)}")
    delta, back = fill_trellis(unary, pairwise)
    labels = [int(delta[-1].argmax())]
    for t in reversed(range(1, len(unary))):
        labels.insert(0, int(back[t, labels[0]]))
    return Path(labels, float(delta[-1].max()))
