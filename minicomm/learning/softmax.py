"""From scores to probabilities, along the last axis: p_k = exp(s_k) / sum_m exp(s_m).

Subtracting the largest score first changes no probability, and keeps the exponentials from overflowing.

>>> softmax(np.log([1.0, 3.0]) + 1000).round(6).tolist()
[0.25, 0.75]
"""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Precision = TypeVar("Precision", bound="np.floating[Any]")


def softmax(scores: NDArray[Precision]) -> NDArray[Precision]:
    p: NDArray[Precision] = scores - scores.max(axis=-1, keepdims=True)
    np.exp(p, out=p)
    p /= p.sum(axis=-1, keepdims=True)
    return p


def log_softmax(scores: NDArray[Precision]) -> NDArray[Precision]:
    """Finite even where the probability itself rounds to 0."""
    shifted = scores - scores.max(axis=-1, keepdims=True)
    log_p: NDArray[Precision] = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return log_p
