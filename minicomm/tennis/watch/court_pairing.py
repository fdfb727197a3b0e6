"""Which line of the picture is which line of the court: first guesses at the homography.

Source: Yan, Mikolajczyk and Kittler (2016), section III-A. They draw pairings at random; there are few enough to try
them all, which makes the answer repeatable.

    V  (3, 3)  columns: the vanishing point across the court, the one along it, and any pixel of the ground
    G  guesses

In the coordinates (s, t, 1) ∝ V⁻¹ (pixel, 1) perspective is gone: a line along the court has a constant s = a x + b,
and a line across it a constant t = c y + d. So two lines paired with two of the model's fix (a, b), two more fix
(c, d), and H = V [[a, 0, b], [0, c, d], [0, 0, 1]]. The white pixels then judge each H.
"""

import itertools

import numpy as np
from numpy.typing import NDArray

from minicomm.tennis.geometry import BASELINE, DOUBLES, LINES, SERVICE_LINE, SINGLES
from minicomm.vision.homography import Floats, transform
from minicomm.vision.hough import Lines
from minicomm.vision.ridges import LinePixels
from minicomm.vision.vanishing import homogeneous, vanishing_point

MODEL_X = np.array([-DOUBLES, -SINGLES, 0, SINGLES, DOUBLES])
MODEL_Y = np.array([-BASELINE, -SERVICE_LINE, SERVICE_LINE, BASELINE])

MAX_ACROSS_TILT = np.radians(20)  # from the horizontal: the camera stands behind a baseline, roughly level
MIN_ALONG_TILT = np.radians(10)  # a low camera flattens the sidelines nearly this far
AIM = 3.0  # px by which a line's ends may miss the direction of its vanishing point
MAX_FAMILY = 10  # lines kept in each direction, strongest first: the court's, the net, and some of the stands
MATCH = 0.2  # m between a line and the model's that it is paired with
MAX_SIDEWAYS_FITS = 6  # (a, b) that are kept; the five lines along the court seldom leave any doubt
FORESHORTENING = 0.03, 1.2  # a metre along the court over a metre across it, in px: the sine of the view's elevation
SAMPLES = 12  # on each model line, to judge a guess
SLACK = 3  # px between a sample and a white pixel that counts for it
MISS = 0.5  # what a px of model line costs where nothing is white, against the 1 that it earns (Farin et al. 2004)


def guess_homographies(white: LinePixels, lines: Lines) -> Floats:
    """Homographies from metres to pixels, (G, 3, 3), the best first. ValueError says why there are none."""
    tilt = np.abs(lines.theta - np.pi / 2)
    across_point, across = _family(lines, tilt < MAX_ACROSS_TILT, "across")
    along_point, along = _family(lines, tilt > MIN_ALONG_TILT, "along")

    # Signs such that s grows to the right and t up the picture, as x and y do.
    origin = along[0]
    right = np.sign(across_point[0] - across_point[2] * origin[0])
    up = -np.sign(along_point[1] - along_point[2] * origin[1])
    V = np.column_stack([right * across_point, up * along_point, homogeneous(origin)])
    if np.linalg.det(V) >= 0:
        raise ValueError("its lines do not meet as a court's would")
    s, t = transform(np.linalg.inv(V), along)[:, 0], transform(np.linalg.inv(V), across)[:, 1]

    sideways, lengthways = _pairings(s, MODEL_X), _pairings(t, MODEL_Y)
    sideways = _best_matching(sideways, s, MODEL_X)
    affine = np.zeros((len(sideways), len(lengthways), 3, 3))
    affine[..., 0, [0, 2]], affine[..., 1, [1, 2]], affine[..., 2, 2] = sideways[:, None], lengthways, 1
    guesses = V @ affine.reshape(-1, 3, 3)
    guesses = guesses[is_plausible(guesses)]
    if not len(guesses):
        raise ValueError("its lines are not spaced as a court's")
    return guesses[np.argsort(-_scores(guesses, white), kind="stable")]


def foreshortening(homographies: Floats) -> Floats:
    """At the centre of the net, the picture's height of a metre along the court over the length of one across it."""
    H = homographies
    jacobian = H[..., :2, :2] * H[..., 2:, 2:] - H[..., :2, 2:] * H[..., 2:, :2]  # times w², which cancels
    ratio: Floats = -np.linalg.det(jacobian) / (jacobian[..., 0] ** 2).sum(axis=-1)
    return ratio


