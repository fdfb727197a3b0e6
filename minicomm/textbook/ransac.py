"""Random sample consensus (RANSAC): fit a model when many of the data are outliers (Fischler and Bolles 1981).

One outlier can ruin a least-squares fit. So fit to a minimal sample instead, four pairs for a homography, and count
the inliers: the pairs that agree with it. Keep the largest such consensus set, and refit to all of it.

If a share w of the pairs are inliers, a sample is free of outliers with probability w^4. To draw at least one such
sample with probability p takes (Hartley and Zisserman 2004, Eq. 4.18)

    k = log(1 - p) / log(1 - w^4)

>>> rng = np.random.default_rng(0)
>>> source = rng.uniform(0, 100, (30, 2))
>>> target = 2 * source + [5, 7]
>>> target[:10] = rng.uniform(0, 200, (10, 2))  # a third are outliers
>>> H, inliers = ransac_homography(source, target, 1.0, rng)
>>> int(inliers.sum()), H[:2, 2].round(6).tolist()
(20, [5.0, 7.0])
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from minicomm.textbook.homography import fit_homography, transform


class Consensus(NamedTuple):
    H: np.ndarray  # (3, 3), fitted to all the inliers
    inliers: np.ndarray  # (N,), boolean


def samples_needed(w: float, p: float) -> float:
    """k, not rounded, for an inlier share w above 0. With no outliers, one sample is enough."""
    return 1 if w == 1 else np.log(1 - p) / np.log(1 - w**4)


def find_inliers(H: np.ndarray, source: np.ndarray, target: np.ndarray, threshold: float) -> np.ndarray:
    """Which pairs have a transfer error, the distance from H's image of the source to the target, under `threshold`."""
    return np.linalg.norm(transform(H, source) - target, axis=1) < threshold


def is_degenerate(points: np.ndarray) -> bool:
    """Whether three of the points lie on a line. Such a sample fixes no homography."""
    return any(np.linalg.matrix_rank(np.array([b - a, c - a])) < 2 for a, b, c in combinations(points, 3))


def ransac_homography(
    source: np.ndarray,
    target: np.ndarray,
    threshold: float,
    rng: np.random.Generator,
    p: float = 0.999,
    max_samples: int = 10_000,
) -> Consensus:
    """The homography with the most inliers among the pairs, both (N, 2). `threshold` is in the target's pixels."""
    best = np.zeros(len(source), dtype=bool)
    for drawn in range(max_samples):
        if best.any() and drawn >= samples_needed(best.mean(), p):  # w is unknown, so use the best share so far
            break
        sample = rng.choice(len(source), 4, replace=False)
        if is_degenerate(source[sample]) or is_degenerate(target[sample]):
            continue
        inliers = find_inliers(fit_homography(source[sample], target[sample]), source, target, threshold)
        if inliers.sum() > best.sum():
            best = inliers
    if not best.any():
        raise ValueError("every sample was degenerate: the points are repeated or collinear")

    H = fit_homography(source[best], target[best])  # four noisy pairs give a rough model, which misses some inliers
    inliers = find_inliers(H, source, target, threshold)
    return Consensus(fit_homography(source[inliers], target[inliers]), inliers)
