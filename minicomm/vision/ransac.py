"""The homography that most pairs of points agree on, when many pairs are wrong: random sample consensus.

Source: Fischler and Bolles (1981); the stopping rule is equation 4.18 of Hartley and Zisserman (2004).

    N  pairs                   p, q  (N, 3)     source and target points, normalised (see homography.py)
    B  samples in a batch      A     (2, N, 9)  the DLT's equations, which also measure each pair's error

Four pairs fix a homography. Draw four at random, count the pairs that agree with theirs, and keep the best. Stop when
a sample of four right pairs has very probably been drawn. Samples go in batches, so that one matrix product tests
them all against every pair.

>>> rng = np.random.default_rng(0)
>>> source = rng.uniform(0, 100, (30, 2))
>>> target = 2 * source + [5, 7]
>>> target[:10] = rng.uniform(0, 200, (10, 2))  # a third are wrong
>>> found = ransac_homography(source, target, threshold=1.0, rng=rng)
>>> int(found.inliers.sum()), found.homography[:2, 2].round(6).tolist()
(20, [5.0, 7.0])
"""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from minicomm.vision.arrays import Flags, Floats, Seed
from minicomm.vision.homography import checked_pairs, denormalise, normalise, pair_equations, solve_equations

FIRST_BATCH = 16  # samples: enough by itself when 71% of the pairs are right
MAX_BATCH = 128  # samples: more would only overflow the processor's cache
MAX_ITERATIONS = 10_000  # samples: enough when 15% of the pairs are right
MAX_REFITS = 5  # the inliers usually settle after two
FAR = 30  # times the median distance from the middle: such a point would set the scale of all the others
MIN_AREA = 1e-6  # twice a triangle's area in normalised units; below this its corners count as collinear


@dataclass(frozen=True)
class Consensus:
    """A homography and the evidence for it."""

    homography: Floats  # (3, 3), source to target, fitted to the whole consensus
    inliers: Flags = field(repr=False)  # (N,), the pairs that it maps to within the threshold
    iterations: int  # samples drawn


def ransac_homography(
    source: ArrayLike, target: ArrayLike, threshold: float, rng: Seed = None, confidence: float = 0.99
) -> Consensus:
    """Fit the pairs, both (N, 2), that one homography maps to within `threshold` (in the target's units).

    Any four pairs agree with their own homography, so ValueError is raised unless a fifth does too (when there is
    one). Among hundreds of wrong pairs a few more agree by luck: look at `inliers` before trusting a small consensus.
    """
    if not (threshold > 0 and 0 < confidence < 1):
        raise ValueError(f"expected a threshold above 0 and a confidence in (0, 1), not {threshold} and {confidence}")
    (source, target), rng = checked_pairs(source, target), np.random.default_rng(rng)
    (p, T_source), (q, T_target) = (
        normalise(source, without_far_outliers(source)),
        normalise(target, without_far_outliers(target)),
    )
    A, tolerance = pair_equations(p, q), threshold * T_target[0, 0]

    inliers = np.zeros(len(p), dtype=bool)
    iterations, batch = 0, FIRST_BATCH
    while batch > 0:
        samples = rng.integers(len(p), size=(4, batch))
        agree = agreement(four_point_homographies(p[samples], q[samples]), A, p, tolerance)
        counts = agree.sum(axis=1)
        if counts.max(initial=0) > inliers.sum():
            inliers = agree[counts.argmax()]
        iterations += batch
        batch = min(samples_needed(inliers.sum() / len(p), confidence) - iterations, 2 * batch, MAX_BATCH)

    # Four noisy pairs give a rough model. A fit to all its inliers is better, and so may win more of them.
    for _ in range(MAX_REFITS):
        require_consensus(inliers)
        H = solve_equations(A[:, inliers])
        fitted, inliers = inliers, agreement(H, A, p, tolerance)[0]
        if (inliers == fitted).all():
            break
    require_consensus(inliers)
    return Consensus(denormalise(H, T_source, T_target), inliers, iterations)


def without_far_outliers(points: Floats) -> Floats:
    distances = np.abs(points - np.sort(points, axis=0)[len(points) // 2]).sum(axis=1)
    typical = np.sort(distances)[len(points) // 2]
    return points[distances <= FAR * typical] if typical else points


def samples_needed(inlier_share: float, confidence: float) -> int:
    """The least k with (1 - share⁴)ᵏ ≤ 1 - confidence: k samples that all hold a wrong pair are that unlikely.

    >>> samples_needed(0.5, 0.99)
    72
    """
    if inlier_share in (0, 1):
        return 1 if inlier_share else MAX_ITERATIONS
    return min(math.ceil(math.log1p(-confidence) / math.log1p(-(inlier_share**4))), MAX_ITERATIONS)


def four_point_homographies(p: Floats, q: Floats) -> Floats:
    """The exact homography of each sample, from (4, B, 3) to (at most B, 3, 3). Impossible samples are dropped.

    Let P and Q hold the first three points as columns, and write the fourth in terms of them: λ = P⁻¹p₄, μ = Q⁻¹q₄.
    Then H = Q diag(μ/λ) P⁻¹ sends pᵢ to (μᵢ/λᵢ) qᵢ and p₄ to q₄. This is the DLT's answer, without an eigenproblem.
    By Cramer's rule, λ and μ are ratios of the areas of the sample's triangles.
    """
    a, b = triangle_areas(p), triangle_areas(q)
    sound = (np.minimum(np.abs(a), np.abs(b)) > MIN_AREA).all(axis=0)
    in_front = (a * b * (a[0] * b[0]) > 0).all(axis=0)  # a point with μ/λ < 0 would lie behind the camera
    kept = sound & in_front
    stretch = b[:, kept] / a[:, kept]
    w = (stretch[1:] / stretch[0]).T[:, :, None]  # μ/λ
    P, Q = p[:3, kept].transpose(1, 2, 0), q[:3, kept].transpose(1, 2, 0)
    homographies: Floats = Q @ (w * np.linalg.inv(P))
    return homographies


def triangle_areas(points: Floats) -> Floats:
    """Twice the signed area of each of the four triangles in each sample, from (4, B, 3) to (4, B)."""
    first, second = points[[1, 2, 3, 0]] - points, points[[2, 3, 0, 1]] - points
    areas: Floats = first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]
    return areas


def agreement(homographies: Floats, A: Floats, p: Floats, tolerance: float) -> Flags:
    """Which pairs each homography maps to within the tolerance, (B, N). A h is w times the error: no division."""
    h = homographies.reshape(-1, 9)
    error_u, error_v, allowed = h @ A[0].T, h @ A[1].T, (tolerance * h[:, 6:]) @ p.T
    agree: Flags = error_u**2 + error_v**2 < allowed**2
    return agree


def require_consensus(inliers: Flags) -> None:
    if inliers.sum() < min(5, len(inliers)):
        raise ValueError(f"no homography fits the {len(inliers)} pairs: they disagree, or are repeated or collinear")
