"""Step 2 of watching: where the court is in a picture, as the homography from metres on the ground to pixels.

Source: Yan, Mikolajczyk and Kittler (2016), section III-A.

    white pixels -> Hough lines -> vanishing points -> lines paired with the model's -> RANSAC on their crossings ->
    the homography fitted anew to the paint

    V  (3, 3)  columns: the vanishing point across the court, the one along it, and any pixel of the ground
    G  guesses

In the coordinates (s, t, 1) ∝ V⁻¹ (pixel, 1) perspective is gone: a line along the court has a constant s = a x + b,
and a line across it a constant t = c y + d. So two lines paired with two of the model's fix (a, b), two more fix
(c, d), and H = V [[a, 0, b], [0, c, d], [0, 0, 1]]. There are few enough pairings for the white pixels to judge each.

>>> from minicomm.tennis.simulate import render, simulate_point
>>> simulation = simulate_point(np.random.default_rng(0), "ace", size=(854, 480))
>>> near_T = simulation.camera(0.0).project([0, -6.4, 0])
>>> np.allclose(find_court(next(render(simulation))).to_metres(near_T), [0, -6.4], atol=0.1)
True
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import map_coordinates

from minicomm.arrays import Flags, Floats, Pixels
from minicomm.learning.neural.gradcheck import GradientCheck, check_gradients
from minicomm.methods import DEFAULT, Methods
from minicomm.tennis.geometry import BASELINE, DOUBLES, KEYPOINTS, LINES, SERVICE_LINE, SINGLES
from minicomm.textbook.hough import Lines
from minicomm.vision.fast_pixels import dilate, halve
from minicomm.vision.homography import DOUBLE, homogeneous, transform, transform_each
from minicomm.vision.ransac import has_sound_sample
from minicomm.vision.refit import REACH, correction, jacobian, points_along, refit
from minicomm.vision.ridges import LinePixels, Segments, bright_ridges, line_pixels, line_segments
from minicomm.vision.vanishing import Pencil, vanishing_points

ACROSS, ALONG = slice(0, 4), slice(4, 9)  # of geometry.LINES
MODEL_X = np.array([-DOUBLES, -SINGLES, 0, SINGLES, DOUBLES])
MODEL_Y = np.array([-BASELINE, -SERVICE_LINE, SERVICE_LINE, BASELINE])
QUARTER_TURN = np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]])  # to the x and y of a camera at the side

LARGEST = 900, 1600  # rows and columns; a picture with more of both is halved, so that its lines are thin
CONTRAST = 10  # grey levels by which a white pixel stands out; compression noise stays below this
MIN_PIXELS = 30  # on a line
MAX_LINES = 40  # the court's nine, and room for the net, boards and lettering, which may be stronger
MAX_ACROSS_TILT = np.radians(20)  # from the horizontal: the camera stands behind a baseline, roughly level
MIN_ALONG_TILT = np.radians(10)  # a low camera flattens the sidelines nearly this far
AIM = 3.0  # px by which a line's ends may miss the direction of its vanishing point
PENCILS = 3  # vanishing points tried in each direction: the stands and lettering have their own
MAX_PENCIL = 10  # lines paired in each direction, strongest first: the court's, the net, and some of the stands
MATCH = 0.2  # m between a line and the model's that it is paired with
SIDEWAYS_FITS = 6  # (a, b) that are kept; the five lines along the court seldom leave any doubt
FORESHORTENING = 0.03, 1.2  # a metre along the court over a metre across it, in px: the sine of the view's elevation
MAX_DISTANCE = 100.0  # m from the camera to the net; the top row of the largest stadium is nearer
RECESSION_ERROR = 0.03  # lets through a view from straight above, where both baselines are equally far
SAMPLES = 16  # on each model line, to judge a guess
MISS = 0.2  # what a px of model line costs where nothing is white, against up to 1 that it earns (Farin et al.)
NEAR = 6.0  # px from both ends of a segment to the guessed line that it is paired with
AGREE = 3.0  # px by which a crossing may miss its place and count as an inlier

SURE_SUPPORT = 0.9  # usual for a broadcast; the search stops here
DOUBTFUL_SUPPORT = 0.75  # a fit that has some lines right and some wrong can reach this
MIN_SUPPORT = 0.6  # below this there is no court: the best fit to a crowd has up to a half
MIN_PROBES = 6  # of the 32 on a line, for it to count as seen
MAX_REPEAT = 0.7  # share of the lines along a court that are on paint one tramline aside: 0.4; in a grid, 0.8 up
MIN_IN_VIEW = 0.85  # share of the lines; a broadcast may clip the near corners, but no more
LOW_CAMERA = 0.15  # foreshortening, the sine of 9°


@dataclass(frozen=True)
class Court:
    """A court as one picture shows it."""

    homography: Floats  # (3, 3), metres to pixels
    support: float  # 0 to 1: the share of the model's lines inside the picture that lie on white pixels
    warnings: tuple[str, ...] = ()

    def to_pixels(self, xy: ArrayLike) -> Floats:
        """Where points of the ground, (..., 2) in metres, appear."""
        return transform(self.homography, xy)

    def to_metres(self, xy: ArrayLike) -> Floats:
        """The points of the ground that pixels, (..., 2), show."""
        return transform(np.linalg.inv(self.homography), xy)

    @property
    def keypoints(self) -> Floats:
        """The 14 crossings of `geometry.KEYPOINTS`, in pixels."""
        return self.to_pixels(KEYPOINTS)


class CourtEvidence(NamedTuple):
    """What `find_court` works from."""

    grey: Pixels  # the picture, halved if it is large; the rest is in these pixels
    to_picture: Floats  # (3, 3)
    white: LinePixels
    lines: Lines  # with the Hough accumulator
    segments: Segments


class NoCourt(ValueError):
    """A picture that shows no court from behind a baseline."""

    def __init__(self, message: str, lines: ArrayLike = (), support: float = 0.0) -> None:
        super().__init__(message)
        self.lines = np.reshape(lines, (-1, 2, 2))  # the ends of the segments that were found, in pixels
        self.support = support  # of the best fit


def find_court(image: Pixels, methods: Methods = DEFAULT) -> Court:
    """The court in an RGB picture taken from behind a baseline. Raises NoCourt, a ValueError, if there is none."""
    evidence = court_evidence(image, methods)
    best = behind = _best_court(evidence, methods, side_view=False)
    if behind.support < DOUBTFUL_SUPPORT:
        best = max(behind, _best_court(evidence, methods, side_view=True), key=lambda court: court.support)
    if best.support == 0:
        cause = "no white lines are laid out as a court's, seen from behind a baseline"
    elif best.support < MIN_SUPPORT:
        cause = f"only {best.support:.0%} of the best fit lies on white lines"
    elif _is_grid(evidence.grey, best.homography):
        cause = "the white lines form a regular grid"
    elif best is not behind:
        cause = "this is a side view, and the camera must stand behind a baseline"
    else:
        return replace(best, homography=evidence.to_picture @ best.homography)
    lines = transform(evidence.to_picture, evidence.segments.ends)
    raise NoCourt(f"no tennis court found: {cause}", lines, best.support)


def court_evidence(image: Pixels, methods: Methods = DEFAULT) -> CourtEvidence:
    """The white pixels and lines of an RGB picture."""
    if image.ndim != 3 or image.shape[2] != 3 or image.dtype != np.uint8 or not image.size:
        raise ValueError(f"expected a uint8 picture of shape (height, width, 3), not {image.dtype} {image.shape}")
    red, green, blue = (image[..., channel].astype(np.uint16) for channel in range(3))
    grey, to_picture = ((77 * red + 150 * green + 29 * blue + 128) >> 8).astype(np.uint8), np.eye(3)  # BT.601
    while np.greater(grey.shape, LARGEST).all():
        grey, to_picture = halve(grey), to_picture @ DOUBLE
    white = line_pixels(bright_ridges(grey, REACH, CONTRAST))
    if methods.hough_lines is DEFAULT.hough_lines:  # the twin saves most of its votes if told each pixel's direction
        lines = methods.hough_lines(white.mask, MAX_LINES, normals=white.normals)
    else:
        lines = Lines(*methods.hough_lines(white.mask, MAX_LINES))
    return CourtEvidence(grey, to_picture, white, lines, line_segments(white, lines.rho, lines.theta, MIN_PIXELS))


def _best_court(evidence: CourtEvidence, methods: Methods, side_view: bool) -> Court:
    best = Court(np.eye(3), 0.0)
    for guess in guess_homographies(evidence, side_view):
        if (fitted := fit_crossings(guess, evidence.segments, methods)) is not None:
            best = max(best, refine_court(evidence.grey, fitted), key=lambda court: court.support)
        if best.support >= SURE_SUPPORT:
            break
    return best


def guess_homographies(evidence: CourtEvidence, side_view: bool) -> Iterator[Floats]:
    """For each pair of vanishing points, the likeliest pair first, its best homography from metres to pixels."""
    model_x, model_y, turn = (MODEL_Y, MODEL_X, QUARTER_TURN) if side_view else (MODEL_X, MODEL_Y, np.eye(3))
    segments = evidence.segments
    tilt = np.abs(segments.theta - np.pi / 2)
    alongs, acrosses = (
        vanishing_points(segments.ends[way], segments.pixels[way], AIM, PENCILS)
        for way in (tilt > MIN_ALONG_TILT, tilt < MAX_ACROSS_TILT)  # some lines may run either way
    )
    brightness = dilate(dilate(evidence.grey * evidence.white.mask))  # a white pixel counts from 2 px away
    for along, across in itertools.product(alongs, acrosses):
        guesses = _pair_pencils(across, along, model_x, model_y)
        guesses = guesses[is_plausible(guesses)] @ turn
        if len(guesses):
            ends = transform_each(guesses[:, None, None], LINES)  # (G, lines, 2 ends, 2)
            lengths = np.linalg.norm(ends[:, :, 1] - ends[:, :, 0], axis=2).clip(max=brightness.shape[1])
            x, y = np.moveaxis(points_along(ends, SAMPLES), 3, 0)
            found = map_coordinates(brightness, [y, x], float, order=0, cval=np.nan)  # NaN, out of view
            earned = np.where(found == 0, -MISS, 0.5 + 0.5 * found / 255)  # paint earns more than a halo beside it
            yield guesses[np.vecdot(np.nansum(earned, axis=2), lengths).argmax()]


def _pair_pencils(across: Pencil, along: Pencil, model_x: Floats, model_y: Floats) -> Floats:
    """The homographies, (G, 3, 3), that put model lines on the lines of both pencils."""
    origin = along.middles[0]
    # Signs such that s grows to the right and t up the picture, as x and y do.
    right = np.sign(across.point[0] - across.point[2] * origin[0])
    up = -np.sign(along.point[1] - along.point[2] * origin[1])
    V = np.column_stack([right * across.point, up * along.point, homogeneous(origin)])
    if np.linalg.cond(V) > 1e12:  # both pencils are the same lines
        return np.empty((0, 3, 3))
    s = transform(np.linalg.inv(V), along.middles[:MAX_PENCIL])[:, 0]
    t = transform(np.linalg.inv(V), across.middles[:MAX_PENCIL])[:, 1]

    sideways, lengthways = _best_matching(_pairings(s, model_x), s, model_x), _pairings(t, model_y)
    affine = np.zeros((len(sideways), len(lengthways), 3, 3))
    affine[..., 0, [0, 2]], affine[..., 1, [1, 2]], affine[..., 2, 2] = sideways[:, None], lengthways, 1
    return V @ affine.reshape(-1, 3, 3)


def _pairings(seen: Floats, model: Floats) -> Floats:
    """Every (scale, shift) that sends two of the model's positions to two of those seen, in the same order.

    >>> _pairings(seen=np.array([1.0, 5.0]), model=np.array([-1.0, 0.0, 1.0])).tolist()
    [[4.0, 5.0], [2.0, 3.0], [4.0, 1.0]]
    """
    seen_pairs = np.array(list(itertools.combinations(np.sort(seen), 2)))[:, None]
    model_pairs = np.array(list(itertools.combinations(model, 2)))
    scale = (seen_pairs[..., 1] - seen_pairs[..., 0]) / (model_pairs[:, 1] - model_pairs[:, 0])
    shift = seen_pairs[..., 0] - scale * model_pairs[:, 0]
    return np.column_stack([scale[scale > 0], shift[scale > 0]])


def _best_matching(pairings: Floats, seen: Floats, model: Floats) -> Floats:
    """The pairings that bring the model's lines nearest to those seen; one of any that pair the same lines."""
    metres = (seen - pairings[:, 1:]) / pairings[:, :1]
    gaps = np.abs(metres[:, None, :] - model[:, None])  # (pairings, model lines, lines seen)
    order = np.argsort(np.minimum(gaps.min(axis=2), MATCH).sum(axis=1), kind="stable")
    _, first = np.unique(gaps.argmin(axis=2)[order], axis=0, return_index=True)
    return np.asarray(pairings[order[np.sort(first)[:SIDEWAYS_FITS]]])


