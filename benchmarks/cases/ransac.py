"""RANSAC beside OpenCV's `findHomography`. The pairs are always synthetic, since the error needs the truth."""

import numpy as np

from minicomm.vision.homography import transform
from minicomm.vision.ransac import ransac_homography

from . import Case

SIZE = "500 pairs of points, half of them wrong"
TRUTH = np.array([[1.05, 0.08, -30], [-0.03, 0.98, 20], [6e-5, -4e-5, 1]])
PICTURE = 1280, 720
NOISE, THRESHOLD, CONFIDENCE = 1.0, 3.0, 0.99  # px, px, probability
PROBLEMS = 20  # luck decides how many samples one problem takes, so several are timed together


def pairs(count, rng):
    source = rng.uniform(0, PICTURE, (count, 2))
    target = transform(TRUTH, source) + rng.normal(0, NOISE, source.shape)
    target[::2] = rng.uniform(0, PICTURE, target[::2].shape)
    return source, target


def ours(problems):
    rng = np.random.default_rng(1)
    return [ransac_homography(*problem, THRESHOLD, rng, CONFIDENCE).H for problem in problems]


def beside_peer(data):
    import cv2

    rng = np.random.default_rng(0)
    problems = [pairs(500, rng) for _ in range(PROBLEMS)]

    def opencv():
        return [cv2.findHomography(*problem, cv2.RANSAC, THRESHOLD, confidence=CONFIDENCE)[0] for problem in problems]

    def error(homographies):
        points = problems[0][0]
        return np.mean([np.linalg.norm(transform(H, points) - transform(TRUTH, points), axis=1) for H in homographies])

    def check(our_fits, their_fits):
        assert error(our_fits) <= error(their_fits)

    return Case(lambda: ours(problems), {"OpenCV": opencv}, check)


def workload(scale):
    problem = pairs(round(500 * scale), np.random.default_rng(0))
    return lambda: ours([problem])
