"""One module for each exercise. `check_NAME(module)` tests the learner's function NAME, and raises Mismatch.

No check runs the solution. Each has an oracle of its own: enumeration, finite differences, a truth that was built in,
or the conditions that an optimum meets.
A failure gives the input, the expected value, the learner's, and the likely cause.
"""

import inspect
from collections.abc import Mapping
from typing import Any

import numpy as np


class Mismatch(Exception):
    """The learner's function gave a wrong result."""


def show(value: Any) -> str:
    text = np.array2string(value, precision=4, threshold=40, separator=", ") if isinstance(value, np.ndarray) else None
    return " ".join((text or (f"{value:.6g}" if isinstance(value, float) else str(value))).split())


def takes(function: Any, *names: str) -> bool:
    """Whether it has these arguments. A solution may leave an optional one out, but must honour one that it has."""
    return set(names) <= set(inspect.signature(function).parameters)


def require(holds: Any, given: str, expected: Any, got: Any, cause: str) -> None:
    if not holds:
        raise Mismatch(f"given {given}\nexpected {show(expected)}\ngot {show(got)}\nlikely cause: {cause}")


def equal(given: str, expected: Any, got: Any, cause: str) -> None:
    require(got == expected, given, expected, got, cause)


def expect(
    given: str, expected: Any, got: Any, cause: str, tolerance: float = 1e-6, slips: Mapping[str, Any] | None = None
) -> None:
    """Numbers must agree to `tolerance`. `slips` names known mistakes, each with the result that it would give."""
    expected, got = np.asarray(expected), np.asarray(got)
    require(got.shape == expected.shape, given, f"the shape {expected.shape}", f"the shape {got.shape}", cause)
    require(not np.iscomplexobj(got), given, "real numbers", got, "an inverse Fourier transform is complex: take .real")

    def gave(value: Any) -> bool:
        return np.shape(value) == got.shape and np.allclose(got, value, rtol=0, atol=tolerance)

    known = {**(slips or {}), "the sign is flipped": -1.0 * expected, "it is transposed": expected.T}
    require(gave(expected), given, expected, got, next((slip for slip in known if gave(known[slip])), cause))
