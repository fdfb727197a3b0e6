"""An LSTM that turns a vector into a sequence of tokens (Yan, Mikolajczyk and Kittler 2016, Section IV-B).

    inputs:    x Wx,   0 Wz,   z1 Wz,   z2 Wz, ...
    predicts:          z1,     z2,      z3, ..., stop        through scores = h Wp + bp, and a loss of losses.py

B sequences of at most T tokens, the stop included; F features; H units; N tokens, embedded in K dimensions as the rows
of Z (N, K), of which row STOP ends a sequence. A sequence is given by its embeddings (length, K), without the stop.

>>> Z, x = np.eye(3), np.array([[1.0], [-1.0]])
>>> fit = train_captioner(x, [Z[[1, 2]], Z[[2]]], Z, np.random.default_rng(0), Recipe(units=8, dropout=0, epochs=150))
>>> [fit.captioner.generate(row, np.ones((3, 3), bool), longest=4) for row in x]
[[1, 2], [2]]
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from minicomm.learning.arrays import Flags, Reals, Seed, checked
from minicomm.learning.neural.losses import Loss, euclidean_loss, likelihood_loss
from minicomm.learning.neural.lstm import Trace, lstm_backward, lstm_forward
from minicomm.learning.neural.optimisers import Adam
from minicomm.learning.softmax import log_softmax, softmax

STOP = 0
BATCH, LEARNING_RATE = 50, 0.01  # the paper's
PATIENCE = 12  # epochs with no better validation loss before training stops
AVERAGING = 0.25  # the weights kept are a running mean over about 1 / this many epochs, which evens out Adam's jitter
FORGET_BIAS, X_GAIN = 3.0, 3.0  # at first, a cell keeps 95% of itself a step, and x enters at three times its scale
LOSSES: dict[str, Loss] = {"euclidean": euclidean_loss, "nll": likelihood_loss}
TEMPERATURES = {"euclidean": 0.05, "nll": 1.0}  # in sampling, a token that costs this much more is e times rarer


class Weights(NamedTuple):
    Wx: Reals  # (F, H)
    Wz: Reals  # (K, H)
    W: Reals  # (H, 4H)
    U: Reals  # (H, 4H)
    b: Reals  # (4H,)
    Wp: Reals  # (H, N)
    bp: Reals  # (N,)


class Batch(NamedTuple):
    x: Reals  # (B, F)
    z: Reals  # (T, B, K): each sequence, its stop, then zeros
    real: Flags  # (T, B): false on those zeros


def make_batch(x: Reals, sequences: Sequence[Reals], Z: Reals) -> Batch:
    lengths = np.array([len(sequence) + 1 for sequence in sequences])
    z = np.zeros((lengths.max(), len(sequences), Z.shape[1]), Z.dtype)
    for column, sequence in enumerate(sequences):
        if len(sequence) and np.shape(sequence)[1:] != Z.shape[1:]:
            raise ValueError(f"expected each sequence as embeddings (length, {Z.shape[1]}); for token ids pass Z[ids]")
        z[: len(sequence), column], z[len(sequence), column] = sequence, Z[STOP]
    return Batch(np.asarray(x, Z.dtype), z, np.arange(len(z))[:, None] < lengths)


def initial_weights(F: int, H: int, Z: Reals, rng: np.random.Generator) -> Weights:
    """Random matrices that keep their input's scale. x is read only once, so it starts loud and slow to fade."""
    N, K = Z.shape
    Wx, Wz, W, U, Wp = (
        rng.normal(0, rows**-0.5, (rows, columns)) for rows, columns in ((F, H), (K, H), (H, 4 * H), (H, 4 * H), (H, N))
    )
    b = np.repeat([0.0, FORGET_BIAS, 0.0, 0.0], H)
    return Weights(*(w.astype(Z.dtype) for w in (X_GAIN * Wx, Wz, W, U, b, Wp, np.zeros(N))))


def _read(weights: Weights, x: Reals, previous: Reals, keep: Reals | float = 1.0) -> Trace:
    """Feed in x, a zero, and the embeddings `previous` (T - 1, B, K). The states `h[2:]` predict the T tokens."""
    first = (x @ weights.Wx)[None]
    inputs = np.concatenate([first, np.zeros_like(first), previous @ weights.Wz])
    return lstm_forward(weights.W, weights.U, weights.b, inputs * keep)


def loss_and_gradients(weights: Weights, batch: Batch, Z: Reals, loss: Loss, keep: Reals) -> tuple[float, Weights]:
    """The mean over sequences of each one's mean loss, and its gradient.

    `keep` (2, T + 1, B, H) is the dropout: factors on the LSTM's inputs and on its outputs.
    """
    (x, z, real), (keep_in, keep_out) = batch, keep
    trace = _read(weights, x, z[:-1], keep_in)
    h = (trace.h[2:] * keep_out[1:])[real]  # (S, H): padding never reaches the costly softmax
    losses, d_scores = loss(h @ weights.Wp + weights.bp, z[real], Z)
    shares = (real / real.sum(axis=0) / len(x))[real].astype(Z.dtype)  # of each prediction in the mean of means

    d_scores *= shares[:, None]
    d_outputs = np.zeros_like(keep_out)
    d_outputs[1:][real] = d_scores @ weights.Wp.T
    dW, dU, db, d_inputs = lstm_backward(weights.W, weights.U, trace, d_outputs * keep_out)
    d_inputs *= keep_in
    dWx = x.T @ d_inputs[0]
    dWz = np.tensordot(z[:-1], d_inputs[2:], axes=([0, 1], [0, 1]))
    return float(shares @ losses), Weights(dWx, dWz, dW, dU, db, h.T @ d_scores, d_scores.sum(axis=0))


