"""RANSAC recovers a homography when half the pairs are wrong, where least squares fails."""

from pathlib import Path

import numpy as np

from minicomm.figures.canvas import BLUE, GREY, ORANGE, panels, save
from minicomm.tennis.geometry import BASELINE, DOUBLES, KEYPOINTS, LINES
from minicomm.vision.arrays import Floats
from minicomm.vision.homography import fit_homography, transform
from minicomm.vision.ransac import ransac_homography

PAIRS, WRONG = 120, 60
NOISE, THRESHOLD = 1.0, 3.0  # pixels
PICTURE = 1280, 720


def run(out: Path) -> dict[str, float]:
    rng = np.random.default_rng(0)
    truth = fit_homography(KEYPOINTS[:4], [(400, 180), (880, 180), (190, 590), (1090, 590)])
    metres = rng.uniform(-1, 1, (PAIRS, 2)) * (DOUBLES, BASELINE)
    pixels = transform(truth, metres) + rng.normal(0, NOISE, (PAIRS, 2))
    pixels[:WRONG] = rng.uniform(0, PICTURE, (WRONG, 2))

    least_squares = fit_homography(metres, pixels)  # the baseline believes every pair
    found = ransac_homography(metres, pixels, THRESHOLD, rng)

    def misses(homography: Floats) -> Floats:
        return np.asarray(np.linalg.norm(transform(homography, metres) - pixels, axis=1))

    def keypoint_error(homography: Floats) -> float:
        return float(np.linalg.norm(transform(homography, KEYPOINTS) - transform(truth, KEYPOINTS), axis=1).mean())

    figure, (pairs, errors, fits) = panels("RANSAC (synthetic pairs, from metres to pixels)", 1, 3)
    pairs.plot(*np.stack([transform(truth, metres), pixels], axis=1).T, color=GREY, linewidth=0.4)
    pairs.plot(*pixels[found.inliers].T, "o", color=BLUE, markersize=3, label="kept")
    pairs.plot(*pixels[~found.inliers].T, "x", color=ORANGE, markersize=4, label="rejected")
    pairs.set_title("Each pixel, tied to its true place")

    bins = np.geomspace(0.05, 5000, 40).tolist()
    errors.hist(misses(least_squares), bins, color=ORANGE, histtype="step", linewidth=2, label="least squares")
    errors.hist(misses(found.H), bins, color=BLUE, alpha=0.7, label="RANSAC")
    errors.axvline(THRESHOLD, color=GREY, linestyle=":", label="threshold")
    errors.set(title=f"The consensus: {found.inliers.sum()} pairs", xscale="log")
    errors.set(xlabel="error of a pair (pixels)", ylabel="pairs")

    steps = np.linspace(LINES[:, 0], LINES[:, 1], 200).transpose(1, 0, 2)  # a wild fit can send a line through infinity
    fits.plot(*transform(truth, LINES).T, color=GREY, alpha=0.4, linewidth=5)[0].set_label("truth")
    fits.plot(*transform(least_squares, steps).T, ".", color=ORANGE, markersize=1)
    fits.plot([], [], ":", color=ORANGE, label="least squares")
    fits.plot(*transform(found.H, LINES).T, color=BLUE, linewidth=1)[0].set_label("RANSAC")
    fits.set_title("The court through each homography")

    for panel in pairs, fits:
        panel.set(xlim=(0, PICTURE[0]), ylim=(PICTURE[1], 0), xlabel="x (pixels)", ylabel="y (pixels)")
    for panel in pairs, errors, fits:
        panel.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=3, columnspacing=1)
    save(figure, out / "ransac.png")

    return {
        "RANSAC's keypoint error (pixels)": keypoint_error(found.H),
        "least squares' keypoint error (pixels)": keypoint_error(least_squares),
        "wrong pairs kept": int(found.inliers[:WRONG].sum()),
    }
