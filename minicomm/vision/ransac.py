"""The RANSAC of `textbook/ransac.py`, with its samples solved in closed form and tested in batches.

Each new leader is at once fitted to its inliers (Chum, Matas and Kittler 2003), so the search can stop sooner.

    N  pairs                   P, Q  (N, 3)     source and target points (x, y, 1), each set normalised
    B  samples in a batch      A     (2, N, 9)  the DLT's equations: A h is each pair's error in u and v, times its w

>>> rng = np.random.default_rng(0)
>>> source = rng.uniform(0, 100, (30, 2))
>>> target = 2 * source + [5, 7]
>>> target[:10] = rng.uniform(0, 200, (10, 2))  # a third are wrong
>>> H, inliers = ransac_homography(source, target, threshold=1.0, rng=rng)
>>> int(inliers.sum()), H[:2, 2].round(6).tolist()
(20, [5.0, 7.0])
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from minicomm.arrays import Flags, Floats, Seed
from minicomm.textbook.homography import as_pairs, fit_homography, homogeneous
from minicomm.textbook.ransac import FLAT, Consensus, Fit, refit, samples_needed

FIRST_BATCH = 32  # samples: enough by itself when two thirds of the pairs are right
MAX_BATCH = 128  # samples: more would only overflow the processor's cache


def ransac_homography(
    source: ArrayLike,
    target: ArrayLike,
    threshold: float,
    rng: Seed = None,
    p: float = 0.999,
    max_samples: int = 10_000,
    fit_homography: Fit = fit_homography,
) -> Consensus:
    """The homography with the most inliers among the pairs, both (N, 2). `threshold` is in the target's pixels."""
    if not (threshold > 0 and 0 < p < 1):
        raise ValueError(f"expected a threshold above 0 and a probability p in (0, 1), not {threshold} and {p}")
    (source, target), rng = as_pairs(source, target), np.random.default_rng(rng)
    T_source, T_target = _centring(source), _centring(target)
    P, Q = homogeneous(source) @ T_source.T, homogeneous(target) @ T_target.T
    A = np.zeros((2, len(P), 9))
    A[0, :, 0:3], A[0, :, 6:9] = P, -Q[:, 0:1] * P
    A[1, :, 3:6], A[1, :, 6:9] = P, -Q[:, 1:2] * P

    def agreeing(h: Floats) -> Flags:
        """For each row h, the pairs that are its inliers; found with no division."""
        return np.asarray((h @ A[0].T) ** 2 + (h @ A[1].T) ** 2 < (threshold * T_target[0, 0] * h[..., 6:] @ P.T) ** 2)

    best, most, drawn, batch = None, 0, 0, min(FIRST_BATCH, max_samples)
    while batch > 0:
        samples = rng.integers(len(P), size=(4, batch))
        if len(hs := four_point_homographies(P[samples], Q[samples]).reshape(-1, 9)):
            h = hs[agreeing(hs).sum(axis=1).argmax()]
            while (count := int((inliers := agreeing(h)).sum())) > most:
                best, most, equations = h, count, A.compress(inliers, axis=1).reshape(-1, 9)
                h = np.linalg.eigh(equations.T @ equations)[1][:, 0]  # local optimisation: the DLT of its inliers
        drawn += batch
        needed = min(samples_needed(most / len(P), p), max_samples) if most else max_samples
        batch = min(math.ceil(needed) - drawn, 4 * batch, MAX_BATCH)
    H = None if best is None else np.linalg.solve(T_target, best.reshape(3, 3) @ T_source)
    return refit(source, target, H, threshold, fit_homography)


def _centring(points: Floats) -> Floats:
    """As the DLT's normalising transform, but by medians, so that a far outlier does not set the scale."""
    low, (x, y), high = np.sort(points, axis=0)[[len(points) // 4, len(points) // 2, -1 - len(points) // 4]]
    s = 1 / ((high - low).max() or 1)
    return np.array([[s, 0, -s * x], [0, s, -s * y], [0, 0, 1]])


def has_sound_sample(source: Floats, target: Floats) -> bool:
    """Whether some four of the pairs fix a homography, so that no RANSAC has cause to refuse them. It tries a few."""
    spaced = np.arange(len(source) // 4 * 4).reshape(4, -1)
    return len(four_point_homographies(homogeneous(source[spaced]), homogeneous(target[spaced]))) > 0


def four_point_homographies(P: Floats, Q: Floats) -> Floats:
    """The exact homography of each sample, from (4, B, 3) to (at most B, 3, 3). Impossible samples are dropped.

    Let P and Q hold the first three points as columns, and write the fourth in terms of them: λ = P⁻¹p₄, μ = Q⁻¹q₄.
    Then H = Q diag(μ/λ) P⁻¹ sends pᵢ to (μᵢ/λᵢ) qᵢ and p₄ to q₄. This is the DLT's answer, without an SVD.
    By Cramer's rule, λ and μ are ratios of the areas of the sample's triangles.
    """
    a, b = triangle_areas(P), triangle_areas(Q)
    kept = (a * b * (a[0] * b[0]) > 0).all(axis=0)  # at 0 it is degenerate; below, a point would lie behind the camera
    stretch = b[:, kept] / a[:, kept]
    w = (stretch[1:] / stretch[0]).T[:, :, None]  # μ/λ
    homographies: Floats = Q[:3, kept].transpose(1, 2, 0) @ (w * np.linalg.inv(P[:3, kept].transpose(1, 2, 0)))
    return homographies


def triangle_areas(points: Floats) -> Floats:
    """Twice the signed area of each of a sample's four triangles, or 0 for a flat one, from (4, B, 3) to (4, B)."""
    first, second = points[[1, 2, 3, 0]] - points, points[[2, 3, 0, 1]] - points
    areas = first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]
    return np.where(np.abs(areas) > FLAT * (first**2).max(axis=0).max(axis=1), areas, 0)
