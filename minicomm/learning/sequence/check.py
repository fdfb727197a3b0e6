"""Checking a structured problem before training on it.

The structured SVM's duality gap is a proof only if the decoder returns the argmax. One that does not stops the solver
early, at a wrong w, and the objective looks all the better for it.

>>> def lazy(w, x, y_true):
...     return y_true
>>> check_problem([1], [1], lambda x, y: np.array([x * y]), np.not_equal, lazy, candidates=[[-1, 1]], rng=0)
['example 0: most_violated gave 1, whose loss + score is 0, but -1 has 1. It seems to leave out the loss']
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from minicomm.arrays import Floats, Seed
from minicomm.textbook.ssvm import Decoder, FeatureMap, Loss

SCALES = (0.0, 0.01, 0.1, 0.3, 1.0, 3.0, 10.0) * 3  # of the random w: from the loss alone to the score alone
ROUNDING = 1e-3  # of a score: more than a decoder that sums in float32 can be out by


def check_problem(
    inputs: Sequence[Any],
    outputs: Sequence[Any],
    phi: FeatureMap,
    loss: Loss,
    most_violated: Decoder,
    candidates: Sequence[Sequence[Any]] | None = None,
    rng: Seed = None,
) -> list[str]:
    """What is wrong with the loss or the decoder, for the first example that shows it; an empty list if nothing is.

    At random w, the decoder's output is compared with the truth, with its own outputs at every other w, and with each
    example's `candidates`. List all the outputs of a small problem there, and the comparison is with the true argmax.
    """
    rng, size = np.random.default_rng(rng), len(phi(inputs[0], outputs[0]))
    weights = np.array([scale * rng.normal(size=size) for scale in SCALES])
    for i, (x, y_true) in enumerate(zip(inputs, outputs, strict=True)):
        ys = [*(most_violated(w, x, y_true) for w in weights), *(() if candidates is None else candidates[i]), y_true]
        losses, scores = np.array([float(loss(y_true, y)) for y in ys]), weights @ np.transpose([phi(x, y) for y in ys])
        if losses[-1] != 0 or losses.min() < 0:
            return [f"example {i}: the truth's loss must be 0, and no loss negative"]
        for k in _beaten(losses + scores):
            values, cause = losses + scores[k], "may be greedy, or score another phi"
            if not _beaten(scores - losses):
                cause = "seems to subtract the loss"
            elif not _beaten(scores) or not losses[0]:  # output 0 was decoded at w = 0
                cause = "seems to leave out the loss"
            given = f"most_violated gave {ys[k]!r}, whose loss + score is {values[k]:.4g}"
            return [f"example {i}: {given}, but {ys[values.argmax()]!r} has {values.max():.4g}. It {cause}"]
    return []


def _beaten(values: Floats) -> list[int]:
    """Those k for which output k, which was decoded at the k-th w, is not the best at that w."""
    best = values.max(axis=1)
    return np.flatnonzero(best - values.diagonal() > ROUNDING * (1 + np.abs(best))).tolist()
