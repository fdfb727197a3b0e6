"""Which line of the picture is which line of the court: first guesses at the homography.

Source: Yan, Mikolajczyk and Kittler (2016), section III-A. Two lines in each direction give a guess, and there are few
enough pairings to try them all. The guess then pairs the other lines, and RANSAC fits the crossings that agree.

    V  (3, 3)  columns: the vanishing point across the court, the one along it, and any pixel of the ground
    G  guesses

In the coordinates (s, t, 1) ∝ V⁻¹ (pixel, 1) perspective is gone: a line along the court has a constant s = a x + b,
and a line across it a constant t = c y + d. So two lines paired with two of the model's fix (a, b), two more fix
(c, d), and H = V [[a, 0, b], [0, c, d], [0, 0, 1]]. The white pixels then judge each H.

>>> _pairings(seen=np.array([1.0, 5.0]), model=np.array([-1.0, 0.0, 1.0])).tolist()  # each (a, b) for two lines
[[4.0, 5.0], [2.0, 3.0], [4.0, 1.0]]
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from minicomm.methods import Methods
from minicomm.tennis.geometry import BASELINE, DOUBLES, KEYPOINTS, LINES, SERVICE_LINE, SINGLES
from minicomm.vision.arrays import Flags, Floats, Singles
from minicomm.vision.homography import homogeneous, transform
from minicomm.vision.ransac import has_sound_sample
from minicomm.vision.ridges import LinePixels, Segments
from minicomm.vision.vanishing import vanishing_points

ACROSS, ALONG = slice(0, 4), slice(4, 9)  # of geometry.LINES
MODEL_X = np.array([-DOUBLES, -SINGLES, 0, SINGLES, DOUBLES])
MODEL_Y = np.array([-BASELINE, -SERVICE_LINE, SERVICE_LINE, BASELINE])
QUARTER_TURN = np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]])  # to the x and y of a camera at the side

MAX_ACROSS_TILT = np.radians(20)  # from the horizontal: the camera stands behind a baseline, roughly level
MIN_ALONG_TILT = np.radians(10)  # a low camera flattens the sidelines nearly this far
AIM = 3.0  # px by which a line's ends may miss the direction of its vanishing point
FAMILIES = 3  # vanishing points tried in each direction: the stands and lettering have their own
MAX_FAMILY = 10  # lines kept in each direction, strongest first: the court's, the net, and some of the stands
MATCH = 0.2  # m between a line and the model's that it is paired with
MAX_SIDEWAYS_FITS = 6  # (a, b) that are kept; the five lines along the court seldom leave any doubt
FORESHORTENING = 0.03, 1.2  # a metre along the court over a metre across it, in px: the sine of the view's elevation
MAX_DISTANCE = 100.0  # m from the camera to the net; the top row of the largest stadium is nearer
RECESSION_ERROR = 0.03  # lets through a view from straight above, where both baselines are equally far
SAMPLES = 16  # on each model line, to judge a guess
SLACK = 3  # px between a sample and a white pixel that counts for it
MISS = 0.5  # what a px of model line costs where nothing is white, against the 1 that it earns (Farin et al. 2004)
NEAR = 6.0  # px from both ends of a segment to the guessed line that it is paired with
AGREE = 3.0  # px by which a crossing may miss its place and count as an inlier


class Family(NamedTuple):
    """Lines that are parallel on the ground."""

    point: Floats  # (3,), where they vanish
    middles: Floats  # (lines, 2), a pixel of each, the strongest first


def guess_homographies(white: LinePixels, segments: Segments, side_view: bool = False) -> Iterator[Floats]:
    """For each pair of vanishing points, the likeliest pair first, its best homography from metres to pixels."""
    step, turn = (-1, QUARTER_TURN) if side_view else (1, np.eye(3))  # from the side, across and along swap
    runs_across, runs_along = _directions(segments.theta)
    worth = [_worth(white.points[runs], white.shape) for runs in _directions(white.normals)][::step]
    for along, across in itertools.product(_families(segments, runs_along), _families(segments, runs_across)):
        guesses = _pair_families(across, along, *(MODEL_X, MODEL_Y)[::step])
        guesses = guesses[is_plausible(guesses, transform(turn, KEYPOINTS[:4]))] @ turn
        if len(guesses):
            scores = _score(guesses, LINES[ACROSS], worth[0]) + _score(guesses, LINES[ALONG], worth[1])
            yield guesses[scores.argmax()]


def fit_crossings(guess: Floats, segments: Segments, methods: Methods) -> Floats | None:
    """The homography that most crossings agree on, of the segments that lie near the guess's lines. None if few do.

    The net's tape or a shadow may lie nearer to a guessed line than the paint does, so some crossings are outliers.
    """
    model = np.cross(*homogeneous(LINES).transpose(1, 0, 2))  # the line through two points is their cross product,
    seen = np.cross(*homogeneous(segments.ends).transpose(1, 0, 2))  # and so is the point on two lines
    guessed = model @ np.linalg.inv(guess)
    gaps = np.abs(homogeneous(segments.ends) @ guessed.T).max(axis=1) / np.hypot(*guessed[:, :2].T)  # (segments, lines)
    votes = np.where((gaps < NEAR) & (gaps == gaps.min(axis=1, keepdims=True)), segments.pixels[:, None], 0)
    across, along = (np.arange(len(LINES))[way][votes[:, way].any(axis=0)] for way in (ACROSS, ALONG))
    if len(across) < 2 or len(along) < 2:
        return None
    crossings = (np.cross(lines[across, None], lines[along]) for lines in (model, seen[votes.argmax(axis=0)]))
    metres, pixels = (points[..., :2] / points[..., 2:] for points in crossings)
    corners = [0, 0, -1, -1], [0, -1, -1, 0]
    if not has_sound_sample(metres[corners], pixels[corners]):
        return None
    H, *_ = methods.ransac_homography(metres.reshape(-1, 2), pixels.reshape(-1, 2), AGREE, np.random.default_rng(0))
    return np.asarray(H / H[2][2])


def foreshortening(homographies: Floats) -> Floats:
    """At the centre of the net, the picture's height of a metre along the court over the length of one across it."""
    H = homographies
    jacobian = H[..., :2, :2] * H[..., 2:, 2:] - H[..., :2, 2:] * H[..., 2:, :2]  # times w², which cancels
    ratio: Floats = -np.linalg.det(jacobian) / (jacobian[..., 0] ** 2).sum(axis=-1)
    return ratio


