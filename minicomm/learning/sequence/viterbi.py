"""The best path of any length through a chain of states (Viterbi 1967).

    score(y) = start[y0] + sum_j unary[j, yj] + sum_j pairwise[yj, yj+1] + stop[last j, last y]
    best[j, b] = unary[j, b] + max_a (best[j - 1, a] + pairwise[a, b])      the best path that is in b at position j

N states, at most L positions, and B chains at once, which share their transitions. unary and stop (B, L, N);
pairwise (N, N); start (N,). Minus infinity forbids a choice. A chain takes L N^2 sums; it has N^L paths.

>>> unary = np.array([[[1.0, 0.0], [0.0, 2.0], [-9.0, -9.0]]])
>>> pairwise = np.array([[0.0, -5.0], [0.0, 0.0]])  # state 0 looks best at first, but bars the way to state 1
>>> found = viterbi(unary, pairwise, start=np.zeros(2), stop=np.zeros((1, 3, 2)))
>>> found.paths, found.scores
([[1, 1]], array([2.]))
"""

from dataclasses import dataclass

import numpy as np

from minicomm.learning.arrays import Reals, checked


@dataclass(frozen=True)
class BestPaths:
    paths: list[list[int]]  # B of them, each of 1 to L states
    scores: Reals  # (B,)
    best: Reals  # (B, L, N): the trellis


def viterbi(unary: Reals, pairwise: Reals, start: Reals, stop: Reals) -> BestPaths:
    """The path with the highest score in each chain. The sums are taken in the dtype of `pairwise`."""
    unary, stop = checked("unary", unary, "B, L, N", finite=False), checked("stop", stop, "B, L, N", finite=False)
    pairwise, start = checked("pairwise", pairwise, "N, N", finite=False), checked("start", start, "N", finite=False)
    if not unary.shape[1] or (pairwise.shape, start.shape, stop.shape) != (
        2 * start.shape,
        unary.shape[2:],
        unary.shape,
    ):
        shapes = ", ".join(str(array.shape) for array in (unary, pairwise, start, stop))
        raise ValueError(f"expected the shapes (B, L, N), (N, N), (N,), (B, L, N), not {shapes}")
    B, L, N = unary.shape
    best = np.full((L, B, N), -np.inf, pairwise.dtype)
    best[0] = start + unary[:, 0]
    leads_on = (pairwise > -np.inf).any(axis=1)
    for j in range(1, L):
        reached = (best[j - 1] > -np.inf).any(axis=0)
        for a in np.flatnonzero(reached & leads_on):  # what is forbidden costs no time
            np.maximum(best[j], best[j - 1, :, a, None] + pairwise[a], out=best[j])
        best[j] += unary[:, j]

    best = best.swapaxes(0, 1)
    finished = (best + stop).reshape(B, L * N)
    scores = finished.max(axis=1)
    if not np.isfinite(scores).all():
        raise ValueError("no path has a finite score")
    paths = [
        _trace_back(trellis, pairwise, *divmod(int(end), N)) for trellis, end in zip(best, finished.argmax(axis=1))
    ]
    return BestPaths(paths, scores, best)


def _trace_back(best: Reals, pairwise: Reals, last: int, state: int) -> list[int]:
    """Finding L predecessors again is cheaper than keeping a back-pointer for each of the L N cells."""
    path = [state]
    for j in reversed(range(last)):
        path.append(int((best[j] + pairwise[:, path[-1]]).argmax()))
    return path[::-1]
