"""The chain model that a structured SVM trains to turn a vector into tokens (Yan et al. 2016, Section IV-A, Eq. 2).

    phi(x, y) = [ sum_j x (outer) zj ,  sum_j zj (outer) zj+1 ]         so that, with w = [Wx, Wz],
    w . phi   = sum_j x' Wx zj  +  sum_j zj' Wz zj+1
    loss(y, y') = sum_j |zj - z'j|

The stop token stands before the first token and after the last in the second sum, and pads the shorter sequence in the
loss. Both the score and the loss split by position, so Viterbi finds the best y, with the loss added or without.

F features; N tokens, embedded in K dimensions as the rows of Z (N, K), of which row STOP is the stop. Wx (F, K);
Wz (K, K). An output y is a list of row numbers, without the stop.

>>> from minicomm.learning.ssvm import train_ssvm
>>> problem = ChainProblem(x=np.eye(2), truth=[[1, 2], [2]], Z=np.eye(3))
>>> chain = problem.chain(train_ssvm(problem, C=100).w)
>>> [chain.generate(x, np.ones((3, 3), bool), longest=2) for x in np.eye(2)]
[[1, 2], [2]]
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from minicomm.learning.captioner import STOP
from minicomm.learning.viterbi import viterbi

Array = NDArray[np.floating[Any]]

TEMPERATURE = 0.3  # of the spread of the tokens' scores: the noise that sampling adds to each


@dataclass(frozen=True)
class Chain:
    Wx: Array
    Wz: Array
    Z: Array

    def affinities(self, x: Array, sequences: Sequence[Array]) -> Array:
        """Entry i, j is w . phi(x[i], sequence j). A sequence is given by its embeddings, so it may hold new tokens."""
        sums = np.array([z.sum(axis=0) for z in sequences])
        closed = (np.vstack([self.Z[STOP], z, self.Z[STOP]]) for z in sequences)
        return np.asarray(x @ self.Wx @ sums.T + [((z[:-1] @ self.Wz) * z[1:]).sum() for z in closed])

    def generate(
        self, x: Array, allowed: NDArray[np.bool_], longest: int, rng: np.random.Generator | None = None
    ) -> list[int]:
        """The output with the highest score, or with `rng` the highest after noise is added to each token's.

        Token b may follow token a if `allowed[a, b]`. Row STOP says which may come first.
        """
        scores = self.Z @ (x @ self.Wx)
        if rng is not None:
            scores = scores + TEMPERATURE * scores.std() * rng.gumbel(size=len(scores))
        pairs = np.where(allowed, self.Z @ self.Wz @ self.Z.T, -np.inf)
        return _best_output(np.tile(scores, (longest, 1)), pairs, np.zeros(longest))


def _best_output(unary: Array, pairs: Array, length_scores: Array) -> list[int]:
    """Viterbi over the tokens, with the stop's row and column of `pairs` as the scores of starting and stopping."""
    unary[:, STOP] = -np.inf
    return viterbi(unary, pairs, start=pairs[STOP], stop=pairs[:, STOP] + length_scores[:, None]).states


class ChainProblem:
    """Training examples, as `train_ssvm` wants them. Outputs are at most as long as the longest true one."""

    def __init__(self, x: Array, truth: Sequence[list[int]], Z: Array) -> None:
        if len(x) != len(truth) or not truth or not all(truth) or not np.isfinite(x).all():
            raise ValueError("expected one finite row of x and one output of at least one token for each example")
        self.x, self.truth, self.Z = x, truth, Z
        self.longest = max(map(len, truth))
        self.padded_truth = self._padded(truth)
        squares = (Z**2).sum(axis=1)
        self.distances = np.sqrt(np.maximum(squares[:, None] + squares - 2 * Z @ Z.T, 0))  # (N, N)
        np.fill_diagonal(self.distances, 0)

    def chain(self, w: Array) -> Chain:
        """The model that the flat weights stand for."""
        W = w.reshape(-1, self.Z.shape[1])
        return Chain(W[: self.x.shape[1]], W[self.x.shape[1] :], self.Z)

    def features(self, outputs: Sequence[list[int]]) -> csr_array:
        F, K = self.x.shape[1], self.Z.shape[1]
        values, columns = [], []
        for x, y in zip(self.x, outputs):
            z = self.Z[[STOP, *y, STOP]]
            used = np.flatnonzero(z.any(axis=0))  # a bag of words uses few of the K dimensions
            z = z[:, used]
            phi = np.vstack([np.outer(x, z[1:-1].sum(axis=0)), z[:-1].T @ z[1:]])  # Eq. 2
            places = np.append(np.arange(F), F + used)[:, None] * K + used
            values.append(phi[phi != 0])
            columns.append(places[phi != 0].astype(np.int32))
        starts = np.cumsum([0, *map(len, values)], dtype=np.int32)
        return csr_array((np.concatenate(values), np.concatenate(columns), starts), shape=(len(outputs), (F + K) * K))

    def losses(self, outputs: Sequence[list[int]]) -> NDArray[np.float64]:
        return np.asarray(self.distances[self.padded_truth, self._padded(outputs)].sum(axis=1), dtype=float)

    def most_violating(self, w: Array) -> list[list[int]]:
        chain = self.chain(w)
        pairs = (self.Z @ chain.Wz @ self.Z.T).astype(np.float32)  # halves Viterbi's time, which is most of training
        outputs = []
        for scores, y in zip(self.x @ chain.Wx @ self.Z.T, self.padded_truth):
            losses = self.distances[y]  # (longest, N): of each token at each position
            after_stopping = losses[:, STOP].sum() - losses[:, STOP].cumsum()  # the loss of the positions left empty
            outputs.append(_best_output(scores + losses, pairs, after_stopping))
        return outputs

    def _padded(self, outputs: Sequence[list[int]]) -> NDArray[np.int_]:
        return np.array([y + [STOP] * (self.longest - len(y)) for y in outputs])