def is_plausible(homographies: Floats, corners: Floats = KEYPOINTS[:4]) -> Flags:
    """Whether a camera above the ground, with the court's corners in front of it, could give each (..., 3, 3)."""
    depth = homographies[..., 2, :] @ homogeneous(corners).T  # in proportion
    far, near = (depth[..., side * corners[:, 1] > 0].sum(axis=-1) for side in (1, -1))
    sine = foreshortening(homographies)
    # From a distance D, (far - near) / (far + near) is BASELINE cos(elevation) / D. Brick walls have D near infinity.
    cosine = np.sqrt(1 - sine.clip(0, 1) ** 2)
    within_reach = far - near > (far + near) * (corners[:, 1].max() * cosine / MAX_DISTANCE - RECESSION_ERROR)
    from_above = (sine > FORESHORTENING[0]) & (sine < FORESHORTENING[1])
    return np.asarray((depth > 0).all(axis=-1) & within_reach & from_above)


def _directions(normals: Floats) -> tuple[Flags, Flags]:
    """Which lines may run across the court, and which along it. Some may do either."""
    tilt = np.abs(normals - np.pi / 2)
    return tilt < MAX_ACROSS_TILT, tilt > MIN_ALONG_TILT


def _families(lines: Segments, eligible: Flags) -> list[Family]:
    strongest = np.argsort(-lines.pixels[eligible], kind="stable")
    ends, weights = lines.ends[eligible][strongest], lines.pixels[eligible][strongest].astype(float)
    pencils = vanishing_points(ends, weights, AIM, FAMILIES)
    return [Family(pencil.point, ends[pencil.members][:MAX_FAMILY].mean(axis=1)) for pencil in pencils]


