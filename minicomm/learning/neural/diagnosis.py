"""Reading a failed gradient check: which entries are wrong, how, and whether the check itself is at fault.

Central differences mislead in two ways. Across a kink they average two slopes, and any slope between those is a valid
subgradient. And a step can be too long for a sharp curve, or too short for a large loss, whose rounding drowns it.
What is left is a bug, and its pattern often names it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from minicomm.learning.arrays import Flags, Reals

Index = tuple[int, ...]

GATES = ("i (input)", "f (forget)", "o (output)", "g (candidate)")
OTHER_STEPS = (1e-1, 1e-2, 1e-3, 1e-4, 1e-6, 1e-7, 1e-8, 1e-9)
CLOSE = 1e-4  # relative: looser than the check's tolerance, since a pattern only has to be recognised
SUSPECTS = 20  # the worst entries that are examined for kinks and steps; each costs up to twenty losses


@dataclass(frozen=True)
class Finding:
    tensor: str
    cause: (
        str  # "sign", "factor", "transposed", "gates swapped", "zero", "missing term", "not finite", "kink" or "step"
    )
    where: dict[str, list[int | str]]  # for each axis along which only some entries are wrong, those
    entry: Index  # the worst
    message: str

    @property
    def is_bug(self) -> bool:
        return self.cause not in ("kink", "step")

    def __str__(self) -> str:
        return self.message


def slopes(loss: Callable[[], float], tensor: Reals, k: Index, step: float) -> tuple[float, float]:
    """The loss's slope from a step below entry k up to it, and from there to a step above."""
    value, here = tensor[k], loss()
    try:
        tensor[k] = value - step
        below = loss()
        tensor[k] = value + step
        return (here - below) / step, (loss() - here) / step
    finally:
        tensor[k] = value


def diagnose(
    name: str, loss: Callable[[], float], tensor: Reals, analytic: Reals, numerical: Reals, axes: Sequence[str] | None
) -> Finding:
    """Explain why `analytic` is not the `numerical` gradient of `loss` by `tensor`."""
    difference = np.nan_to_num(np.abs(analytic - numerical), nan=np.inf)
    wrong = np.array(difference >= min(1e-6 * np.abs(numerical).max(), difference.max())) & (difference > 0)
    worst_first = sorted(map(tuple, np.argwhere(wrong).tolist()), key=lambda k: -difference[k])
    excuses = {k: _excuse(loss, tensor, k, analytic[k]) for k in worst_first[:SUSPECTS]}
    if bugs := [k for k, excuse in excuses.items() if not excuse]:
        wrong = np.array(wrong)
        for k in excuses.keys() - bugs:
            wrong[k] = False
        entry, (cause, how) = bugs[0], _pattern(analytic, numerical, wrong, axes or ())
    else:
        entry, (cause, how) = worst_first[0], excuses[worst_first[0]] or ("", "")
    where = _extent(wrong, axes or (["index"] if tensor.ndim == 1 else ["row", "column"] if tensor.ndim == 2 else []))
    places = "".join(f", at {axis} {', '.join(map(str, some))}" for axis, some in where.items() if len(some) <= 8)
    values = f"{name}{list(entry)} is {analytic[entry]:.6g}, but the loss changes at {numerical[entry]:.6g}"
    return Finding(name, cause, where, entry, f"{name}: {how}{places}. {values}.")


def _excuse(loss: Callable[[], float], tensor: Reals, k: Index, analytic: float) -> tuple[str, str] | None:
    left, right = sorted(slopes(loss, tensor, k, 1e-7))
    wider, margin = np.ptp(slopes(loss, tensor, k, 1e-6)), CLOSE * max(abs(left), abs(right))
    # Along a curve, the two slopes part in proportion to the step. Across a kink, they differ at any step.
    if right - left > 100 * margin and 0.9 < wider / (right - left) < 1.1:
        valid = left - margin <= analytic <= right + margin
        return ("kink", f"no bug, but a kink between the slopes {left:.3g} and {right:.3g}") if valid else None
    with np.errstate(all="ignore"):  # a long step may leave the loss's domain
        for step in OTHER_STEPS:
            both = [sum(slopes(loss, tensor, k, length)) / 2 for length in (step, 2 * step)]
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
    where: dict[str, list[int | str]] = {}
    for axis, (name, length) in enumerate(zip(axes, wrong.shape)):
        indices = np.unique(np.nonzero(wrong)[axis])
        if name == "gate":
            if len(gates := np.unique(indices * 4 // length)) < 4:
                where[name] = [GATES[gate] for gate in gates]
        elif len(indices) < length:
            where[name] = indices.tolist()
    return where
