"""Checking a hand-written gradient against central differences, tensor by tensor.

    numerical[k] = (f(w + step e_k) - f(w - step e_k)) / (2 step)
    error = |analytic - numerical| / (|analytic| + |numerical|)          with the norm over the whole tensor

A right gradient's error is about 1e-9 in float64, and a wrong one's is seldom under 1e-3.

>>> w = np.array([1.0, 2.0])
>>> check_gradients(lambda: (w**3).sum(), {"w": w}, {"w": 3 * w**2}).passed
True
>>> round(check_gradients(lambda: (w**3).sum(), {"w": w}, {"w": 2 * w**2}).errors["w"], 6)
0.2

A failed check says where and how, and whether the gradient or the check itself is at fault:

>>> print(check_gradients(lambda: (w**3).sum(), {"w": w}, {"w": [3.0, -12.0]}))
w: the sign is flipped, at index 1. w[1] is -12, but the loss changes at 12.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from minicomm.learning.arrays import Reals
from minicomm.learning.neural.diagnosis import Finding, diagnose, slopes

STEP = 1e-5  # about the cube root of float64's epsilon, which balances truncation (step^2) and rounding (eps / step)
TOLERANCE = 1e-6


@dataclass(frozen=True)
class GradientCheck:
    errors: dict[str, float]  # the relative error of each tensor's gradient, from 0 to 1
    findings: tuple[Finding, ...] = ()  # for each tensor whose error is too large

    @property
    def passed(self) -> bool:
        return all(error < TOLERANCE for error in self.errors.values())

    @property
    def bugs(self) -> list[Finding]:
        """The findings that no kink and no unsuitable step explains."""
        return [finding for finding in self.findings if finding.is_bug]

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings)) or f"every relative error is under {TOLERANCE:g}"


def check_gradients(
    loss: Callable[[], float],
    tensors: Mapping[str, Reals],
    gradients: Mapping[str, ArrayLike],
    axes: Mapping[str, Sequence[str]] | None = None,
) -> GradientCheck:
    """Compare `gradients` with those of `loss`, a function that reads `tensors` and has no randomness of its own.

    Each entry of each tensor is nudged in place, and put back. `axes` names a tensor's axes for the findings, as in
    {"u": ["time step", "input"]}. One named "gate" is read as an LSTM's four blocks: i, f, o, g.
    """
    if not tensors or tensors.keys() != gradients.keys():
        raise ValueError(f"expected a gradient for each of the tensors {list(tensors)}, but got {list(gradients)}")
    for name, tensor in tensors.items():
        if not isinstance(tensor, np.ndarray) or tensor.dtype != np.float64:
            kind = getattr(tensor, "dtype", type(tensor).__name__)
            raise ValueError(f"{name} is {kind}, but differences this small need an array of float64")
        if (shape := np.shape(gradients[name])) != tensor.shape:
            hint = ": it is transposed" if shape[::-1] == tensor.shape else ""
            raise ValueError(f"{name} has the shape {tensor.shape}, but its gradient has {shape}{hint}")
    if np.size(first := loss()) != 1 or not np.isfinite(first) or first != loss():
        raise ValueError(
            "expected the loss to be one finite number, the same at each call; draw any dropout beforehand"
        )
    errors, findings = {}, []
    for name, tensor in tensors.items():
        analytic, numerical = np.asarray(gradients[name], dtype=float), numerical_gradient(loss, tensor)
        errors[name] = relative_error(analytic, numerical)
        if not errors[name] < TOLERANCE:
            findings.append(diagnose(name, loss, tensor, analytic, numerical, (axes or {}).get(name)))
    return GradientCheck(errors, tuple(findings))


def numerical_gradient(loss: Callable[[], float], tensor: Reals) -> Reals:
    return np.reshape([sum(slopes(loss, tensor, k, STEP)) / 2 for k in np.ndindex(tensor.shape)], tensor.shape)


def relative_error(analytic: ArrayLike, numerical: ArrayLike) -> float:
    """0 if they are equal, 1 if they are opposed or one is zero, and NaN (which never passes) if either has NaN."""
    a, b = np.ravel(analytic), np.ravel(numerical)
    return float(np.linalg.norm(a - b) / (np.linalg.norm(a) + np.linalg.norm(b) or 1.0))
