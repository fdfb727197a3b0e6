"""A structured SVM by cutting planes (Joachims, Finley and Yu 2009, Algorithm 3; Eq. 1 of Yan et al. 2016).

    minimise  |w|^2 / 2 + C mean_i slack_i,    slack_i = max_y  loss(y_i, y) - w . (phi(x_i, y_i) - phi(x_i, y))

One output for each example gives a plane under the slacks: mean_i slack_i >= b - w . g, where b is the mean of
their losses and g that of their differences in phi. The solver keeps a few planes, and repeats: solve the dual
of the problem that has only those, then add the plane that touches the slacks near the new w.

    maximise  b' a - |a' g|^2 / 2    subject to   a >= 0,  sum(a) = C;        w = a' g

The dual never exceeds the optimum, and the primal is never below it, so their gap bounds the error.

n examples, d features, m planes. g (m, d); b and a (m,); w (d,).

>>> class Sign:  # two examples, x = 1 and -1, whose outputs are their signs; phi(x, y) = x y / 2
...     truth = [1, -1]
...     def features(self, outputs): return csr_array([[x * y / 2] for x, y in zip([1, -1], outputs)])
...     def losses(self, outputs): return np.not_equal(outputs, self.truth) * 1.0
...     def most_violating(self, w): return [-y if w[0] < 1 else y for y in self.truth]
>>> fit = train_ssvm(Sign(), C=10)
>>> fit.w.round(2), fit.converged
(array([1.]), True)
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

import numpy as np
from scipy.sparse import csr_array, vstack

from minicomm.learning.arrays import Floats, Indices, Matrix
from minicomm.learning.sequence.qp import solve_simplex_qp

Output = TypeVar("Output")

IDLE_LIMIT = 20  # iterations for which a plane may have no weight before it is dropped
CACHE_SIZE = 10  # outputs kept for each example, as Joachims et al. do
CACHE_SHARE = 0.3  # the decoder is called again once the cache's own gap is under this share of the last true gap
DECODER_ERROR = 1e-3  # of a score: more than a decoder that sums in float32 can be out by
STEP = 0.2  # of the way from the best w so far to the dual's: cuts made there wander less (Franc and Sonnenburg 2008)


class Problem(Protocol[Output]):
    """All that the solver knows of n examples. Each method takes or gives one output for each example."""

    @property
    def truth(self) -> Sequence[Output]: ...

    def features(self, outputs: Sequence[Output]) -> Matrix:
        """The joint feature map: row i is phi(x_i, outputs[i])."""

    def losses(self, outputs: Sequence[Output]) -> Floats:
        """Entry i is loss(y_i, outputs[i]), which is 0 for the truth."""

    def most_violating(self, w: Floats) -> Sequence[Output]:
        """The loss-augmented decoder: entry i is the y with the highest loss(y_i, y) + w . phi(x_i, y)."""


@dataclass(frozen=True)
class Iteration:
    primal: float  # the lowest so far
    dual: float
    decoded: bool  # whether it called the decoder; only that can lower the primal
    converged: bool


@dataclass(frozen=True)
class SSVMFit:
    w: Floats  # the one with the lowest primal
    history: list[Iteration] = field(repr=False)

    @property
    def converged(self) -> bool:
        return self.history[-1].converged


def train_ssvm(
    problem: Problem[Output], C: float, tolerance: float = 0.01, iterations: int = 3000, plain: bool = False
) -> SSVMFit:
    """Iterate until the gap is under `tolerance` times the primal, and warn if `iterations` are too few.

    `plain` is accepted and has no effect: the plain form is `minicomm.textbook.ssvm`.
    """
    if not 0 < C < np.inf:
        raise ValueError(f"C must be a positive number, not {C}")
    cache = _Cache(problem, CACHE_SIZE)
    planes = _Planes(len(cache.true_phi), C)
    w = leader = best = np.zeros(len(cache.true_phi))  # the dual's w; the best by the cache; the best by the decoder
    primal, dual, estimate = np.inf, 0.0, 0.0  # `estimate` is the leader's primal, as far as the cache knows
    history = []
    for _ in range(iterations):
        decoded = estimate - dual < CACHE_SHARE * (primal - dual)
        if decoded:  # learn the true primal of the most promising w
            trial = leader
            cache.decode(trial)
        else:  # search only the cache, a little way towards the dual's w
            trial = leader + STEP * (w - leader)
        g, b = cache.highest_plane(trial)
        objective = float(trial @ trial / 2 + C * (b - trial @ g))
        if decoded or objective < estimate:
            leader, estimate = trial, objective
        if decoded and objective < primal:
            best, primal = trial, objective
        planes.add(g, b)
        w, dual = planes.solve()
        closed = primal - dual <= tolerance * primal
        history.append(Iteration(primal, dual, decoded, converged=closed and cache.inexact is None))
        if closed:
            break
    else:
        gap = (primal - dual) / primal
        warnings.warn(f"the structured SVM stopped at a gap of {gap:.1%} after {iterations} iterations", stacklevel=2)
    if cache.inexact is not None:
        why = f"most_violating did not return the argmax for example {cache.inexact}, so the gap proves nothing"
        warnings.warn(f"{why}; see check_problem", stacklevel=2)
    return SSVMFit(best, history)


class _Cache:
    """A few outputs for each example, which are far cheaper to search than the decoder's whole space.

    Slot s of example i is row s n + i. Slot 0 always holds the truth, so no slack is below 0; the rest start as copies.
    """

    def __init__(self, problem: Problem[Output], size: int) -> None:
        self.problem, self.n, self.clock = problem, len(problem.truth), 0
        truth = csr_array(problem.features(problem.truth), dtype=float)
        self.true_phi: Floats = np.asarray(truth.sum(axis=0)) / self.n
        self.phi, self.losses = vstack([truth] * (size + 1), format="csr"), np.zeros((size + 1) * self.n)
        self.inexact: int | None = None  # an example for which the decoder returned less than the cache holds
        self.last_used = np.zeros((size + 1) * self.n)

    def highest_plane(self, w: Floats) -> tuple[Floats, float]:
        rows = self._rows((self.losses + self.phi @ w).reshape(-1, self.n).argmax(axis=0))
        self.clock += 1
        self.last_used[rows] = self.clock
        return self.true_phi - self.phi[rows].sum(axis=0) / self.n, self.losses[rows].mean()

    def decode(self, w: Floats) -> None:
        """Put each example's most violating output in the place of its longest unused one."""
        outputs = self.problem.most_violating(w)
        features, losses = csr_array(self.problem.features(outputs), dtype=float), self.problem.losses(outputs)
        known = (self.losses + self.phi @ w).reshape(-1, self.n).max(axis=0)
        if (beaten := known - (losses + features @ w) > DECODER_ERROR * (1 + np.abs(known))).any():
            self.inexact = int(beaten.argmax())
        stale = self._rows(1 + self.last_used.reshape(-1, self.n)[1:].argmin(axis=0))
        sources = np.arange(len(self.losses))
        sources[stale] = len(sources) + np.arange(self.n)
        self.phi = vstack([self.phi, features], format="csr")[sources]
        self.losses[stale] = losses

    def _rows(self, slots: Indices) -> Indices:
        return slots * self.n + np.arange(self.n)