@dataclass(frozen=True)
class Captioner:
    weights: Weights = field(repr=False)
    Z: Reals = field(repr=False)
    loss: str  # a key of LOSSES

    def losses(self, batch: Batch) -> Reals:
        """Each sequence's mean loss, (B,)."""
        x, z, real = batch
        h = _read(self.weights, x, z[:-1]).h[2:][real]
        losses = np.zeros(real.shape)
        losses[real] = LOSSES[self.loss](h @ self.weights.Wp + self.weights.bp, z[real], self.Z)[0]
        return np.asarray(losses.sum(axis=0) / real.sum(axis=0))

    def affinities(self, x: Reals, sequences: Sequence[Reals]) -> Reals:
        """Entry i, j is minus the loss of sequence j, given x[i]."""
        batch = make_batch(x, sequences, self.Z)
        return -np.array([self.losses(batch._replace(x=np.tile(row, (len(sequences), 1)))) for row in batch.x])

    def next_costs(self, x: Reals, tokens: Sequence[int]) -> Reals:
        """The loss (N,) that each token would bring if it came after `tokens`.

        The Euclidean loss trains only the mean embedding, so there the cheapest token need not be the likeliest.
        """
        h = _read(self.weights, np.asarray(x, self.Z.dtype)[None], self.Z[list(tokens), None]).h[-1, 0]
        scores = h @ self.weights.Wp + self.weights.bp
        if self.loss == "nll":
            return -log_softmax(scores)
        return np.asarray(0.5 * ((softmax(scores) @ self.Z - self.Z) ** 2).sum(axis=1))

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


@dataclass(frozen=True)
class Recipe:
    loss: str = "euclidean"
    units: int = 64  # the paper's "embedding size": the width of x Wx and z Wz, and of the LSTM
    dropout: float = 0.3
    epochs: int = 150  # at most


DEFAULTS = Recipe()


@dataclass(frozen=True)
class CaptionerFit:
    captioner: Captioner
    epochs: int  # how many the captioner has had: the number with the least validation loss, or else all
    training_losses: list[float]  # by epoch, with dropout
    validation_losses: list[float]


def train_captioner(
    x: Reals,
    sequences: Sequence[Reals],
    Z: Reals,
    rng: Seed = None,
    recipe: Recipe = DEFAULTS,
    validation: tuple[Reals, Sequence[Reals]] | None = None,
) -> CaptionerFit:
    """Train by Adam, in float32. With `validation` (its x and sequences), stop early and keep the best epoch."""
    x, Z, rng = checked("x", x, "B, F"), checked("Z", Z, "N, K"), np.random.default_rng(rng)
    if recipe.loss not in LOSSES:
        raise ValueError(f"expected one of the losses {', '.join(LOSSES)}, not {recipe.loss!r}")
    if len(x) != len(sequences) or not len(x):
        raise ValueError(f"expected one finite row of x for each of the {len(sequences)} sequences, and at least one")
    if not 0 <= recipe.dropout < 1:
        raise ValueError(f"dropout must be from 0 to below 1, not {recipe.dropout}")
    Z = Z.astype(np.float32)
    data, held_out = make_batch(x, sequences, Z), make_batch(*validation, Z) if validation else None
    weights = initial_weights(x.shape[1], recipe.units, Z, rng)
    adam, average = Adam(weights, LEARNING_RATE), Weights(*(w.copy() for w in weights))
    best, best_epoch = average, recipe.epochs
    training_losses: list[float] = []
    validation_losses: list[float] = []
    for epoch in range(1, recipe.epochs + 1):
        training_losses.append(_train_epoch(weights, adam, data, Z, recipe, rng))
        for mean, w in zip(average, weights):
            mean += max(AVERAGING, 1 / epoch) * (w - mean)
        if held_out:
            validation_losses.append(float(Captioner(average, Z, recipe.loss).losses(held_out).mean()))
            if validation_losses[-1] == min(validation_losses):
                best, best_epoch = Weights(*(w.copy() for w in average)), epoch
            elif epoch - best_epoch >= PATIENCE:
                break
    return CaptionerFit(Captioner(best, Z, recipe.loss), best_epoch, training_losses, validation_losses)


def _train_epoch(
    weights: Weights, adam: Adam, data: Batch, Z: Reals, recipe: Recipe, rng: np.random.Generator
) -> float:
    order, total = rng.permutation(len(data.x)), 0.0
    for rows in np.array_split(order, math.ceil(len(order) / BATCH)):
        steps = data.real[:, rows].sum(axis=0).max()
        batch = Batch(data.x[rows], data.z[:steps, rows], data.real[:steps, rows])
        kept = rng.random((2, steps + 1, len(rows), recipe.units), np.float32) >= recipe.dropout
        keep = kept / np.float32(1 - recipe.dropout)  # so the mean is 1, and nothing is rescaled after training
        loss, gradients = loss_and_gradients(weights, batch, Z, LOSSES[recipe.loss], keep)
        adam.step(gradients)
        total += loss * len(rows)
    return total / len(order)
