"""Checking a hand-written gradient against central differences, tensor by tensor.

    numerical[k] = (f(w + step e_k) - f(w - step e_k)) / (2 step)
    error = |analytic - numerical| / (|analytic| + |numerical|)          with the norm over the whole tensor

A right gradient's error is about 1e-9 in float64, and a wrong one's is seldom under 1e-3.

>>> w = np.array([1.0, 2.0])
>>> check_gradients(lambda: (w**3).sum(), {"w": w}, {"w": 3 * w**2}).passed
True
>>> round(check_gradients(lambda: (w**3).sum(), {"w": w}, {"w": 2 * w**2}).errors["w"], 6)
0.2
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from minicomm.learning.arrays import Reals

STEP = 1e-5  # about the cube root of float64's epsilon, which balances truncation (step^2) and rounding (eps / step)
TOLERANCE = 1e-6


@dataclass(frozen=True)
class GradientCheck:
    errors: dict[str, float]  # the relative error of each tensor's gradient, from 0 to 1

    @property
    def passed(self) -> bool:
        return all(error < TOLERANCE for error in self.errors.values())


def check_gradients(
    loss: Callable[[], float], tensors: Mapping[str, Reals], gradients: Mapping[str, Reals]
) -> GradientCheck:
    """Compare `gradients` with those of `loss`, a function that reads `tensors` and has no randomness of its own.

    Each entry of each tensor is nudged in place, and put back.
    """
    if not tensors or tensors.keys() != gradients.keys():
        raise ValueError(f"expected a gradient for each of the tensors {list(tensors)}, but got {list(gradients)}")
    for name, tensor in tensors.items():
        if tensor.dtype != np.float64:
            raise ValueError(f"{name} is {tensor.dtype}, but differences this small need float64")
        if np.shape(gradients[name]) != tensor.shape:
            raise ValueError(f"{name} has the shape {tensor.shape}, but its gradient has {np.shape(gradients[name])}")
    errors = {name: relative_error(gradients[name], numerical_gradient(loss, w)) for name, w in tensors.items()}
    return GradientCheck(errors)


def numerical_gradient(loss: Callable[[], float], tensor: Reals) -> Reals:
    gradient = np.zeros(tensor.shape)
    for k, value in np.ndenumerate(tensor.copy()):
        try:
            tensor[k] = value + STEP
            above = loss()
            tensor[k] = value - STEP
            gradient[k] = (above - loss()) / (2 * STEP)
        finally:
            tensor[k] = value
    return gradient


def relative_error(analytic: ArrayLike, numerical: ArrayLike) -> float:
    """0 if they are equal, 1 if they are opposed or one is zero, and NaN (which never passes) if either has NaN."""
    a, b = np.ravel(analytic), np.ravel(numerical)
    return float(np.linalg.norm(a - b) / (np.linalg.norm(a) + np.linalg.norm(b) or 1.0))
