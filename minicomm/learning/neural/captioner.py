"""The captioner of `minicomm.textbook.embedding_loss`, trained as in the paper: batches, dropout and early stopping.

It calls whichever LSTM and Euclidean loss it is given: ours on a whole batch, and any other on one item at a time.

B sequences; S predictions, a token or a stop each; F features; H units; N tokens, embedded as the rows of Z (N, K).
A sequence is given by its embeddings (length, K), without the stop, so its tokens need not be among the N.

>>> Z, x = np.eye(3), np.array([[1.0], [-1.0]])
>>> fit = train_captioner(x, [Z[[1, 2]], Z[[2]]], Z, np.random.default_rng(0), units=8, dropout=0)
>>> [fit.captioner.generate(row, np.ones((3, 3), bool), longest=4) for row in x]
[[1, 2], [2]]
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.special import log_softmax, softmax

from minicomm.arrays import Flags, Indices, Reals, Seed, reals
from minicomm.learning.neural.lstm import lstm_backward, lstm_forward
from minicomm.learning.neural.optimisers import Adam
from minicomm.textbook.embedding_loss import Weights, euclidean_loss, inputs
from minicomm.textbook.joint_features import STOP

UNITS, DROPOUT = 64, 0.3  # the units are the paper's "embedding size": the width of Wx x and Wz z, and of the LSTM
BATCH, LEARNING_RATE = 50, 0.01  # the paper's
PATIENCE = 12  # epochs with no better validation loss before training stops
AVERAGING = 0.25  # the weights kept are a running mean over about 1 / this many epochs, which evens out Adam's jitter
FORGET_BIAS, X_GAIN = 3.0, 3.0  # at first, a cell keeps 95% of itself a step, and x enters at three times its scale
TEMPERATURES = {"euclidean": 0.05, "nll": 1.0}  # by loss: a token that costs this much more is drawn e times less
TIE = 1e-5  # squared distances that differ by less are equal: float32's rounding, for embeddings of about unit length


class Batch(NamedTuple):
    """Sequences packed as in lstm.py. The LSTM reads B rows for x, then one for each prediction."""

    x: Reals  # (B, F), the longest sequence's first
    previous: Reals  # (S, K): the embedding before each prediction, or zero
    z: Reals  # (S, K): its target
    owners: Indices  # (B + S,): the sequence of each row that is read, numbered as it was given
    sizes: list[int]  # the rows of each step


def make_batch(x: Reals, sequences: Sequence[Reals], Z: Reals) -> Batch:
    lengths = np.array([len(sequence) for sequence in sequences])
    padded = np.zeros((lengths.max() + 2, len(lengths), Z.shape[1]), Z.dtype)  # a zero, the sequence, its stop
    for i, sequence in enumerate(sequences):
        if len(sequence) and np.shape(sequence)[1:] != Z.shape[1:]:
            raise ValueError(f"expected each sequence as embeddings (length, {Z.shape[1]}); for token ids pass Z[ids]")
        padded[1 : lengths[i] + 1, i], padded[lengths[i] + 1, i] = sequence, Z[STOP]
    order = np.argsort(-lengths, kind="stable")
    steps, ranks = np.nonzero(np.arange(len(padded) - 1)[:, None] <= lengths[order])
    previous, z = padded[steps, order[ranks]], padded[steps + 1, order[ranks]]
    sizes = [len(order), *np.bincount(steps).tolist()]
    return Batch(np.asarray(x, Z.dtype)[order], previous, z, np.append(order, order[ranks]), sizes)


def likelihood_loss(scores: Reals, z: Reals, Z: Reals) -> tuple[Reals, Reals]:
    """For rows of predictions: minus the log-probability of the token nearest to z, or its mean if several tie."""
    distances = (Z**2).sum(axis=1) - 2 * z @ Z.T  # squared, less |z|^2, which is the same for every token
    nearest = distances <= distances.min(axis=1, keepdims=True) + TIE
    q = nearest / nearest.sum(axis=1, keepdims=True, dtype=scores.dtype)
    log_p = log_softmax(scores, axis=1)
    return -(q * log_p).sum(axis=1), np.exp(log_p) - q


@dataclass(frozen=True, repr=False)
class Captioner:
    weights: Weights
    Z: Reals
    loss: str  # a key of TEMPERATURES
    lstm_forward: Callable[..., Any] = lstm_forward
    lstm_backward: Callable[..., Any] = lstm_backward
    euclidean_loss: Callable[..., Any] = euclidean_loss

    def loss_and_gradients(self, batch: Batch, keep: Reals) -> tuple[float, Weights]:
        """The mean over sequences of each one's mean loss. `keep` (2, B + S, H) is the dropout, in and out."""
        B, (keep_in, keep_out) = len(batch.x), keep
        outputs, backward = self._read(batch, keep_in)
        h = outputs[B:] * keep_out[B:]
        losses, dscores = self._losses(h, batch.z)
        owners = batch.owners[B:]
        shares = (1 / np.bincount(owners)[owners] / B).astype(h.dtype)  # of each prediction in the mean of means

        dscores *= shares[:, None]
        dh = np.zeros_like(outputs)
        dh[B:] = dscores @ self.weights.Wp * keep_out[B:]
        dW, dU, db, du = backward(dh)
        du *= keep_in
        dWx, dWz = du[:B].T @ batch.x, du[B:].T @ batch.previous
        return float(shares @ losses), Weights(dWx, dWz, dW, dU, db, dscores.T @ h, dscores.sum(axis=0))

    def losses(self, batch: Batch) -> Reals:
        """Each sequence's mean loss, (B,)."""
        B = len(batch.x)
        losses, _ = self._losses(self._read(batch, keep=1.0)[0][B:], batch.z)
        return np.bincount(batch.owners[B:], losses) / np.bincount(batch.owners[B:])

    def affinities(self, x: Reals, sequences: Sequence[Reals]) -> Reals:
        """Entry i, j is minus the loss of sequence j, given x[i]."""
        batch = make_batch(np.zeros((len(sequences), x.shape[1])), sequences, self.Z)
        return -np.array([self.losses(batch._replace(x=batch.x + row)) for row in x.astype(self.Z.dtype)])

    def next_costs(self, x: Reals, tokens: Sequence[int]) -> Reals:
        """The loss (N,) that each token would bring if it came after `tokens`."""
        w = self.weights
        h, *_ = self.lstm_forward(w.W, w.U, w.b, inputs(w, x, self.Z[list(tokens)]))
        scores = w.Wp @ h[-1] + w.bp
        if self.loss == "nll":
            return np.asarray(-log_softmax(scores))
        return np.asarray(((softmax(scores) @ self.Z - self.Z) ** 2).sum(axis=1) / 2)

    def generate(self, x: Reals, allowed: Flags, longest: int, rng: Seed = None) -> list[int]:
        """Take the cheapest token at each step, or with `rng` draw among the cheap ones.

        Token b may follow token a if `allowed[a, b]`. Row STOP says which may come first.
        """
        allowed, rng = np.asarray(allowed), None if rng is None else np.random.default_rng(rng)
        tokens: list[int] = []
        while len(tokens) < longest:
            costs = self.next_costs(x, tokens)
            if rng is not None:  # the least of costs with Gumbel noise is a draw from their softmax
                costs = costs - TEMPERATURES[self.loss] * rng.gumbel(size=len(costs))
            token = int(np.where(allowed[tokens[-1] if tokens else STOP], costs, np.inf).argmin())
            if token == STOP:
                break
            tokens.append(token)
        return tokens

    def _read(self, batch: Batch, keep: Reals | float) -> tuple[Reals, Callable[[Reals], Sequence[Reals]]]:
        """The LSTM's output for each row of the batch, and its backward pass."""
        Wx, Wz, W, U, b, *_ = self.weights
        u = np.concatenate([batch.x @ Wx.T, batch.previous @ Wz.T]) * keep
        if (self.lstm_forward, self.lstm_backward) == (lstm_forward, lstm_backward):
            h, cache = lstm_forward(W, U, b, u, batch.sizes)
            return h, partial(lstm_backward, cache=cache)

        sequences = [np.flatnonzero(batch.owners == i) for i in range(len(batch.x))]
        packing = np.argsort(np.concatenate(sequences))
        outputs, caches = zip(*(self.lstm_forward(W, U, b, u[rows]) for rows in sequences))

        def backward(dh: Reals) -> Sequence[Reals]:
            dW, dU, db, du = zip(*(self.lstm_backward(dh[rows], own) for rows, own in zip(sequences, caches)))
            return np.sum(dW, axis=0), np.sum(dU, axis=0), np.sum(db, axis=0), np.concatenate(du)[packing]

        return np.concatenate(outputs, dtype=u.dtype)[packing], backward

    def _losses(self, h: Reals, z: Reals) -> tuple[Reals, Reals]:
        scores = h @ self.weights.Wp.T
        scores += self.weights.bp
        if self.loss == "nll":
            return likelihood_loss(scores, z, self.Z)
        if self.euclidean_loss is euclidean_loss:
            return euclidean_loss(scores, z, self.Z)
        losses, dscores = zip(*(self.euclidean_loss(row, target, self.Z) for row, target in zip(scores, z)))
        return np.array(losses), np.array(dscores, h.dtype)


