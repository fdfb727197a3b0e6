"""How well a matrix of affinities finds true pairs (Yan, Mikolajczyk and Kittler 2016, Section V).

Row i is a query, whose true item is column i; higher is better. Ties take their mean rank, so a model that
scores everything alike is at chance, not perfect. Transpose the matrix to search the other way.

>>> true_ranks(np.array([[9, 1, 1], [5, 2, 0], [3, 3, 3]]))
array([1., 2., 2.])
>>> chance_retrieval(99)
Retrieval(recall_at_1=0.010101010101010102, recall_at_10=0.10101010101010101, median_rank=50.0)
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from minicomm.learning.arrays import Floats


@dataclass(frozen=True)
class Retrieval:
    recall_at_1: float  # the share of queries whose true item is ranked first
    recall_at_10: float
    median_rank: float


def true_ranks(affinities: ArrayLike) -> Floats:
    """The rank of each query's true item, from 1."""
    matrix = np.asarray(affinities, dtype=float)
    if matrix.ndim != 2 or len(matrix) != matrix.shape[1] or not matrix.size or not np.isfinite(matrix).all():
        raise ValueError(
            f"expected a square matrix of finite affinities, but its shape is {matrix.shape} or it has NaN"
        )
    true = matrix.diagonal()[:, None]
    return np.asarray((matrix > true).sum(axis=1) + ((matrix == true).sum(axis=1) + 1) / 2)


def score_retrieval(affinities: ArrayLike) -> Retrieval:
    ranks = true_ranks(affinities)
    return Retrieval(float(np.mean(ranks <= 1)), float(np.mean(ranks <= 10)), float(np.median(ranks)))


def chance_retrieval(items: int) -> Retrieval:
    """What a random order of so many items scores, on average."""
    return Retrieval(1 / items, min(10 / items, 1.0), (items + 1) / 2)
