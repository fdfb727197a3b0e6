"""RANSAC recovers a homography when half the pairs are wrong, where least squares fails."""

import numpy as np

from minicomm.figures.canvas import panels
from minicomm.tennis.geometry import BASELINE, DOUBLES, KEYPOINTS, LINES
from minicomm.vision import fit_homography, ransac_homography, transform

rng = np.random.default_rng(0)
truth = fit_homography(KEYPOINTS[:4], [(400, 180), (880, 180), (190, 590), (1090, 590)])
metres = rng.uniform(-1, 1, (120, 2)) * (DOUBLES, BASELINE)
pixels = transform(truth, metres) + rng.normal(0, 1, metres.shape)
pixels[:60] = rng.uniform(0, (1280, 720), (60, 2))
found = ransac_homography(metres, pixels, threshold=3, rng=rng)

figure, axes = panels("The court from 120 synthetic pairs, of which 60 are wrong (crosses)", 1, 2)
results = {}
for panel, name, H in zip(axes, ("least squares", "RANSAC"), (fit_homography(metres, pixels), found.H)):
    panel.plot(*pixels[60:].T, ".", *pixels[:60].T, "x")
    panel.plot(*transform(H, LINES).T, color="black", linewidth=1)
    panel.set(title=name, xlim=(0, 1280), ylim=(720, 0))
    misses = np.linalg.norm(transform(H, KEYPOINTS) - transform(truth, KEYPOINTS), axis=1)
    results[f"keypoint error (pixels), {name}"] = float(misses.mean())
results["wrong pairs kept"] = int(found.inliers[:60].sum())