def _pair_families(across: Family, along: Family, model_x: Floats, model_y: Floats) -> Floats:
    """The homographies, (G, 3, 3), that put model lines on the lines of both families."""
    origin = along.middles[0]
    # Signs such that s grows to the right and t up the picture, as x and y do.
    right = np.sign(across.point[0] - across.point[2] * origin[0])
    up = -np.sign(along.point[1] - along.point[2] * origin[1])
    V = np.column_stack([right * across.point, up * along.point, homogeneous(origin)])
    if np.linalg.cond(V) > 1e12:  # both families are the same lines
        return np.empty((0, 3, 3))
    rectify = np.linalg.inv(V).astype(np.float64)
    s, t = transform(rectify, along.middles)[:, 0], transform(rectify, across.middles)[:, 1]

    sideways, lengthways = _best_matching(_pairings(s, model_x), s, model_x), _pairings(t, model_y)
    affine = np.zeros((len(sideways), len(lengthways), 3, 3))
    affine[..., 0, [0, 2]], affine[..., 1, [1, 2]], affine[..., 2, 2] = sideways[:, None], lengthways, 1
    return V @ affine.reshape(-1, 3, 3)


def _pairings(seen: Floats, model: Floats) -> Floats:
    """Every (scale, shift) that sends two of the model's positions to two of those seen, in the same order."""
    seen_pairs = np.array(list(itertools.combinations(np.sort(seen), 2)))[:, None]
    model_pairs = np.array(list(itertools.combinations(model, 2)))
    scale = (seen_pairs[..., 1] - seen_pairs[..., 0]) / (model_pairs[:, 1] - model_pairs[:, 0])
    shift = seen_pairs[..., 0] - scale * model_pairs[:, 0]
    return np.column_stack([scale[scale > 0], shift[scale > 0]])


def _best_matching(pairings: Floats, seen: Floats, model: Floats) -> Floats:
    """The pairings that account for most lines, at least three; of those that pair the same lines, the closest."""
    metres = (seen - pairings[:, 1:]) / pairings[:, :1]
    gaps = np.abs(metres[:, None, :] - model[:, None])  # (pairings, model lines, lines seen)
    gap = gaps.min(axis=2)
    partners = np.where(gap < MATCH, gaps.argmin(axis=2), -1)
    order = np.argsort(np.minimum(gap, MATCH).sum(axis=1), kind="stable")
    order = order[(partners[order] >= 0).sum(axis=1) >= 3]
    _, first = np.unique(partners[order], axis=0, return_index=True)
    best: Floats = pairings[order[np.sort(first)[:MAX_SIDEWAYS_FITS]]]
    return best


def _worth(points: Floats, shape: tuple[int, int]) -> Singles:
    """A map of what a px of model line earns: 1 near a white pixel, -MISS elsewhere, 0 in a border of SLACK px."""
    worth = np.full((shape[0] + 2 * SLACK, shape[1] + 2 * SLACK), -MISS, dtype=np.float32)
    x, y = points.T.astype(int)[..., None] + SLACK
    steps = np.arange(-SLACK, SLACK + 1)
    worth[y + steps, x] = worth[y, x + steps] = 1
    worth[:SLACK] = worth[-SLACK:] = worth[:, :SLACK] = worth[:, -SLACK:] = 0
    return worth


def _score(guesses: Floats, model: Floats, worth: Singles) -> Floats:
    """What each guess earns along the model's lines. Samples out of view land in the border, and earn nothing."""
    u, v, w = np.tensordot(guesses.transpose(1, 0, 2), homogeneous(model), axes=(2, 2))  # each (G, lines, 2 ends)
    x, y = u / w + SLACK + 0.5, v / w + SLACK + 0.5
    along = (np.arange(SAMPLES) + 0.5) / SAMPLES
    blend = np.array([1 - along, along])
    row = np.tensordot(y, blend, axes=1).clip(0, worth.shape[0] - 1).astype(int)
    column = np.tensordot(x, blend, axes=1).clip(0, worth.shape[1] - 1).astype(int)
    length = np.hypot(x[..., 1] - x[..., 0], y[..., 1] - y[..., 0]).clip(max=worth.shape[1])
    earned: Floats = (worth[row, column].mean(axis=2) * length).sum(axis=1)
    return earned
