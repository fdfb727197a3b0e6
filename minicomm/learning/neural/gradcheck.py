"""Checking a hand-written gradient against central differences, tensor by tensor.

    numerical[k] = (f(w + step e_k) - f(w - step e_k)) / (2 step)
    error = |analytic - numerical| / (|analytic| + |numerical|)          with the norm over the whole tensor

A right gradient's error is about 1e-9 in float64, and a wrong one's is seldom under 1e-3.

>>> w = np.array([1.0, 2.0])
>>> check_gradients(lambda: (w**3).sum(), {"w": w}, {"w": 3 * w**2}).passed
True
>>> round(check_gradients(lambda: (w**3).sum(), {"w": w}, {"w": 2 * w**2}).errors["w"], 6)
0.2

A failed check says where and how. Central differences mislead in two ways. Across a kink they average two slopes, and
any slope between those is a valid subgradient. And a step can be too long for a sharp curve, or too short for a large
loss, whose rounding drowns it. What is left is a bug, and its pattern often names it:

>>> print(check_gradients(lambda: (w**3).sum(), {"w": w}, {"w": [3.0, -12.0]}))
w: the sign is flipped, at index 1. w[1] is -12, but the loss changes at 12.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from numpy.typing import ArrayLike

from minicomm.arrays import Flags, Reals

Loss = Callable[[], float]
Index = tuple[int, ...]

STEP = 1e-5  # about the cube root of float64's epsilon, which balances truncation (step^2) and rounding (eps / step)
TOLERANCE = 1e-6
GATES = ("i (input)", "f (forget)", "o (output)", "g (candidate)")
OTHER_STEPS = (1e-1, 1e-2, 1e-3, 1e-4, 1e-6, 1e-7, 1e-8, 1e-9)
CLOSE = 1e-4  # relative: looser than the check's tolerance, since a pattern only has to be recognised
SUSPECTS = 20  # the worst entries that are examined for kinks and steps; each costs up to twenty losses


@dataclass(frozen=True)
class Finding:
    tensor: str
    cause: str  # "sign", "factor", "transposed", "gates swapped", "zero", "missing term", "not finite", "kink", "step"
    where: dict[str, list[int | str]]  # for each axis along which only some entries are wrong, those
    entry: Index  # the worst
    message: str

    @property
    def is_bug(self) -> bool:
        return self.cause not in ("kink", "step")

    def __str__(self) -> str:
        return self.message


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
    loss: Loss,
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
        raise ValueError("expected the loss to be one finite number, the same at each call; draw any dropout first")
    errors, findings = {}, []
    for name, tensor in tensors.items():
        central = [sum(_slopes(loss, tensor, k, STEP)) / 2 for k in np.ndindex(tensor.shape)]
        analytic, numerical = np.asarray(gradients[name], dtype=float), np.reshape(central, tensor.shape)
        size = np.linalg.norm(analytic) + np.linalg.norm(numerical)
        errors[name] = float(np.linalg.norm(analytic - numerical) / (size or 1.0))
        if not errors[name] < TOLERANCE:  # nor does NaN pass
            named = (axes or {}).get(name) or {1: ["index"], 2: ["row", "column"]}.get(tensor.ndim, [])
            findings.append(_diagnose(name, loss, tensor, analytic, numerical, named))
    return GradientCheck(errors, tuple(findings))


def _slopes(loss: Loss, tensor: Reals, k: Index, step: float) -> tuple[float, float]:
    """The loss's slope from a step below entry k up to it, and from there to a step above."""
    value, here = tensor[k], loss()
    try:
        tensor[k] = value - step
        below = loss()
        tensor[k] = value + step
        return (here - below) / step, (loss() - here) / step
    finally:
        tensor[k] = value


