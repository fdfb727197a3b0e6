"""The Hough transform finds each line of a court once, where a threshold on the votes finds long ones many times."""

from pathlib import Path

import numpy as np

from minicomm.figures.canvas import BLUE, GREY, ORANGE, RED, panels, save
from minicomm.figures.court import draw_accumulator, draw_court, draw_picture, draw_white_pixels
from minicomm.tennis.geometry import KEYPOINTS, LINES
from minicomm.tennis.simulate import render, simulate_point
from minicomm.tennis.watch.court.detection import court_evidence, find_court
from minicomm.textbook.hough import THETAS
from minicomm.vision.arrays import Floats
from minicomm.vision.homography import transform


def until_all_found(theta: Floats, rho: Floats, true_ends: Floats) -> tuple[Floats, Floats]:
    """The first lines (θ, ρ) of a ranking, down to the one that completes the court, to within 6 px at each end."""
    matches = np.abs(true_ends @ np.array([np.cos(theta), np.sin(theta)]) - rho).max(axis=1) < 6
    needed = matches.argmax(axis=1).max() + 1 if matches.any(axis=1).all() else len(theta)
    return theta[:needed], rho[:needed]


def run(out: Path) -> dict[str, float]:
    simulation = simulate_point(np.random.default_rng(0), "ace")
    picture, truth = next(render(simulation)), simulation.camera(0.0).homography
    true_ends, true_keypoints = transform(truth, LINES), transform(truth, KEYPOINTS)

    evidence = court_evidence(picture)
    lines = evidence.lines
    peaks = until_all_found(lines.theta, lines.rho, true_ends)
    # The baseline ranks the cells by their votes, and takes none back.
    rows, columns = np.nonzero(lines.accumulator >= 30)
    order = np.argsort(-lines.accumulator[rows, columns], kind="stable")
    highest = until_all_found(THETAS[rows[order]], columns[order] - lines.accumulator.shape[1] // 2, true_ends)
    court = find_court(picture)

    figure, (shown, white, votes, naive, ours, fit) = panels("Hough lines (a synthetic frame)", 2, 3, (4.4, 3.0))
    draw_picture(shown, picture)
    shown.set_title("The picture")
    draw_white_pixels(white, evidence.white)
    white.set_title("Thin bright pixels that run in a line")
    draw_accumulator(votes, lines)
    votes.set_title("Their votes, and the peaks")
    naive.set_title(f"Baseline: {len(highest[0])} cells to find 9 lines (grey)")
    ours.set_title(f"Taking votes back: {len(peaks[0])} peaks")
    for panel, (theta, rho), colour in (naive, highest, ORANGE), (ours, peaks, BLUE):
        draw_picture(panel, np.full_like(picture, 255))
        panel.plot(*true_ends.T, color=GREY, alpha=0.4, linewidth=5)
        for angle, foot in zip(theta, (rho * np.array([np.cos(theta), np.sin(theta)])).T):
            panel.axline(foot, foot + [-np.sin(angle), np.cos(angle)], color=colour, linewidth=1)
    draw_picture(fit, picture)
    draw_court(fit, court)
    fit.plot(*true_keypoints.T, "+", color=RED, markersize=9)
    fit.set_title("The fitted court, and the truth (+)")
    save(figure, out / "hough.png")

    return {
        "peaks needed for the 9 court lines": len(peaks[0]),
        "cells needed for the 9 court lines": len(highest[0]),
        "largest keypoint error (pixels)": float(np.linalg.norm(court.keypoints - true_keypoints, axis=1).max()),
    }
