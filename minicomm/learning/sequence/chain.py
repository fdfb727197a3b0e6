"""The chain model that a structured SVM trains to turn a vector into tokens (Yan et al. 2016, Section IV-A, Eq. 2).

    phi(x, y) = [ sum_j x (outer) zj ,  sum_j zj (outer) zj+1 ]         so that, with w = [Wx, Wz],
    w . phi   = sum_j x' Wx zj  +  sum_j zj' Wz zj+1
    loss(y, y') = sum_j |zj - z'j|

The stop token stands before the first token and after the last in the second sum, and pads the shorter sequence in the
loss. Both the score and the loss split by position, so Viterbi finds the best y, with the loss added or without.

F features; N tokens, embedded in K dimensions as the rows of Z (N, K), of which row STOP is the stop. Wx (F, K);
Wz (K, K). An output y is a list of row numbers, without the stop. Token b may follow token a if `allowed[a, b]`;
row STOP says which may come first, and column STOP which may come last.

>>> from minicomm.learning.sequence.ssvm import train_ssvm
>>> problem = ChainProblem(x=np.eye(2), truth=[[1, 2], [2]], Z=np.eye(3), allowed=np.ones((3, 3), bool))
>>> chain = problem.chain(train_ssvm(problem, C=100).w)
>>> [chain.generate(x, problem.allowed, longest=2) for x in np.eye(2)]
[[1, 2], [2]]
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from minicomm.learning.arrays import Flags, Floats, Reals
from minicomm.learning.neural.captioner import STOP
from minicomm.learning.sequence.viterbi import viterbi

TEMPERATURE = 0.3  # of the spread of the tokens' scores: the noise that sampling adds to each


@dataclass(frozen=True)
class Chain:
    Wx: Reals
    Wz: Reals
    Z: Reals
    centre: Reals  # (K,): the mean of sum_j zj over the training outputs

    def affinities(self, x: Reals, sequences: Sequence[Reals]) -> Reals:
        """Entry i, j is w . phi(x[i], sequence j) - x[i]' Wx centre. A sequence is its embeddings, so it may be new.

        Training only compares outputs for one x, so it leaves each x's level arbitrary. The second term removes that
        level, which changes no argmax over y and makes the scores of different x comparable.
        """
        sums = np.array([z.sum(axis=0) for z in sequences]) - self.centre
        closed = (np.vstack([self.Z[STOP], z, self.Z[STOP]]) for z in sequences)
        return np.asarray(x @ self.Wx @ sums.T + [((z[:-1] @ self.Wz) * z[1:]).sum() for z in closed])

    def generate(self, x: Reals, allowed: Flags, longest: int, rng: np.random.Generator | None = None) -> list[int]:
        """The output with the highest score, or with `rng` the highest after noise is added to each token's."""
        scores = self.Z @ (x @ self.Wx)
        if rng is not None:
            scores = scores + TEMPERATURE * scores.std() * rng.gumbel(size=len(scores))
        pairs = np.where(allowed, self.Z @ self.Wz @ self.Z.T, -np.inf)
        return _best_outputs(np.tile(scores, (1, longest, 1)), pairs, np.zeros((1, longest)))[0]


def _best_outputs(unary: Reals, pairs: Reals, length_scores: Reals) -> list[list[int]]:
    """Viterbi over the tokens. The stop is no state: its row and column of `pairs` score starting and stopping."""
    start, stop = pairs[STOP], pairs[:, STOP] + length_scores[:, :, None]
    bar_stop = np.where(np.arange(len(pairs)) == STOP, -np.inf, 0).astype(pairs.dtype)
    return viterbi(unary, pairs + bar_stop, start + bar_stop, stop).paths


class ChainProblem:
    """Training examples, as `train_ssvm` wants them. Rivals are allowed outputs, up to the longest truth."""

    def __init__(self, x: Reals, truth: Sequence[list[int]], Z: Reals, allowed: Flags) -> None:
        if len(x) != len(truth) or not truth or not all(truth) or not np.isfinite(x).all():
            raise ValueError("expected one finite row of x and one output of at least one token for each example")
        self.x, self.truth, self.Z, self.allowed = x, truth, Z, allowed
        self.longest = max(map(len, truth))
        self.padded_truth = self._padded(truth)
        squares = (Z**2).sum(axis=1)
        self.distances = np.sqrt(np.maximum(squares[:, None] + squares - 2 * Z @ Z.T, 0))  # (N, N)
        np.fill_diagonal(self.distances, 0)
        self.centre = Z[np.concatenate(truth)].sum(axis=0) / len(truth)

    def chain(self, w: Reals) -> Chain:
        """The model that the flat weights stand for."""
        W = w.reshape(-1, self.Z.shape[1])
        return Chain(W[: self.x.shape[1]], W[self.x.shape[1] :], self.Z, self.centre)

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

    def losses(self, outputs: Sequence[list[int]]) -> Floats:
        return np.asarray(self.distances[self.padded_truth, self._padded(outputs)].sum(axis=1), dtype=float)

    def most_violating(self, w: Reals) -> list[list[int]]:
        chain = self.chain(w)
        pairs = np.where(self.allowed, self.Z @ chain.Wz @ self.Z.T, -np.inf)
        scores = self.x @ chain.Wx @ self.Z.T  # (n, N)
        losses = self.distances[self.padded_truth]  # (n, longest, N): of each token at each position
        padding = losses[:, :, STOP]
        left_empty = padding.sum(axis=1, keepdims=True) - padding.cumsum(axis=1)  # the loss after each last position
        return _best_outputs(scores[:, None] + losses, pairs.astype(np.float32), left_empty)  # float32 halves the time

    def _padded(self, outputs: Sequence[list[int]]) -> NDArray[np.int_]:
        return np.array([y + [STOP] * (self.longest - len(y)) for y in outputs])
