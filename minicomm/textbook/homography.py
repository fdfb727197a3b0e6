"""The direct linear transform (DLT): the homography between two views of a plane, from pairs of points.

Hartley and Zisserman (2004), Multiple View Geometry, Algorithm 4.2. In homogeneous coordinates p = (x, y, 1), a
homography is a 3 by 3 matrix H with rows h1, h2, h3, and it sends p to

    u = (h1 . p) / (h3 . p)        v = (h2 . p) / (h3 . p)

Multiplied out, each pair gives two equations that are linear in h, the nine entries of H. Stacked, they are A h = 0.
H matters only up to scale, so we minimise |A h| subject to |h| = 1: h is A's last right singular vector.

>>> square = np.array([[0, 0], [2, 0], [2, 2], [0, 2]])
>>> trapezium = np.array([[0, 0], [6, 0], [4, 3], [2, 3]])
>>> transform(fit_homography(square, trapezium), np.array([[1, 1]])).round(2)  # where the diagonals cross
array([[3.  , 2.25]])
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def homogeneous(points: ArrayLike) -> NDArray[np.float64]:
    """From [x, y] to [x, y, 1], along the last axis."""
    return np.concatenate([points, np.ones((*np.shape(points)[:-1], 1))], axis=-1)


def transform(H: ArrayLike, points: ArrayLike) -> NDArray[np.float64]:
    """Map points (..., 2): to homogeneous coordinates, through H, and back."""
    if np.shape(H) != (3, 3) or np.shape(points)[-1:] != (2,):
        raise ValueError(f"expected a homography (3, 3) and points (..., 2), not {np.shape(H)} and {np.shape(points)}")
    mapped = homogeneous(points) @ np.transpose(H)
    return mapped[..., :2] / mapped[..., 2:]


def as_pairs(source: ArrayLike, target: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Both sets of points as floats."""
    source, target = np.asarray(source, float), np.asarray(target, float)
    if source.shape != target.shape or source.shape[1:] != (2,) or len(source) < 4:
        raise ValueError(f"expected two arrays of shape (N, 2), with N from 4, not {source.shape} and {target.shape}")
    if not np.isfinite(source + target).all():
        raise ValueError("expected finite points, not NaN or infinity")
    return source, target


def normalising_transform(points: np.ndarray) -> np.ndarray:
    """The similarity T (3, 3) that puts the points' centroid at 0, and their mean distance from it at sqrt(2).

    In raw pixels A's columns range from 1 to a million, and the noise in the large ones drowns the small ones.
    """
    x, y = np.transpose(points)
    cx, cy = x.mean(), y.mean()
    s = np.sqrt(2) / (np.hypot(x - cx, y - cy).mean() or 1)  # points that all coincide have no scale
    return np.array([[s, 0, -s * cx], [0, s, -s * cy], [0, 0, 1]])


def dlt(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The H of unit norm that minimises |A h|."""
    p, u, v = homogeneous(source), target[:, :1], target[:, 1:]
    for_u = np.hstack([p, 0 * p, -u * p])  # h1 . p - u (h3 . p) = 0
    for_v = np.hstack([0 * p, p, -v * p])  # h2 . p - v (h3 . p) = 0
    A = np.vstack([for_u, for_v, np.zeros(9)])  # four pairs give only eight rows, and we need a ninth singular vector
    _, singular_values, Vt = np.linalg.svd(A, full_matrices=False)
    if singular_values[-2] < 1e-13 * singular_values[0]:  # a second zero: a whole family of h would do
        raise ValueError("the points are repeated or collinear, so they fix no homography")
    return Vt[-1].reshape(3, 3)


def fit_homography(source: ArrayLike, target: ArrayLike) -> NDArray[np.float64]:
    """The H that maps `source` to `target`, with H[2, 2] = 1 unless that is 0. Both are (N, 2), with N from 4."""
    source, target = as_pairs(source, target)
    T_source, T_target = normalising_transform(source), normalising_transform(target)
    H_normalised = dlt(transform(T_source, source), transform(T_target, target))
    if abs(np.linalg.det(H_normalised)) < 1e-14:  # it would flatten the plane to a line
        raise ValueError("points that are collinear in one view only fix no homography")
    H = np.linalg.inv(T_target) @ H_normalised @ T_source  # undo the normalisation
    return H / (H[2, 2] or 1)
