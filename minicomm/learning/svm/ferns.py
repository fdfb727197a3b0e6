"""Ferns: sparse features on which a linear SVM draws a curved boundary.

A fern asks every row the same few questions, each "is feature f above this threshold?". The answers spell the number
of a leaf, and the leaves of all the ferns, one-hot, are the new features. The questions are chosen by gradient boosting
(Friedman 2001) on the SVM's own loss, max(0, 1 - t s)^2 for each class: each fern is grown to explain the slack
that the earlier ones leave. Boosting's scores s are then thrown away, for the SVM weighs all the leaves together.

Shapes: X (n, d); y (n,); t, scores and slack (k classes, n); features and thresholds (ferns, depth).

>>> from minicomm.learning.svm.linear import train_classifier
>>> rng = np.random.default_rng(0)
>>> X = rng.uniform(-1, 1, (2000, 2))
>>> inside = np.hypot(*X.T) < 0.7
>>> ferns = grow_ferns(X, inside, rng, count=20, depth=3)
>>> train_classifier(ferns.leaves(X), inside).predict(ferns.leaves([[0, 0.1], [0.9, 0], [-0.9, 0]])).tolist()
[True, False, False]
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from minicomm.arrays import Floats

Integers = NDArray[np.integer[Any]]

BINS = 16  # a threshold is one of a feature's quantiles; finer ones only fit noise
FEATURES_TRIED = 16  # for each question, drawn at random, which also makes the ferns differ
ROWS_TRIED = 15_000  # enough to rank the questions
RATE = 0.25  # the share of the slack that one fern may take up
DAMPING = 10  # rows of zero slack imagined in each leaf, so that a tiny leaf gains little


class Ferns(NamedTuple):
    features: Integers
    thresholds: Floats

    def leaves(self, X: ArrayLike) -> sparse.csr_array:
        """Shape (n, ferns * 2^depth), with a 1 at the leaf that each row reaches in each fern."""
        columns = np.ascontiguousarray(np.transpose(X))
        (count, depth), n = self.features.shape, columns.shape[1]
        leaf = np.arange(count, dtype=np.int32)[:, None]  # the fern's number gives the leading bits
        for feature, threshold in zip(self.features.T, self.thresholds.T):
            leaf = 2 * leaf + (columns[feature] > threshold[:, None])
        row_starts = count * np.arange(n + 1, dtype=np.int32)
        return sparse.csr_array((np.ones(leaf.size), leaf.T.ravel(), row_starts), shape=(n, count * 2**depth))


def grow_ferns(X: ArrayLike, y: ArrayLike, rng: np.random.Generator, count: int = 100, depth: int = 6) -> Ferns:
    """`count` ferns of `depth` questions each, whose leaves tell the classes of `y` apart."""
    X, y = np.asarray(X, float), np.asarray(y)
    if X.ndim != 2 or y.shape != X.shape[:1] or not X.size or not np.isfinite(X).all():
        raise ValueError(f"expected finite features (n, d) and labels (n,), but got shapes {X.shape} and {y.shape}")
    edges = np.quantile(X, np.arange(1, BINS) / BINS, axis=0).T
    bins = np.array([np.searchsorted(edge, column) for edge, column in zip(edges, X.T)], np.uint8)
    t = np.where(np.unique(y)[:, None] == y, 1.0, -1.0)
    scores = np.broadcast_to(t.mean(axis=1, keepdims=True), t.shape).copy()
    features, cuts = np.zeros((2, count, depth), int)

    for fern in range(count):
        slack = t * np.maximum(0, 1 - t * scores)  # signed: the way that each score should move
        rows = rng.permutation(np.flatnonzero(slack.any(axis=0)))[:ROWS_TRIED]
        tried_slack, leaf = slack.take(rows, axis=1), np.zeros(len(y), int)
        for level in range(depth):
            tried = rng.permutation(len(bins))[:FEATURES_TRIED]
            gains = np.array([split_gains(leaf[rows], bins[f][rows], tried_slack, 2**level) for f in tried])
            best, cut = np.unravel_index(gains.argmax(), gains.shape)
            features[fern, level], cuts[fern, level] = tried[best], cut
            leaf = 2 * leaf + (bins[tried[best]] > cut)
        for score, wanted in zip(scores, slack):  # a damped Newton step in each leaf
            score += RATE * (np.bincount(leaf, wanted) / (np.bincount(leaf, wanted != 0) + DAMPING))[leaf]
    return Ferns(features, edges[features, cuts])


def split_gains(leaf: Integers, bins: Integers, slack: Floats, leaves: int) -> Floats:
    """For each cut between two bins, the squared slack explained if every leaf is split there.

    A group of m rows whose slack sums to S explains S^2 / m by moving to its mean.
    """
    cell = leaf * BINS + bins
    histograms = np.array([np.bincount(cell, weights, leaves * BINS) for weights in (None, *slack)])
    below = histograms.reshape(-1, leaves, BINS).cumsum(axis=2)  # the row count first, then each class's slack
    above = below[..., -1:] - below
    explained = below[1:] ** 2 / (below[0] + DAMPING) + above[1:] ** 2 / (above[0] + DAMPING)
    return np.asarray(explained.sum(axis=(0, 1))[:-1])
