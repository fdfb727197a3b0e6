"""The names of the kinds of array that the learners use, and the checks of what a caller passes."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Reals = NDArray[np.floating[Any]]  # in the caller's precision: float32 to train quickly, float64 to check gradients
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Matrix: TypeAlias = Any  # (n, d), dense or one of SciPy's sparse types
Seed: TypeAlias = np.random.Generator | int | None  # what `np.random.default_rng` takes


def checked(name: str, value: ArrayLike, shape: str, finite: bool = True) -> Reals:
    """A caller's array or nested list as floating-point numbers, or a ValueError that says what was expected.

    `shape` names the axes, as in "T, B, D". A floating-point array keeps its precision, and is not copied.
    """
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"expected {name} of shape ({shape}), but its rows differ in length") from None
    if array.dtype.kind not in "biuf" or array.ndim != shape.count(",") + 1:
        raise ValueError(f"expected {name} to be numbers of shape ({shape}), not {array.dtype} of shape {array.shape}")
    if np.isnan(array).any() or (finite and np.isinf(array).any()):
        raise ValueError(f"expected finite numbers in {name}, but it holds NaN or infinity")
    return array if array.dtype in (np.float32, np.float64) else array.astype(float)


def check_tokens(name: str, sequences: Iterable[object]) -> None:
    """A string would pass for a sequence of one-letter tokens."""
    if isinstance(sequences, str) or any(isinstance(sequence, str) for sequence in sequences):
        raise ValueError(f"expected {name} as lists of tokens, but got a string; split it into words")
