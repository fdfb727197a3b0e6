"""Hough lines beside OpenCV's and scikit-image's, from the white pixels of a 720p court."""

from pathlib import Path

import numpy as np

from minicomm.files.images import read_image
from minicomm.tennis.geometry import LINES
from minicomm.tennis.simulate import render, simulate_point
from minicomm.tennis.watch.court import CONTRAST, court_evidence, find_court
from minicomm.textbook.hough import THETAS
from minicomm.vision import hough_lines, line_pixels, ridge_mask
from minicomm.vision.refit import REACH

from . import Case

SIZE = "the white pixels of one 720p frame"
MIN_VOTES = 60  # lets in the shortest line of a court, the centre service line
COUNT = 20  # lines: the net and the boards have some that are stronger than the centre service line
SAME = 8  # px from both ends of a court line within which a line found counts as that line


def picture_of_court(data):
    if data:
        pictures = map(read_image, sorted(Path(data, "tennis/courts").glob("*.jpg")))
        return next(picture for picture in pictures if len(picture) == 720)
    return next(render(simulate_point(np.random.default_rng(0), "ace")))


def white_pixels(picture):
    return ridge_mask(court_evidence(picture).grey, REACH, CONTRAST)


def ours(mask):
    """As the court finder does it: the pixels' directions first, and then their votes."""
    white = line_pixels(mask)
    rho, theta, *_ = hough_lines(white.mask, COUNT, normals=white.normals)
    return theta, rho


def beside_peer(data):
    """All three use cells of 1 px by 1 degree, and the same mask."""
    import cv2
    from skimage.transform import hough_line, hough_line_peaks

    picture = picture_of_court(data)
    mask = white_pixels(picture)
    ends = find_court(picture).to_pixels(LINES)

    def opencv():
        rho, theta = cv2.HoughLines(mask.view(np.uint8), 1, np.pi / 180, MIN_VOTES).reshape(-1, 2).T
        return theta, rho

    def scikit_image():
        return hough_line_peaks(*hough_line(mask, THETAS), threshold=MIN_VOTES)[1:]

    def on_court_lines(theta, rho):
        """Which of the lines (columns) is which of the court's (rows)."""
        return np.abs(ends @ [np.cos(theta), np.sin(theta)] - rho).max(axis=1) < SAME

    def check(our_lines, their_lines):
        """The peers also return side peaks and chance alignments, so it is the court's nine lines that are compared."""
        our_matches, their_matches = on_court_lines(*our_lines), on_court_lines(*their_lines)
        assert (our_matches.sum(axis=1) == 1).all() and their_matches.any(axis=1).all()
        assert our_matches[:, 0].any() and (our_matches[:, 0] == their_matches[:, 0]).all(), "the strongest differs"

    return Case(lambda: ours(mask), {"OpenCV": opencv, "scikit-image": scikit_image}, check)


def workload(scale):
    mask = np.tile(white_pixels(picture_of_court(None)), (round(scale), 1))
    return lambda: ours(mask)
