"""The best path of any length through a chain of states (Viterbi 1967).

    score(y) = start[y0] + sum_j unary[j, yj] + sum_j pairwise[yj, yj+1] + stop[last j, last y]
    best[j, b] = unary[j, b] + max_a (best[j - 1, a] + pairwise[a, b])      the best path that is in b at position j

N states, at most L positions. unary (L, N); pairwise (N, N); start (N,); stop (L, N). Minus infinity forbids a choice.
The work is L N^2, where trying every path takes N^L.

>>> unary = np.array([[1.0, 0.0], [0.0, 2.0], [-9.0, -9.0]])
>>> pairwise = np.array([[0.0, -5.0], [0.0, 0.0]])  # state 0 looks best at first, but bars the way to state 1
>>> path = viterbi(unary, pairwise, start=np.zeros(2), stop=np.zeros((3, 2)))
>>> path.states, path.score
([1, 1], 2.0)
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class BestPath:
    states: list[int]  # from 1 to L of them
    score: float
    best: Array  # (L, N): the trellis


def viterbi(unary: Array, pairwise: Array, start: Array, stop: Array) -> BestPath:
    """The path with the highest score. The sums are taken in the dtype of `pairwise`."""
    L, N = unary.shape
    if (pairwise.shape, start.shape, stop.shape) != ((N, N), (N,), (L, N)):
        raise ValueError(f"with unary of shape {(L, N)}, expected pairwise {(N, N)}, start {(N,)} and stop {(L, N)}")
    best = np.empty((L, N), pairwise.dtype)
    best[0] = start + unary[0]
    for j in range(1, L):
        best[j] = unary[j] + (best[j - 1, :, None] + pairwise).max(axis=0)

    finished = best + stop
    last, state = divmod(int(finished.argmax()), N)
    score = float(finished[last, state])
    if not np.isfinite(score):
        raise ValueError("no path has a finite score")

    # Finding L predecessors again is cheaper than keeping a back-pointer for each of the L N cells.
    states = [state]
    for j in reversed(range(last)):
        states.append(int((best[j] + pairwise[:, states[-1]]).argmax()))
    return BestPath(states[::-1], score, best)
