"""A linear SVM on the leaves of ferns, with calibrated probabilities. Events and endings are both read by one.

Shapes: X (m, d); y (m,), the classes 0 to k - 1; scores (m, k); weights (m,), the cases that each row stands for.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import softmax

from minicomm.arrays import Floats, Indices
from minicomm.files.archive import Arrays
from minicomm.learning.svm.ferns import Ferns, grow_ferns
from minicomm.learning.svm.linear import LinearSVM, train_classifier
from minicomm.progress import progress

FOLDS = 3

Rows = tuple[Floats, Indices, Floats]  # X, y and weights


@dataclass(frozen=True)
class FernClassifier:
    ferns: Ferns
    svm: LinearSVM

    def probabilities(self, X: Floats) -> Floats:
        return self.svm.probabilities(self.ferns.leaves(X))

    def arrays(self, prefix: str) -> Arrays:
        """The model as arrays, for an archive."""
        ferns = {f"{prefix}ferns.{name}": array for name, array in self.ferns._asdict().items()}
        return ferns | self.svm.arrays(prefix + "svm.")

    @classmethod
    def from_arrays(cls, arrays: Arrays, prefix: str) -> Self:
        """The inverse of `arrays`."""
        ferns = Ferns(*(arrays[f"{prefix}ferns.{name}"] for name in Ferns._fields))
        return cls(ferns, LinearSVM.from_arrays(arrays, prefix + "svm."))


def train_folds(
    groups: Sequence[Rows], rng: np.random.Generator, ferns: int, depth: int, C: float
) -> list[FernClassifier]:
    """A classifier for each fold. Number f has not seen the groups f, f + FOLDS, ..., which calibrate it."""
    X, y, weights = map(np.concatenate, zip(*groups))
    folds = np.repeat(np.arange(len(groups)) % FOLDS, [len(group[0]) for group in groups])
    models, scores = [], np.zeros((len(X), y.max() + 1))
    for held in progress([folds == fold for fold in range(FOLDS)], "folds"):
        if len(np.unique(y[~held])) <= y.max():
            raise ValueError("expected more examples: a class is missing from most of them")
        grown = grow_ferns(X[~held], y[~held], rng, ferns, depth)
        svm = train_classifier(grown.leaves(X[~held]), y[~held], C)
        scores[held] = svm.scores(grown.leaves(X[held]))
        models.append((grown, svm))
    scale, shift = calibrate(scores, y, weights)
    return [
        FernClassifier(grown, replace(svm, bias=svm.bias + shift, inverse_temperature=scale)) for grown, svm in models
    ]


def mean_of(models: Sequence[FernClassifier]) -> FernClassifier:
    """The one classifier whose scores are the mean of theirs."""
    ferns = Ferns(np.vstack([m.ferns.features for m in models]), np.vstack([m.ferns.thresholds for m in models]))
    weights, bias = np.vstack([m.svm.weights for m in models]), np.mean([m.svm.bias for m in models], axis=0)
    return FernClassifier(ferns, replace(models[0].svm, weights=weights / len(models), bias=bias))


def calibrate(scores: Floats, y: Indices, weights: Floats) -> tuple[float, Floats]:
    """The inverse temperature a, and each class's shift, that make softmax(a (scores + shift)) likeliest.

    A unit Gaussian prior keeps the answer finite on a few rows.
    """
    from scipy.optimize import minimize  # slow to load, and watching a clip has no use for it

    def cost(guess: Floats) -> float:
        likelihoods = softmax(np.exp(guess[0]) * (scores + guess[1:]), axis=1)[np.arange(len(y)), y]
        return float(guess @ guess / 2 - weights @ np.log(likelihoods + 1e-12)) / float(weights.sum())

    best = minimize(cost, np.zeros(1 + scores.shape[1])).x
    return float(np.exp(best[0])), best[1:]
