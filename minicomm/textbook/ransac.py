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

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from minicomm.textbook.homography import as_pairs, fit_homography, transform

FLAT = 1e-4  # a triangle counts as a line if twice its area is under this share of its sample's squared extent

Fit = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Consensus(NamedTuple):
    H: np.ndarray  # (3, 3), fitted to all the inliers
    inliers: np.ndarray  # (N,), boolean. Any four pairs agree with their own H, so a handful is no evidence


def samples_needed(w: float, p: float) -> float:
    """k, not rounded, for an inlier share w above 0. With no outliers, one sample is enough."""
    return 1 if w == 1 else np.log(1 - p) / np.log1p(-(w**4))


def find_inliers(H: np.ndarray, source: np.ndarray, target: np.ndarray, threshold: float) -> np.ndarray:
    """Which pairs have a transfer error, the distance from H's image of the source to the target, under `threshold`."""
    return np.linalg.norm(transform(H, source) - target, axis=1) < threshold


def is_degenerate(points: np.ndarray) -> bool:
    """Whether three of the points lie on a line. Such a sample fixes no homography."""
    triangles = combinations(points.tolist(), 3)
    areas = [abs((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)) for (ax, ay), (bx, by), (cx, cy) in triangles]
    return bool(min(areas) <= FLAT * np.ptp(points, axis=0).max() ** 2)


def refit(source: np.ndarray, target: np.ndarray, H: np.ndarray | None, threshold: float, fit: Fit) -> Consensus:
    """Four noisy pairs give a rough H, which misses some inliers. So fit to them all, while that finds more."""
    if H is None:
        raise ValueError("no homography fits any sample: the points are repeated or collinear")
    rough = Consensus(H, find_inliers(H, source, target, threshold))
    while True:
        H = fit(source[rough.inliers], target[rough.inliers])
        fine = Consensus(H, find_inliers(H, source, target, threshold))
        if fine.inliers.sum() <= rough.inliers.sum():  # on points that are nearly a line, the fit can lose most of them
            return fine if fine.inliers.sum() > 0.8 * rough.inliers.sum() else rough
        rough = fine


def ransac_homography(
    source: ArrayLike,
    target: ArrayLike,
    threshold: float,
    rng: np.random.Generator | int | None = None,
    p: float = 0.999,
    max_samples: int = 10_000,
    fit_homography: Fit = fit_homography,
) -> Consensus:
    """The homography with the most inliers among the pairs, both (N, 2). `threshold` is in the target's pixels."""
    if not (threshold > 0 and 0 < p < 1):
        raise ValueError(f"expected a threshold above 0 and a probability p in (0, 1), not {threshold} and {p}")
    (source, target), rng = as_pairs(source, target), np.random.default_rng(rng)
    best, best_H = np.zeros(len(source), dtype=bool), None
    for drawn in range(max_samples):
        if best.any() and drawn >= samples_needed(best.mean(), p):  # w is unknown, so use the best share so far
            break
        sample = rng.choice(len(source), 4, replace=False)
        if is_degenerate(source[sample]) or is_degenerate(target[sample]):
            continue
        H = fit_homography(source[sample], target[sample])
        inliers = find_inliers(H, source, target, threshold)
        if inliers.sum() > best.sum():
            best, best_H = inliers, H
    return refit(source, target, best_H, threshold, fit_homography)