def foreshortening(H: Floats) -> Floats:
    """At the centre of the net, the picture's height of a metre along the court over the length of one across it."""
    slopes = H[..., :2, :2] * H[..., 2:, 2:] - H[..., :2, 2:] * H[..., 2:, :2]  # the Jacobian times w², which cancels
    return np.asarray(-np.linalg.det(slopes) / (slopes[..., 0] ** 2).sum(axis=-1))


@np.errstate(invalid="ignore", divide="ignore")  # a guess may put the net at infinity
def is_plausible(H: Floats) -> Flags:
    """Whether a camera above the ground, with the court's corners in front of it, could give each (..., 3, 3)."""
    in_front = (H[..., 2, :] @ homogeneous(KEYPOINTS[:4]).T > 0).all(axis=-1)
    sine = foreshortening(H)
    # From a distance D, a baseline is farther than the net by this share: BASELINE cos(elevation) / D. A wall has none.
    recession = BASELINE * H[..., 2, 1] / H[..., 2, 2]
    within_reach = recession > BASELINE * np.sqrt(1 - sine.clip(0, 1) ** 2) / MAX_DISTANCE - RECESSION_ERROR
    return np.asarray(in_front & within_reach & (sine > FORESHORTENING[0]) & (sine < FORESHORTENING[1]))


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
    return np.asarray(H)


