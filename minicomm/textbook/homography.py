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


def transform(H: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Map points (N, 2): to homogeneous coordinates, through H, and back."""
    homogeneous = np.column_stack([points, np.ones(len(points))])
    u, v, w = H @ homogeneous.T
    return np.column_stack([u / w, v / w])


def normalising_transform(points: np.ndarray) -> np.ndarray:
    """The similarity T (3, 3) that puts the points' centroid at 0, and their mean distance from it at sqrt(2).

    In raw pixels A's columns range from 1 to a million, and the noise in the large ones drowns the small ones.
    """
    cx, cy = centroid = np.mean(points, axis=0)
    s = np.sqrt(2) / np.linalg.norm(points - centroid, axis=1).mean()
    return np.array([[s, 0, -s * cx], [0, s, -s * cy], [0, 0, 1]])


def dlt(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The H of unit norm that minimises |A h|."""
    A = []
    for (x, y), (u, v) in zip(source, target):
        A.append([x, y, 1, 0, 0, 0, -u * x, -u * y, -u])  # h1 . p - u (h3 . p) = 0
        A.append([0, 0, 0, x, y, 1, -v * x, -v * y, -v])  # h2 . p - v (h3 . p) = 0
    _, _, Vt = np.linalg.svd(A)
    return Vt[-1].reshape(3, 3)


def fit_homography(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The H that maps `source` to `target`, with H[2, 2] = 1. Both are (N, 2), with N from 4."""
    T_source, T_target = normalising_transform(source), normalising_transform(target)
    H_normalised = dlt(transform(T_source, source), transform(T_target, target))
    H = np.linalg.inv(T_target) @ H_normalised @ T_source  # undo the normalisation
    return H / H[2, 2]
