"""The homography between two planes, from pairs of points: the normalised direct linear transform (DLT).

Source: Hartley and Zisserman (2004), Multiple View Geometry, algorithm 4.2.

    N   pairs
    p   (N, 3)  source points (x, y, 1)        H  (3, 3)  with H p = w (u, v, 1) for some w
    q   (N, 3)  target points (u, v, 1)        h  (9,)    H, row by row

Each pair gives two equations that are linear in h: (H p)₁ - u (H p)₃ = 0 and (H p)₂ - v (H p)₃ = 0. Stacked, they
read A h = 0, and the unit h that makes |A h| least is the eigenvector of AᵀA with the smallest eigenvalue.

>>> square = np.array([[0, 0], [2, 0], [2, 2], [0, 2]])
>>> trapezium = np.array([[0, 0], [6, 0], [4, 3], [2, 3]])
>>> transform(fit_homography(square, trapezium), [1, 1]).round(2).tolist()  # where the diagonals cross
[3.0, 2.25]
"""

import numpy as np
from numpy.typing import ArrayLike

from minicomm.vision.arrays import Floats

SINGULAR = 1e-12  # in normalised coordinates, where sound values are near 1, this is zero but for rounding


def transform(homography: ArrayLike, points: ArrayLike) -> Floats:
    """Map points of shape (..., 2)."""
    homography, points = np.asarray(homography, dtype=float), np.asarray(points, dtype=float)
    if homography.shape != (3, 3) or points.shape[-1:] != (2,):
        raise ValueError(f"expected a homography (3, 3) and points (..., 2), not {homography.shape} and {points.shape}")
    mapped: Floats = points @ homography[:, :2].T + homography[:, 2]
    return mapped[..., :2] / mapped[..., 2:]


def enlargement(sx: float, sy: float) -> Floats:
    """From a picture's pixels to those of a copy `sx` times as wide and `sy` times as high. Their edges coincide.

    >>> transform(enlargement(2, 3), [(-0.5, -0.5), (0, 0)]).tolist()
    [[-0.5, -0.5], [0.5, 1.0]]
    """
    return np.array([[sx, 0, (sx - 1) / 2], [0, sy, (sy - 1) / 2], [0, 0, 1]])


def fit_homography(source: ArrayLike, target: ArrayLike) -> Floats:
    """The H that best maps `source` to `target`, both (N, 2), scaled so that H[2, 2] is 1 (unless that is 0).

    Raises ValueError if the pairs fix no invertible H: fewer than four, repeated or collinear.
    """
    source, target = checked_pairs(source, target)
    (p, T_source), (q, T_target) = normalise(source), normalise(target)
    return denormalise(solve_equations(pair_equations(p, q)), T_source, T_target)


def checked_pairs(source: ArrayLike, target: ArrayLike) -> tuple[Floats, Floats]:
    """Both sets as floats, or a ValueError that says what is wrong with them."""
    source, target = np.asarray(source, dtype=float), np.asarray(target, dtype=float)
    if source.shape != target.shape or source.shape[1:] != (2,):
        raise ValueError(f"expected two arrays of shape (N, 2), not {source.shape} and {target.shape}")
    if len(source) < 4:
        raise ValueError(f"a homography needs 4 pairs of points, not {len(source)}")
    if not (np.isfinite(source).all() and np.isfinite(target).all()):
        raise ValueError("expected finite points, not NaN or infinity")
    return source, target


def normalise(points: Floats, typical: Floats | None = None) -> tuple[Floats, Floats]:
    """The points as rows (x, y, 1), all or the `typical` ones round 0 at a mean square distance of 2; and that map, T.

    In raw pixels the columns of A range from 1 to a million, and the noise in the large ones drowns the small.
    """
    typical = points if typical is None else typical
    centre = typical.sum(axis=0) / len(typical)
    offsets = typical - centre
    spread = np.sqrt(np.vdot(offsets, offsets) / offsets.size)
    if spread == 0:
        raise ValueError("the points all coincide, so they fix no homography")
    normalised = np.ones((len(points), 3))
    normalised[:, :2] = (points - centre) / spread
    return normalised, np.array([[1, 0, -centre[0]], [0, 1, -centre[1]], [0, 0, spread]]) / spread


def denormalise(homography: Floats, T_source: Floats, T_target: Floats) -> Floats:
    """A homography between normalised points, as one between the original points."""
    H = np.linalg.solve(T_target, homography @ T_source).astype(np.float64)
    scale: float = H[2, 2] if abs(H[2, 2]) > SINGULAR else 1.0
    return H / scale


def pair_equations(p: Floats, q: Floats) -> Floats:
    """A, with shape (2, N, 9): A @ h is the error in u and in v of each pair, times its w."""
    A = np.zeros((2, len(p), 9))
    A[0, :, 0:3], A[0, :, 6:9] = p, -q[:, 0:1] * p
    A[1, :, 3:6], A[1, :, 6:9] = p, -q[:, 1:2] * p
    return A


def solve_equations(equations: Floats) -> Floats:
    """The H of unit norm that comes closest to A h = 0, for A of shape (..., 9) in normalised coordinates."""
    A = equations.reshape(-1, 9)
    values, vectors = np.linalg.eigh(A.T @ A)
    H: Floats = vectors[:, 0].reshape(3, 3)
    # A second zero eigenvalue means a whole family of answers; a zero determinant flattens the plane to a line.
    if values[1] <= SINGULAR * values[-1] or abs(np.linalg.det(H)) <= SINGULAR:
        raise ValueError("the points are repeated or collinear, so they fix no homography")
    return H
