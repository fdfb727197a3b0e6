"""Points where many line segments would meet: each is the image of a direction that they share in the world.

Source: Hartley and Zisserman (2004), Multiple View Geometry, section 8.6.

    L  segments      ends  (L, 2 ends, 2)      v  (3,)  homogeneous, so that parallel segments can meet at infinity

The line through two points is their cross product, and so is the point on two lines. Every pair of segments proposes
its meeting point; the proposal with most weight behind it wins, and is fitted anew to the segments that agree.
Those then lose most of their weight, which lets the next point come forward.

>>> ends = np.array([[[0, 8], [2, 4]], [[4, 8], [4, 4]], [[8, 8], [6, 4]], [[0, 6], [9, 7]]], dtype=float)
>>> [found] = vanishing_points(ends, weights=np.ones(4), tolerance=0.1, count=1)
>>> abs(found.point / found.point[2]).round(6).tolist(), len(found.middles)
([4.0, 0.0, 1.0], 3)
"""

from typing import NamedTuple

import numpy as np

from minicomm.arrays import Floats, Indices
from minicomm.vision.homography import homogeneous

SPENT = 0.25  # of its weight is left to a segment that has had its say: it may also belong to a second point


class Pencil(NamedTuple):
    """Segments that point at one place."""

    point: Floats  # (3,), of unit length
    middles: Floats  # (members, 2), the heaviest first


def vanishing_points(ends: Floats, weights: Floats | Indices, tolerance: float, count: int) -> list[Pencil]:
    """Up to `count` points, the best first.

    A segment agrees with a point if it can be turned to face it by moving its ends less than `tolerance`.
    """
    order = np.argsort(-weights, kind="stable")
    ends, weights = ends[order], weights[order]
    say, middles = weights.astype(float), ends.mean(axis=1)
    lines = np.cross(homogeneous(ends[:, 0]), homogeneous(middles))
    first, second = np.triu_indices(len(ends), k=1)
    proposals = np.cross(lines[first], lines[second])

    # The tip's distance from the line that joins the middle to v is |line · v| / reach.
    reach = np.linalg.norm(proposals[:, None, :2] - proposals[:, None, 2:] * middles, axis=2)
    agree = np.abs(proposals @ lines.T) < tolerance * reach
    untried = agree.sum(axis=1) >= 2
    pencils: list[Pencil] = []
    while untried.any() and len(pencils) < count:
        best = np.where(untried, agree @ say, -1).argmax()
        members = agree[best]
        equations = lines[members] * (np.sqrt(weights[members]) / reach[best, members])[:, None]
        size = np.array([1, 1, 1 / np.abs(ends).max()])  # brings the third column to the size of the others
        point = np.linalg.svd(equations * size).Vh[-1] * size
        pencils.append(Pencil(point / np.linalg.norm(point), middles[members]))
        say[members] *= SPENT
        untried &= (agree != members).any(axis=1)
    return pencils