def refine_court(grey: Pixels, homography: Floats) -> Court:
    """The court in a grey picture of up to 900 rows, from a homography that is right to about 6 px.

    It reads only the pixels near the lines. If the court is gone, `support` falls below MIN_SUPPORT; nothing is raised.
    """
    H, visible, supported = refit(grey, homography, LINES)
    support, seen = float(supported.sum() / max(visible.sum(), 1)), supported.sum(axis=1) >= MIN_PROBES
    # Any two lines across and two along can be fitted, court or not, and a fragment fits more easily by luck.
    if seen[ACROSS].sum() < 2 or seen[ALONG].sum() < 3 or (visible.mean() < 2 / 3 and support < DOUBTFUL_SUPPORT):
        return Court(homography, 0.0)
    doubts = {
        "the camera is low, so positions in the far half of the court are rough": foreshortening(H) < LOW_CAMERA,
        "part of the court is out of view, so positions there are rough": visible.mean() < MIN_IN_VIEW,
        "many court lines are faint or hidden, so the fit may be off": support < DOUBTFUL_SUPPORT,
    }
    return Court(H, support, tuple(text for text, holds in doubts.items() if holds))


def _is_grid(grey: Pixels, homography: Floats) -> bool:
    """Tiles and fences contain a court, whose long lines are spaced 1:3:3:1, but they also contain one a step aside."""
    here, aside = (refit(grey, homography, LINES + (step, 0)) for step in (0, DOUBLES - SINGLES))
    both = (here.visible & aside.visible)[ALONG]
    return bool(aside.supported[ALONG][both].sum() > MAX_REPEAT * here.supported[ALONG][both].sum())


def check_jacobian(rng: np.random.Generator) -> GradientCheck:
    """The refit's J against central differences, on probes that are placed, turned and weighted at random.

    >>> check_jacobian(np.random.default_rng(0)).passed
    True
    """
    (points, normals), upstream, delta = rng.normal(size=(2, 12, 2)), rng.normal(size=12), np.zeros(8)

    def moved() -> float:
        return float(upstream @ (transform(correction(delta), points) * normals).sum(axis=1))

    return check_gradients(moved, {"delta": delta}, {"delta": upstream @ jacobian(points, normals)})
