"""Checking a structured problem before training on it.

The structured SVM's duality gap is a proof only if the decoder returns the argmax. One that does not stops the solver
early, at a wrong w, and the objective looks all the better for it.

>>> class Lazy:  # its decoder never looks beyond the truth
...     truth = [1]
...     def features(self, outputs): return np.array([outputs])
...     def losses(self, outputs): return np.not_equal(outputs, self.truth) * 1.0
...     def most_violating(self, w): return self.truth
>>> check_problem(Lazy(), candidates=[[-1, 1]], rng=0)[0]
'example 0: most_violating gave 1, whose loss + score is 0, but -1 has 1. It seems to leave out the loss'
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from minicomm.learning.arrays import Floats, Seed
from minicomm.learning.sequence.ssvm import DECODER_ERROR, Output, Problem

SCALES = (0.0, 0.01, 0.1, 0.3, 1.0, 3.0, 10.0) * 3  # of the random w: from the loss alone to the score alone


def check_problem(
    problem: Problem[Output], candidates: Sequence[Sequence[Output]] | None = None, rng: Seed = None
) -> list[str]:
    """What is wrong with the problem's loss and decoder, in words; an empty list if nothing was found.

    At random w, the decoder's output is compared with the truth, with its own outputs at every other w, and with each
    example's `candidates`. List all the outputs of a small problem there, and the comparison is with the true argmax.
    """
    rng, truth = np.random.default_rng(rng), list(problem.truth)
    rows, size = csr_array(problem.features(truth)).shape
    if rows != len(truth) or np.shape(problem.losses(truth)) != (rows,):
        return [f"features and losses must give one row and one number for each of the {len(truth)} examples"]
    weights = [scale * rng.normal(size=size) for scale in SCALES]
    labellings = [truth, *(list(problem.most_violating(w)) for w in weights)]
    if candidates is not None:
        labellings += [[some[k % len(some)] for some in candidates] for k in range(max(map(len, candidates)))]
    losses = np.array([problem.losses(outputs) for outputs in labellings], dtype=float)  # (labellings, examples)
    features = [csr_array(problem.features(outputs), dtype=float) for outputs in labellings]

    faults = [f"example {i}: the truth's loss is {losses[0, i]:g}, not 0" for i in np.flatnonzero(losses[0])[:1]]
    faults += [f"example {i}: a loss is negative" for i in np.flatnonzero((losses < 0).any(axis=0))[:1]]
    scores = np.array([[phi @ w for phi in features] for w in weights])  # (weights, labellings, examples)
    if (beaten := np.argwhere(_shortfalls(losses + scores))).size:
        trial, i = beaten[0]
        values = (losses + scores)[trial, :, i]
        given, best = labellings[trial + 1][i], labellings[values.argmax()][i]
        faults.append(
            f"example {i}: most_violating gave {given!r}, whose loss + score is {values[trial + 1]:.4g},"
            f" but {best!r} has {values.max():.4g}{_likely_cause(losses, scores)}"
        )
    return faults


def _shortfalls(values: Floats) -> Floats:
    """How far the output decoded at each w, which is labelling w + 1, is below the best one; 0 if only by rounding."""
    best, trials = values.max(axis=1), np.arange(len(values))
    shortfalls = best - values[trials, trials + 1]
    return np.where(shortfalls > DECODER_ERROR * (1 + np.abs(best)), shortfalls, 0)


def _likely_cause(losses: Floats, scores: Floats) -> str:
    if not _shortfalls(scores - losses).any():
        return ". It seems to subtract the loss"
    if not _shortfalls(scores).any() or not losses[1].any():  # labelling 1 was decoded at w = 0
        return ". It seems to leave out the loss"
    return ". It may be greedy, or score another phi than `features`"