def is_plausible(homographies: Floats) -> NDArray[np.bool_]:
    """Whether a camera above the ground, with the whole court in front of it, could give each (..., 3, 3)."""
    w = homographies[..., 2, :] @ homogeneous(LINES.reshape(-1, 2)).T
    ratio = foreshortening(homographies)
    return (w > 0).all(axis=-1) & (ratio > FORESHORTENING[0]) & (ratio < FORESHORTENING[1])


def _family(lines: Lines, eligible: NDArray[np.bool_], name: str) -> tuple[Floats, Floats]:
    """The vanishing point of the eligible lines, and the middles of the strongest that meet there."""
    ends, weights = lines.ends[eligible], lines.pixels[eligible].astype(float)
    if len(ends) < 2:
        raise ValueError(f"no white lines run {name} the ground")
    pencil = vanishing_point(ends, weights, AIM)
    strongest = np.argsort(-weights[pencil.members], kind="stable")[:MAX_FAMILY]
    return pencil.point, ends[pencil.members][strongest].mean(axis=1)


def _pairings(seen: Floats, model: Floats) -> Floats:
    """Every (scale, shift) that sends two of the model's positions to two of those seen, in the same order."""
    seen_pairs = np.array(list(itertools.combinations(np.sort(seen), 2)))[:, None]
    model_pairs = np.array(list(itertools.combinations(model, 2)))
    scale = (seen_pairs[..., 1] - seen_pairs[..., 0]) / (model_pairs[:, 1] - model_pairs[:, 0])
    shift = seen_pairs[..., 0] - scale * model_pairs[:, 0]
    return np.stack([scale, shift], axis=-1)[scale > 0]


def _best_matching(pairings: Floats, seen: Floats, model: Floats) -> Floats:
    """The pairings that account for most lines, at least three; of those that pair the same lines, the closest."""
    metres = (seen - pairings[:, 1:]) / pairings[:, :1]
    gaps = np.abs(metres[:, None, :] - model[:, None])  # (pairings, model lines, lines seen)
    gap = gaps.min(axis=2)
    partners = np.where(gap < MATCH, gaps.argmin(axis=2), -1)
    order = np.argsort(np.minimum(gap, MATCH).sum(axis=1), kind="stable")
    order = order[(partners[order] >= 0).sum(axis=1) >= 3]
    _, first = np.unique(partners[order], axis=0, return_index=True)
    return pairings[order[np.sort(first)[:MAX_SIDEWAYS_FITS]]]


def _scores(guesses: Floats, white: LinePixels) -> Floats:
    """For each guess, the length of its lines that falls on white pixels, less MISS times the length that does not."""
    height, width = white.shape
    tilt = np.abs(white.normals - np.pi / 2)
    scores = np.zeros(len(guesses))
    for model, eligible in (LINES[:4], tilt < MAX_ACROSS_TILT), (LINES[4:], tilt > MIN_ALONG_TILT):
        worth = np.zeros((height + 2, width + 2), dtype=np.float32)  # with a border of 0, for all that is out of view
        worth[1:-1, 1:-1] = np.where(_surroundings(white.points[eligible], white.shape), 1, -MISS)
        samples = homogeneous(np.linspace(model[:, 0], model[:, 1], SAMPLES, axis=1))  # (lines, SAMPLES, 3)
        u, v, w = np.tensordot(guesses.transpose(1, 0, 2), samples, axes=(2, 2))
        x, y = u / w, v / w
        length = np.hypot(np.gradient(x, axis=2), np.gradient(y, axis=2))
        row, column = (y + 1.5).clip(0, height + 1).astype(int), (x + 1.5).clip(0, width + 1).astype(int)
        scores += (worth[row, column] * length).sum(axis=(1, 2))
    return scores


def _surroundings(points: Floats, shape: tuple[int, int]) -> NDArray[np.bool_]:
    """A mask of the points and of the pixels up to SLACK above, below or beside them."""
    mask = np.zeros((shape[0] + 2 * SLACK, shape[1] + 2 * SLACK), dtype=bool)
    x, y = points.T.astype(int)[..., None] + SLACK
    steps = np.arange(-SLACK, SLACK + 1)
    mask[y + steps, x] = mask[y, x + steps] = True
    return mask[SLACK:-SLACK, SLACK:-SLACK]
