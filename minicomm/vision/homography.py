"""Stacks of homographies, and those of a resized picture. The DLT has no tuned twin: it is the textbook's."""

import numpy as np
from numpy.typing import ArrayLike

from minicomm.arrays import Floats
from minicomm.textbook.homography import fit_homography, homogeneous, transform

__all__ = ["fit_homography", "homogeneous", "transform"]


def transform_each(homographies: ArrayLike, points: ArrayLike) -> Floats:
    """`transform` for a stack (..., 3, 3), which broadcasts against the points (..., 2)."""
    mapped = np.vecdot(np.asarray(homographies), homogeneous(points)[..., None, :])
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def enlargement(sx: float, sy: float) -> Floats:
    """From a picture's pixels to those of a copy `sx` times as wide and `sy` times as high. Their edges coincide.

    >>> transform(enlargement(2, 3), [(-0.5, -0.5), (0, 0)]).tolist()
    [[-0.5, -0.5], [0.5, 1.0]]
    """
    return np.array([[sx, 0, (sx - 1) / 2], [0, sy, (sy - 1) / 2], [0, 0, 1]])


DOUBLE, HALVE = enlargement(2, 2), enlargement(0.5, 0.5)


def at_half_size(homography: Floats) -> Floats:
    """A homography between two pictures, as one between their halves."""
    return HALVE @ homography @ DOUBLE
