"""Step 2 of watching: where the court is in a picture, as the homography from metres on the ground to pixels.

Source: Yan, Mikolajczyk and Kittler (2016), section III-A.

    white pixels (vision/ridges.py) -> straight lines (Hough) -> vanishing points, lines paired with the model's, and
    RANSAC on their crossings (pairing.py) -> the homography fitted anew to the paint (refit.py)

>>> from minicomm.tennis.simulate import render, simulate_point
>>> simulation = simulate_point(np.random.default_rng(0), "ace", size=(854, 480))
>>> near_T = simulation.camera(0.0).project([0, -6.4, 0])
>>> np.allclose(find_court(next(render(simulation))).to_metres(near_T), [0, -6.4], atol=0.1)
True
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from minicomm.methods import DEFAULT, Methods
from minicomm.tennis.geometry import DOUBLES, KEYPOINTS, SINGLES
from minicomm.tennis.watch.court import pairing
from minicomm.tennis.watch.court.pairing import ACROSS, ALONG
from minicomm.tennis.watch.court.refit import RIDGE_RADIUS, Refit, picture_scale, refit
from minicomm.textbook.hough import Lines
from minicomm.vision.arrays import Flags, Floats, Pixels
from minicomm.vision.homography import enlargement, transform
from minicomm.vision.ridges import LinePixels, Segments, bright_ridges, line_pixels, line_segments

CONTRAST = 10  # grey levels by which a white pixel stands out; compression noise stays below this
MIN_PIXELS = 30  # on a line, at 720p
MAX_LINES = 40  # the court's nine, and room for the net, boards and lettering, which may be stronger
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
        return transform(np.linalg.inv(self.homography).astype(np.float64), xy)

    @property
    def keypoints(self) -> Floats:
        """The 14 crossings of `geometry.KEYPOINTS`, in pixels."""
        return self.to_pixels(KEYPOINTS)


@dataclass(frozen=True)
class CourtEvidence:
    """What `find_court` works from, in the pixels of the picture made `shrink` times smaller."""

    shrink: int
    mask: Flags  # thin bright things of any kind
    white: LinePixels  # those of them that run in a line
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
    luma = _to_luma(image)
    evidence = _gather_evidence(luma, methods)
    enlarge = enlargement(evidence.shrink, evidence.shrink)
    best = Court(np.eye(3), 0.0)
    for guess in pairing.guess_homographies(evidence.white, evidence.segments):
        if (fitted := pairing.fit_crossings(guess, evidence.segments, methods)) is not None:
            court = refine_court(luma, refit(luma, enlarge @ fitted).homography)
            best = max(best, court, key=lambda court: court.support)
        if best.support >= SURE_SUPPORT:
            break

    cause, support = "", best.support
    if best.support < DOUBTFUL_SUPPORT:
        turned = pairing.guess_homographies(evidence.white, evidence.segments, side_view=True)
        support = max([support, *(_side_support(luma, enlarge @ guess) for guess in turned)])
    if support > max(best.support, MIN_SUPPORT):
        cause = "this is a side view, and the camera must stand behind a baseline"
    elif support == 0:
        cause = "no white lines are laid out as a court's, seen from behind a baseline"
    elif support < MIN_SUPPORT:
        cause = f"only {support:.0%} of the best fit lies on white lines"
    elif _is_grid(luma, best.homography):
        cause = "the white lines form a regular grid"
    if cause:
        raise NoCourt(f"no tennis court found: {cause}", transform(enlarge, evidence.segments.ends), support)
    return best


def refine_court(luma: Pixels, homography: Floats) -> Court:
    """The court in a grey picture, from a homography that is right to about 6 px at 720p.

    It reads only a few thousand pixels. If the court is gone, `support` falls below MIN_SUPPORT; nothing is raised.
    """
    fit = refit(luma, homography)
    if not (_is_pinned_down(fit) and pairing.is_plausible(fit.homography)):
        return Court(homography, 0.0)
    return Court(fit.homography, fit.support, _warnings(fit))


def court_evidence(image: Pixels) -> CourtEvidence:
    """The white pixels and lines of an RGB picture, as `find_court` sees them."""
    return _gather_evidence(_to_luma(image), DEFAULT)


def _to_luma(image: Pixels) -> Pixels:
    if image.ndim != 3 or image.shape[2] != 3 or image.dtype != np.uint8 or not image.size:
        raise ValueError(f"expected a uint8 picture of shape (height, width, 3), not {image.dtype} {image.shape}")
    red, green, blue = (image[..., channel].astype(np.uint16) for channel in range(3))
    return ((77 * red + 150 * green + 29 * blue) >> 8).astype(np.uint8)  # ITU-R BT.601, in 256ths


def _gather_evidence(luma: Pixels, methods: Methods) -> CourtEvidence:
    k = max(math.ceil(picture_scale(luma.shape) - 0.25), 1)  # leaves between 450 and 900 rows
    height, width = luma.shape[0] // k, luma.shape[1] // k
    blocks = (luma[i::k, j::k][:height, :width].astype(np.uint16) for i in range(k) for j in range(k))
    small = (sum(blocks, np.zeros((height, width), np.uint16)) // k**2).astype(np.uint8)
    mask = bright_ridges(small, RIDGE_RADIUS, CONTRAST)
    white = line_pixels(mask)
    hint = {"normals": white.normals} if methods.hough_lines is DEFAULT.hough_lines else {}  # only the twin takes it
    rho, theta, *_ = lines = methods.hough_lines(white.mask, MAX_LINES, **hint)
    return CourtEvidence(k, mask, white, lines, line_segments(white, rho, theta, MIN_PIXELS))


def _side_support(luma: Pixels, guess: Floats) -> float:
    fit = refit(luma, refit(luma, guess).homography)
    return fit.support if _is_pinned_down(fit) and not _is_grid(luma, fit.homography) else 0.0


def _is_pinned_down(fit: Refit) -> bool:
    """Whether enough is seen to tell a court: any two lines across and two along can be fitted, court or not."""
    seen = fit.supported.sum(axis=1) >= MIN_PROBES
    if seen[ACROSS].sum() < 2 or seen[ALONG].sum() < 3:
        return False
    return bool(fit.visible.mean() > 2 / 3 or fit.support >= DOUBTFUL_SUPPORT)  # a fragment fits more easily by luck


def _is_grid(luma: Pixels, homography: Floats) -> bool:
    """Tiles and fences contain a court, whose long lines are spaced 1:3:3:1, but they also contain one a step aside."""
    step_aside = np.array([[1, 0, DOUBLES - SINGLES], [0, 1, 0], [0, 0, 1]])
    here, aside = (refit(luma, H) for H in (homography, homography @ step_aside))
    both = (here.visible & aside.visible)[ALONG]
    return bool(aside.supported[ALONG][both].sum() > MAX_REPEAT * here.supported[ALONG][both].sum())


def _warnings(fit: Refit) -> tuple[str, ...]:
    doubts = {
        "the camera is low, so positions in the far half of the court are rough": (
            pairing.foreshortening(fit.homography) < LOW_CAMERA
        ),
        "part of the court is out of view, so positions there are rough": fit.visible.mean() < MIN_IN_VIEW,
        "many court lines are faint or hidden, so the fit may be off": fit.support < DOUBTFUL_SUPPORT,
    }
    return tuple(text for text, holds in doubts.items() if holds)