def _diagnose(name: str, loss: Loss, tensor: Reals, analytic: Reals, numerical: Reals, axes: Sequence[str]) -> Finding:
    difference = np.nan_to_num(np.abs(analytic - numerical), nan=np.inf)
    wrong = np.array((difference >= min(1e-6 * np.abs(numerical).max(), difference.max())) & (difference > 0))
    suspects = sorted(map(tuple, np.argwhere(wrong).tolist()), key=lambda k: -difference[k])[:SUSPECTS]
    excuses = {k: excuse for k in suspects if (excuse := _excuse(loss, tensor, k, analytic[k]))}
    if bugs := [k for k in suspects if k not in excuses]:
        for k in excuses:
            wrong[k] = False
    entry = (bugs or suspects)[0]
    cause, how = _pattern(analytic, numerical, wrong, axes) if bugs else excuses[entry]
    where = _extent(wrong, axes)
    places = "".join(f", at {axis} {', '.join(map(str, some))}" for axis, some in where.items() if len(some) <= 8)
    values = f"{name}{list(entry)} is {analytic[entry]:.6g}, but the loss changes at {numerical[entry]:.6g}"
    return Finding(name, cause, where, entry, f"{name}: {how}{places}. {values}.")


def _excuse(loss: Loss, tensor: Reals, k: Index, analytic: float) -> tuple[str, str] | None:
    left, right = sorted(_slopes(loss, tensor, k, 1e-7))
    wider, margin = np.ptp(_slopes(loss, tensor, k, 1e-6)), CLOSE * max(abs(left), abs(right))
    # Along a curve, the two slopes part in proportion to the step. Across a kink, they differ at any step.
    if right - left > 100 * margin and 0.9 < wider / (right - left) < 1.1:
        valid = left - margin <= analytic <= right + margin
        return ("kink", f"no bug, but a kink between the slopes {left:.3g} and {right:.3g}") if valid else None
    with np.errstate(all="ignore"):  # a long step may leave the loss's domain
        for step in OTHER_STEPS:
            both = [sum(_slopes(loss, tensor, k, length)) / 2 for length in (step, 2 * step)]
            if np.allclose(both, analytic, rtol=CLOSE / 10, atol=0) and (analytic or step > 1e-5):
                return "step", f"no bug, but an unsuitable step: the gradient agrees at a step of {step:g}"
    return None


def _pattern(analytic: Reals, numerical: Reals, wrong: Flags, axes: Sequence[str]) -> tuple[str, str]:
    def same(a: Reals, b: Reals) -> bool:
        return np.allclose(a, b, rtol=CLOSE, atol=1e-7 * np.abs(numerical).max())

    ours, right = analytic[wrong], numerical[wrong]
    if not np.isfinite(ours).all():
        return "not finite", "NaN or infinity: look for a division by 0, or an overflow"
    if same(ours, -right):
        return "sign", "the sign is flipped"
    if not ours.any():
        return "zero", "left at zero, as if the loss did not depend on it"
    if analytic.ndim == 2 and same(analytic.ravel(), numerical.T.ravel()):
        return "transposed", "transposed"
    if "gate" in axes:
        blocks, right_blocks = (np.array(np.split(array, 4, axes.index("gate"))) for array in (analytic, numerical))
        if any(same(blocks[list(order)], right_blocks) for order in permutations(range(4))):
            return "gates swapped", "the gates are in another order than i, f, o, g"
    if right.any() and same(ours, (factor := ours @ right / (right @ right)) * right):
        return "factor", f"off by a factor of {factor:.4g}"
    return "missing term", "a term is missing or wrong, since no one factor mends it"


def _extent(wrong: Flags, axes: Sequence[str]) -> dict[str, list[int | str]]:
    where = {}
    for axis, (name, length) in enumerate(zip(axes, wrong.shape)):
        parts: Sequence[int | str] = GATES if name == "gate" else range(length)
        found = np.unique(np.nonzero(wrong)[axis] * len(parts) // length)
        if len(found) < len(parts):
            where[name] = [parts[k] for k in found]
    return where