class _Planes:
    """The working set. Plane 0 says that the slacks are at least 0; an idle plane's row is given to a new one."""

    def __init__(self, d: int, C: float) -> None:
        self.C = C
        self.g, self.gram = np.zeros((1, d)), np.zeros((1, 1))
        self.b, self.a, self.idle = np.zeros(1), np.full(1, float(C)), np.zeros(1)

    def add(self, g: Floats, b: float) -> None:
        self.idle[0] = 0
        if self.idle.max() < IDLE_LIMIT:  # make room, in rows that are copies of plane 0
            self.g, self.gram = np.pad(self.g, ((0, IDLE_LIMIT), (0, 0))), np.pad(self.gram, (0, IDLE_LIMIT))
            self.b, self.a = np.pad(self.b, (0, IDLE_LIMIT)), np.pad(self.a, (0, IDLE_LIMIT))
            self.idle = np.append(self.idle, np.full(IDLE_LIMIT, IDLE_LIMIT))
        row = self.idle.argmax()
        self.g[row], self.b[row], self.idle[row] = g, b, 0
        self.gram[row] = self.gram[:, row] = self.g @ g

    def solve(self) -> tuple[Floats, float]:
        """The new w, and the value of the dual."""
        self.a = solve_simplex_qp(self.gram, self.b, self.a).a
        self.idle = np.where(self.a > 0, 0, self.idle + 1)
        w = self.a @ self.g
        return w, float(self.b @ self.a - w @ w / 2)
