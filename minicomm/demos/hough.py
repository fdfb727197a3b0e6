"""The Hough transform finds the lines of a court among all the white pixels of a frame."""

import numpy as np

from minicomm.figures.canvas import panels
from minicomm.figures.tennis import draw_accumulator, draw_court, draw_picture
from minicomm.tennis.geometry import KEYPOINTS
from minicomm.tennis.simulate import render, simulate_point
from minicomm.tennis.watch.court import court_evidence, find_court
from minicomm.vision import transform
from minicomm.vision.fast_pixels import dilate

simulation = simulate_point(np.random.default_rng(0), "ace")
picture, truth = next(render(simulation)), transform(simulation.camera(0.0).homography, KEYPOINTS)
evidence, court = court_evidence(picture), find_court(picture)

figure, (white, votes, fit) = panels("White pixels, their votes, and the fitted court (a synthetic frame)", 1, 3)
draw_picture(white, np.dstack([dilate(evidence.white.mask * np.uint8(255))] * 3))
draw_accumulator(votes, evidence.lines)
draw_picture(fit, picture)
draw_court(fit, court)
results = {"largest keypoint error (pixels)": float(np.linalg.norm(court.keypoints - truth, axis=1).max())}