def initial_weights(F: int, H: int, Z: Reals, rng: np.random.Generator) -> Weights:
    """Random matrices that keep their input's scale. x is read only once, so it starts loud and slow to fade."""
    N, K = Z.shape
    shapes = (H, F), (H, K), (4 * H, H), (4 * H, H), (N, H)
    Wx, Wz, W, U, Wp = (rng.normal(0, shape[1] ** -0.5, shape) for shape in shapes)
    b = np.repeat([0.0, FORGET_BIAS, 0.0, 0.0], H)
    return Weights(*(w.astype(Z.dtype) for w in (X_GAIN * Wx, Wz, W, U, b, Wp, np.zeros(N))))


@dataclass(frozen=True)
class CaptionerFit:
    captioner: Captioner
    epochs: int  # how many the captioner has had: the number with the least validation loss, or else all
    training_losses: list[float] = field(repr=False)  # by epoch, with dropout
    validation_losses: list[float] = field(repr=False)


def train_captioner(
    x: Reals,
    sequences: Sequence[Reals],
    Z: Reals,
    rng: Seed = None,
    *,
    loss: str = "euclidean",
    units: int = UNITS,
    dropout: float = DROPOUT,
    epochs: int = 150,
    validation: tuple[Reals, Sequence[Reals]] | None = None,
    **functions: Callable[..., Any],
) -> CaptionerFit:
    """Train by Adam, in float32. With `validation` (its x and sequences), stop early and keep the best epoch.

    `functions` may be your own `lstm_forward`, `lstm_backward` and `euclidean_loss`.
    """
    x, Z, rng = reals("x", x, "B, F"), reals("Z", Z, "N, K").astype(np.float32), np.random.default_rng(rng)
    if loss not in TEMPERATURES or not 0 <= dropout < 1:
        raise ValueError(f"expected a loss of euclidean or nll, and a dropout from 0 to below 1, not {loss}, {dropout}")
    if len(x) != len(sequences) or not len(x):
        raise ValueError(f"expected one finite row of x for each of the {len(sequences)} sequences, and at least one")
    model = Captioner(initial_weights(x.shape[1], units, Z, rng), Z, loss, **functions)
    adam, means = Adam(model.weights, LEARNING_RATE), list[Reals]()
    training_losses, validation_losses = list[float](), list[float]()
    for epoch in range(1, epochs + 1):
        training_losses.append(0.0)
        for rows in np.array_split(rng.permutation(len(x)), math.ceil(len(x) / BATCH)):
            batch = make_batch(x[rows], [sequences[i] for i in rows], Z)
            kept = rng.random((2, len(batch.owners), units), np.float32) >= dropout
            mean_loss, gradients = model.loss_and_gradients(batch, kept / np.float32(1 - dropout))  # whose mean is 1
            adam.step(gradients)
            training_losses[-1] += mean_loss * len(rows) / len(x)
        share = max(AVERAGING, 1 / epoch)
        means = [mean + share * (w - mean) for mean, w in zip(means or model.weights, model.weights)]
        averaged = replace(model, weights=Weights(*means))
        if validation:
            validation_losses.append(float(averaged.losses(make_batch(*validation, Z)).mean()))
        if not validation or np.argmin(validation_losses) == epoch - 1:
            best = CaptionerFit(averaged, epoch, training_losses, validation_losses)
        elif epoch - best.epochs >= PATIENCE:
            break
    return best
