"""A convex quadratic programme over the simplex, by an active-set method (Nocedal and Wright 2006, Section 16.5).

    minimise  a' G a / 2 - b' a    subject to   a >= 0,  sum(a) = total

At the optimum, the gradient G a - b is level on the entries above zero, and no lower on the others. So: solve for a
level gradient on the free entries; if that leaves the simplex, stop at its edge and fix the entry that reached zero;
otherwise free the entry with the lowest gradient, until there is none lower.

G (m, m) is positive semi-definite; b and a are (m,).

>>> solve_simplex_qp(np.eye(3), np.array([1.0, 0.5, -1.0]), start=np.array([0.0, 0.0, 1.0])).a.round(6)
array([0.75, 0.25, 0.  ])
"""

from dataclasses import dataclass

import numpy as np

from minicomm.learning.arrays import Floats

RIDGE = 1e-12  # of G's largest entry: makes the equations solvable when rows of G repeat
TOLERANCE = 1e-9  # of the gradient's scale: a gradient lower by less is rounding error
STEPS_PER_ENTRY = 10  # an entry is seldom freed more than twice; the limit only guards against cycling


@dataclass(frozen=True)
class QPSolution:
    a: Floats  # always feasible
    steps: int
    converged: bool


def solve_simplex_qp(G: Floats, b: Floats, start: Floats) -> QPSolution:
    """Descend from the feasible point `start`, whose sum is the total. A start near the answer takes few steps."""
    a, total = start.astype(float), start.sum()
    if G.shape != (len(a), len(a)) or b.shape != a.shape or a.min() < 0 or total <= 0:
        raise ValueError("expected G (m, m), b (m,) and a start (m,) with no negative entry and a positive sum")
    G = G + RIDGE * (G.max() or 1.0) * np.eye(len(a))
    free, limit = a > 0, STEPS_PER_ENTRY * (len(a) + 1)
    for step in range(1, limit + 1):
        target = np.zeros_like(a)
        target[free] = _level_point(G[free][:, free], b[free], total)
        if (blocked := np.flatnonzero(target < 0)).size:
            reach = a[blocked] / (a[blocked] - target[blocked])
            a = np.maximum(a + reach.min() * (target - a), 0)
            first = blocked[reach.argmin()]
            a[first], free[first] = 0, False
            continue
        a = target
        gradient = G @ a - b
        lowest = gradient.argmin()
        if free[lowest] or gradient[lowest] >= gradient[free].min() - TOLERANCE * np.abs(b).max():
            return QPSolution(a, step, converged=True)
        free[lowest] = True
    return QPSolution(a, limit, converged=False)


def _level_point(G: Floats, b: Floats, total: float) -> Floats:
    """The minimum under the sum alone: G a + level = b, sum(a) = total."""
    equations = np.ones((len(b) + 1, len(b) + 1))
    equations[:-1, :-1], equations[-1, -1] = G, 0
    return np.asarray(np.linalg.solve(equations, np.append(b, total))[:-1], dtype=float)
