"""The chain model of `minicomm.textbook.joint_features`, and its training set as a structured SVM takes it.

Viterbi over all N tokens costs N^2 sums a position, for each example at each iteration. So the examples are dealt into
batches, and an example's rivals are all the allowed outputs made of its batch's tokens (in-batch negatives). A batch is
one input of the solver, with the mean of its examples' phi and loss.

F features; N tokens, embedded as the rows of Z (N, K). Token b may follow token a if `allowed[a, b]`.

>>> from minicomm.learning import train_ssvm
>>> allowed = np.ones((3, 3), bool)
>>> problem = ChainProblem(x=np.eye(2), truth=[[1, 2], [2]], Z=np.eye(3), allowed=allowed)
>>> chain = problem.chain(train_ssvm(*problem.arguments, C=100, tolerance=0.01).w)
>>> [chain.generate(x, allowed, longest=2) for x in np.eye(2)]
[[1, 2], [2]]
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from minicomm.arrays import Flags, Floats, Indices, Reals
from minicomm.textbook.joint_features import STOP, chain_scores, joint_features, loss_augmented_viterbi, sequence_loss
from minicomm.textbook.viterbi import viterbi

BATCH = 20  # examples; they have some 50 tokens, of which Viterbi's sums take about as long as its calls
TEMPERATURE = 0.3  # of the spread of the tokens' scores: the noise that sampling adds to each


@dataclass(frozen=True, repr=False)
class Chain:
    Wx: Reals  # (F, K)
    Wz: Reals  # (K, K)
    Z: Reals
    centre: Reals  # (K,): the mean of sum_j z_j over the training outputs
    viterbi: Callable[..., Any] = viterbi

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
        tokens = np.flatnonzero(allowed.any(axis=0))  # the stop, and all that can be reached
        w = np.vstack([self.Wx, self.Wz])
        unary, pairwise = chain_scores(w, x, self.Z[tokens], allowed[np.ix_(tokens, tokens)], longest)
        if rng is not None:
            unary[:, 1:] += TEMPERATURE * (x @ self.Wx @ self.Z.T).std() * rng.gumbel(size=len(tokens) - 1)
        labels, *_ = self.viterbi(unary, pairwise)
        return [int(tokens[label]) for label in labels if label != STOP]


class Batch(NamedTuple):
    """A few examples with an output for each, as a small problem: it has only the tokens and dimensions in use."""

    x: Reals
    y: list[list[int]]
    Z: Reals
    allowed: Flags
    entries: Indices  # where its w lies in the whole problem's


@dataclass(frozen=True)
class ChainProblem:
    x: Reals
    truth: Sequence[list[int]]
    Z: Reals
    allowed: Flags
    joint_features: Callable[..., Any] = joint_features
    sequence_loss: Callable[..., Any] = sequence_loss
    loss_augmented_viterbi: Callable[..., Any] = loss_augmented_viterbi

    @property
    def arguments(self) -> tuple[Any, Any, Any, Any, Any]:
        """The first five of `train_ssvm`. A batch is its own output, since the loss needs its Z too."""
        order = np.random.default_rng(0).permutation(len(self.x))
        batches = [self._batch(rows) for rows in np.array_split(order, math.ceil(len(order) / BATCH))]
        return batches, batches, self._phi, self._loss, self._most_violated

    def chain(self, w: Reals) -> Chain:
        """The model that the flat weights stand for."""
        Wx, Wz = np.split(np.reshape(w, (-1, self.Z.shape[1])), [self.x.shape[1]])
        return Chain(Wx, Wz, self.Z, centre=self.Z[np.concatenate(self.truth)].sum(axis=0) / len(self.truth))

    def _batch(self, rows: Indices) -> Batch:
        tokens = np.unique([STOP, *(token for i in rows for token in self.truth[i])])
        truth = [np.searchsorted(tokens, self.truth[i]).tolist() for i in rows]
        allowed = self.allowed[np.ix_(tokens, tokens)]
        for y in truth:  # the truth is among its own rivals, so that no slack is negative
            allowed[[STOP, *y], [*y, STOP]] = True
        F, K, used = self.x.shape[1], self.Z.shape[1], np.flatnonzero(self.Z[tokens].any(axis=0))
        entries = np.append(np.arange(F), F + used)[:, None] * K + used
        return Batch(self.x[rows], truth, self.Z[np.ix_(tokens, used)], allowed, entries.ravel())

    def _phi(self, batch: Batch, found: Batch) -> Floats:
        phi = np.zeros((self.x.shape[1] + self.Z.shape[1]) * self.Z.shape[1])
        phi[batch.entries] = sum(self.joint_features(x, y, batch.Z) for x, y in zip(batch.x, found.y)) / len(batch.x)
        return phi

    def _loss(self, true: Batch, found: Batch) -> float:
        return float(np.mean([self.sequence_loss(y_true, y, true.Z) for y_true, y in zip(true.y, found.y)]))

    def _most_violated(self, w: Floats, batch: Batch, true: Batch) -> Batch:
        w, Z, allowed, longest = np.asarray(w)[batch.entries], batch.Z, batch.allowed, max(map(len, true.y))
        rivals = [self.loss_augmented_viterbi(w, x, y, Z, allowed, longest) for x, y in zip(batch.x, true.y)]
        return batch._replace(y=rivals)
