"""The names of the kinds of array, and the checks of what a caller passes."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]  # where there is a number for each pixel, and speed matters more than digits
Reals = NDArray[np.floating[Any]]  # in the caller's precision: float32 to train quickly, float64 to check gradients
Pixels = NDArray[np.uint8]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Matrix: TypeAlias = Any  # (n, d), dense or one of SciPy's sparse types
Seed: TypeAlias = np.random.Generator | int | None  # what `np.random.default_rng` takes


def checked(name: str, value: ArrayLike, *shapes: str) -> NDArray[Any]:
    """A caller's array or nested list, with the axes of one of the `shapes`, such as "height, width"."""
    expected = f"expected {name} as numbers of shape ({') or ('.join(shapes)})"
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{expected}, but its rows differ in length") from None
    if array.dtype.kind not in "biuf" or not array.size or all(array.ndim != s.count(",") + 1 for s in shapes):
        raise ValueError(f"{expected}, not {array.dtype} of shape {array.shape}")
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise ValueError(f"expected finite numbers in {name}, but it holds NaN or infinity")
    return array


def reals(name: str, value: ArrayLike, shape: str) -> Reals:
    """The same, as floating-point numbers. An array of those keeps its precision, and is not copied."""
    array = checked(name, value, shape)
    return array if array.dtype in (np.float32, np.float64) else array.astype(float)


def grey_levels(picture: ArrayLike) -> Pixels:
    """A grey picture from 0 to 255. Booleans, and floats up to 1, have white at 1; 16 bits have it at 65535."""
    grey = checked("a grey picture", picture, "height, width")
    if grey.dtype == np.uint8:
        return grey
    white = 65535 if grey.dtype == np.uint16 else 1 if grey.dtype.kind in "bf" and grey.max() < 2 else 255
    if grey.min() < -0.5 * white or grey.max() > 2 * white:  # some noise or overshoot is clipped
        raise ValueError(f"expected grey levels from 0 to 1 or to 255, not from {grey.min():g} to {grey.max():g}")
    levels: Pixels = np.rint(grey * (255 / white)).clip(0, 255).astype(np.uint8)
    return levels


def check_tokens(name: str, sequences: Iterable[object]) -> None:
    """A string would pass for a sequence of one-letter tokens."""
    if isinstance(sequences, str) or any(isinstance(sequence, str) for sequence in sequences):
        raise ValueError(f"expected {name} as lists of tokens, but got a string; split it into words")
