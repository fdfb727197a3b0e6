"""A structured SVM by cutting planes (Joachims, Finley and Yu 2009, Algorithm 3; Eq. 1 of Yan et al. 2016).

    minimise  |w|^2 / 2 + C sum_i slack_i,    slack_i = max_y  loss(y_i, y) - w . (phi(x_i, y_i) - phi(x_i, y))

One rival output for each example gives a plane under the sum of slacks: sum_i slack_i >= b - w . g, where b sums the
rivals' losses and g their differences in phi. The solver keeps a few planes, and repeats: solve the dual of the problem
that has only those, then add the plane that is highest at the new w.

    maximise  b' a - |a' g|^2 / 2    subject to   a >= 0,  sum(a) = C;        w = a' g

The dual never exceeds the optimum, and the primal is never below it, so their gap bounds the error.

n examples, d features, m planes. g (m, d); b and a (m,); w (d,).

>>> class Sign:  # two examples, x = 1 and -1, whose outputs are their signs; phi(x, y) = x y / 2
...     truth = [1, -1]
...     def features(self, outputs): return csr_array([[x * y / 2] for x, y in zip([1, -1], outputs)])
...     def losses(self, outputs): return np.not_equal(outputs, self.truth) * 1.0
...     def most_violating(self, w): return [-y if w[0] < 1 else y for y in self.truth]
>>> fit = train_ssvm(Sign(), C=10)
>>> fit.w.round(6), fit.converged
(array([1.]), True)
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from minicomm.learning.qp import solve_simplex_qp

Array = NDArray[np.float64]
Output = TypeVar("Output")

IDLE_LIMIT = 20  # iterations for which a plane may have no weight before it is dropped
CACHE_SHARE = 0.3  # the decoder is called again once the cache's own gap is under this share of the last true gap


class Problem(Protocol[Output]):
    """All that the solver knows of n examples. Each method takes or gives one output for each example."""

    @property
    def truth(self) -> Sequence[Output]: ...

    def features(self, outputs: Sequence[Output]) -> csr_array:
        """The joint feature map: row i is phi(x_i, outputs[i])."""

    def losses(self, outputs: Sequence[Output]) -> Array:
        """Entry i is loss(y_i, outputs[i]), which is 0 for the truth."""

    def most_violating(self, w: Array) -> Sequence[Output]:
        """The loss-augmented decoder: entry i is the y with the highest loss(y_i, y) + w . phi(x_i, y)."""


@dataclass(frozen=True)
class Iteration:
    primal: float  # the lowest so far
    dual: float
    decoded: bool  # whether it called the decoder; only that can lower the primal
    converged: bool


@dataclass(frozen=True)
class SSVMFit:
    w: Array  # the one with the lowest primal
    history: list[Iteration]

    @property
    def converged(self) -> bool:
        return self.history[-1].converged


def train_ssvm(
    problem: Problem[Output], C: float, tolerance: float = 0.01, iterations: int = 3000, plain: bool = False
) -> SSVMFit:
    """Iterate until the gap is under `tolerance` times the primal, and warn if `iterations` are too few.

    `plain` is the textbook's form, to compare with: it decodes at every iteration and solves each dual from nothing.
    """
    if not 0 < C < np.inf:
        raise ValueError(f"C must be a positive number, not {C}")
    rivals = _Rivals(problem)
    planes = _Planes(len(rivals.true_phi), C)
    w = best_w = np.zeros(len(rivals.true_phi))
    primal, dual, history = np.inf, 0.0, []
    for _ in range(iterations):
        g, b = rivals.highest_plane(w)
        cached_gap = w @ w / 2 + C * (b - w @ g) - dual
        decoded = plain or cached_gap < CACHE_SHARE * (primal - dual)
        if decoded:
            g, b = rivals.decode(w, remember=not plain)
            if (objective := w @ w / 2 + C * (b - w @ g)) < primal:
                primal, best_w = objective, w
        planes.add(g, b)
        w, dual = planes.solve(warm=not plain)
        history.append(Iteration(float(primal), dual, bool(decoded), bool(primal - dual <= tolerance * primal)))
        if history[-1].converged:
            break
    else:
        gap = (primal - dual) / primal
        warnings.warn(f"the structured SVM stopped at a gap of {gap:.1%} after {iterations} iterations", stacklevel=2)
    return SSVMFit(best_w, history)


class _Rivals:
    """The outputs that the decoder has found, in rounds of n. Searching these is far cheaper than decoding."""

    def __init__(self, problem: Problem[Output]) -> None:
        self.problem = problem
        self.phi = problem.features(problem.truth)  # (rounds n, d); round 0 is the truth, whose slack is 0
        self.n = len(problem.truth)
        self.losses = np.zeros(self.n)
        self.true_phi = self.phi.sum(axis=0)

    def highest_plane(self, w: Array) -> tuple[Array, float]:
        rounds = (self.losses + self.phi @ w).reshape(-1, self.n).argmax(axis=0)
        rows = rounds * self.n + np.arange(self.n)
        return self.true_phi - self.phi[rows].sum(axis=0), self.losses[rows].sum()

    def decode(self, w: Array, remember: bool) -> tuple[Array, float]:
        outputs = self.problem.most_violating(w)
        phi, losses = self.problem.features(outputs), self.problem.losses(outputs)
        if remember:
            self.phi, self.losses = vstack([self.phi, phi], format="csr"), np.append(self.losses, losses)
        return self.true_phi - phi.sum(axis=0), losses.sum()


class _Planes:
    """The working set. Plane 0 says that the slacks are at least 0; an idle plane's row is given to a new one."""

    def __init__(self, d: int, C: float) -> None:
        self.C = C
        self.g, self.gram = np.zeros((1, d)), np.zeros((1, 1))
        self.b, self.a, self.idle = np.zeros(1), np.full(1, float(C)), np.zeros(1)

    def add(self, g: Array, b: float) -> None:
        self.idle[0] = 0
        if self.idle.max() < IDLE_LIMIT:  # make room, in rows that are copies of plane 0
            self.g, self.gram = np.pad(self.g, ((0, IDLE_LIMIT), (0, 0))), np.pad(self.gram, (0, IDLE_LIMIT))
            self.b, self.a = np.pad(self.b, (0, IDLE_LIMIT)), np.pad(self.a, (0, IDLE_LIMIT))
            self.idle = np.append(self.idle, np.full(IDLE_LIMIT, IDLE_LIMIT))
        row = self.idle.argmax()
        self.g[row], self.b[row], self.idle[row] = g, b, 0
        self.gram[row] = self.gram[:, row] = self.g @ g

    def solve(self, warm: bool) -> tuple[Array, float]:
        """The new w, and the value of the dual."""
        start = self.a if warm else self.C * (np.arange(len(self.a)) == 0)
        self.a = solve_simplex_qp(self.gram, self.b, start).a
        self.idle = np.where(self.a > 0, 0, self.idle + 1)
        w = self.a @ self.g
        return w, float(self.b @ self.a - w @ w / 2)
