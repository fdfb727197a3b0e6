"""A homography that is a few pixels out, fitted anew to the painted lines to a fraction of a pixel.

Source: the edge tracker of Harris and Stennett (1990), "RAPID", with a homography in place of their pose.

    M  probes: short runs of pixels across the model's lines      D  offsets along a probe
    δ  (8,)  the correction, H ← (I + [δ, 0] as 3 by 3) H, in coordinates where the picture spans about -1 to 1
    J  (M, 8)  how far δ moves the line along each probe

Each probe looks for a bright ridge. A small δ moves the lines linearly, so it is the solution of J δ = offsets by least
squares. Players, the net and lettering mislead some probes, so the fit is repeated, each time listening to a narrower
band round the last one.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from minicomm.learning.neural.gradcheck import GradientCheck, check_gradients
from minicomm.tennis.geometry import LINES
from minicomm.vision.arrays import Flags, Floats, Pixels
from minicomm.vision.homography import transform

# Lengths in px are for a 720p picture, and grow with a larger one.
PROBES = 32  # on each line
SEARCH = 8  # px on each side of the guess
RIDGE_RADIUS = 5  # px from the middle of a painted line to clear ground
CONTRAST = 6  # grey levels by which a line stands out; a worn or distant line has few more
FULL_CONTRAST = 30  # grey levels beyond which a ridge is no likelier to be the line
BANDS = 6.0, 4.0, 2.5, 1.5, 1.5  # px, the spread of the weights in each round
ON_LINE = 2.0  # px between the fitted line and a ridge that supports it
DAMPING = 1e-3  # in probes' worth: holds still whatever the visible lines leave free

SAMPLES = np.linspace(LINES[:, 0], LINES[:, 1], 2 * PROBES + 1, axis=1)[:, 1::2].reshape(-1, 2)  # (M, 2), in metres
LINE_OF = np.arange(len(LINES)).repeat(PROBES)


@dataclass(frozen=True)
class Refit:
    homography: Floats
    visible: Flags  # (lines, PROBES): probes inside the picture
    supported: Flags  # (lines, PROBES): those with a ridge on the fitted line

    @property
    def support(self) -> float:
        return float(self.supported.sum() / self.visible.sum())


def picture_scale(shape: tuple[int, ...]) -> float:
    """How many times larger than 720p a picture is, not counting bars beside or above a 16:9 view."""
    return min(shape[0] / 720, shape[1] / 1280)


def refit(luma: Pixels, homography: Floats) -> Refit:
    """Move the model's lines onto the ridges of a grey picture."""
    scale = max(picture_scale(luma.shape), 1)
    search, reach = round(SEARCH * scale), round(RIDGE_RADIUS * scale)
    points, normals = _place_probes(homography)
    axes = np.eye(2, dtype=int)[np.abs(normals).argmax(axis=1)]  # a probe runs along a row or a column of pixels
    margin = np.where(axes, search + reach + 3, 2)
    visible = ((points >= margin) & (points < luma.shape[::-1] - margin)).all(axis=1)
    points, normals, axes = points[visible], normals[visible], axes[visible]

    centres = np.rint(points).astype(int)
    steps, contrast = _find_ridges(luma, centres, axes, search, reach)
    strength = np.minimum(contrast / FULL_CONTRAST, 1)
    # Each ridge's distance from the guessed line, (M, D).
    offsets = ((centres - points) * normals).sum(axis=1)[:, None] + steps * (axes * normals).sum(axis=1)[:, None]

    half = max(luma.shape) / 2
    to_unit = np.array([[1, 0, -luma.shape[1] / 2], [0, 1, -luma.shape[0] / 2], [0, 0, half]]) / half
    J = half * _jacobian(transform(to_unit, points), normals)
    delta, probes = np.zeros(8), np.arange(len(points))
    for band in BANDS:
        belief = strength / (1 + ((offsets - (J @ delta)[:, None]) / (band * scale)) ** 2) ** 2
        chosen = belief.argmax(axis=1)
        weighted = J.T * belief[probes, chosen]
        delta = np.linalg.solve(weighted @ J + DAMPING * half**2 * np.eye(8), weighted @ offsets[probes, chosen])

    # A crowd has ridges everywhere, so a probe supports the line only if its clearest ridge is there.
    on_line = np.abs(offsets - (J @ delta)[:, None]) < ON_LINE * scale
    supported = np.zeros_like(visible)
    supported[visible] = (contrast * on_line).max(axis=1) > (contrast * ~on_line).max(axis=1)
    H = np.linalg.inv(to_unit) @ _correction(delta) @ to_unit @ homography
    return Refit(H / H[2, 2], visible.reshape(-1, PROBES), supported.reshape(-1, PROBES))


def _place_probes(homography: Floats) -> tuple[Floats, Floats]:
    """Where each probe crosses its line, and the line's unit normal: both (M, 2), in pixels."""
    ends = transform(homography, LINES)
    normals = (ends[:, 1] - ends[:, 0]) @ [[0, 1], [-1, 0]]
    return transform(homography, SAMPLES), (normals / np.linalg.norm(normals, axis=1, keepdims=True))[LINE_OF]


def _find_ridges(
    luma: Pixels, centres: NDArray[np.int_], axes: NDArray[np.int_], search: int, reach: int
) -> tuple[Floats, Floats]:
    """Along each probe, (M, D): the steps from its centre, moved to the top of any ridge; and its contrast, or 0."""
    strides = np.array([1, luma.shape[1]])
    steps = np.arange(-search - reach - 2, search + reach + 3)
    index, aside = (centres @ strides)[:, None] + (axes @ strides)[:, None] * steps, (axes @ strides[::-1])[:, None]
    flat = luma.ravel()
    profile = (flat[index - aside].astype(float) + flat[index] + flat[index + aside]) / 3
    profile = (profile[:, :-2] + 2 * profile[:, 1:-1] + profile[:, 2:]) / 4

    # The contrast peaks in the middle of a line even where its brightness has a flat top.
    contrast = profile[:, reach:-reach] - np.maximum(profile[:, : -2 * reach], profile[:, 2 * reach :])
    left, contrast, right = contrast[:, :-2], contrast[:, 1:-1], contrast[:, 2:]
    rise, fall = contrast - left, contrast - right
    is_ridge = (rise > 0) & (fall >= 0) & (contrast >= CONTRAST)
    top = (rise - fall) / (2 * np.where(is_ridge, rise + fall, np.inf))  # of the parabola through three pixels
    return np.arange(-search, search + 1) + top, is_ridge * contrast


def _correction(delta: Floats) -> Floats:
    """The homography that δ stands for."""
    return np.asarray(np.eye(3) + np.append(delta, 0).reshape(3, 3))


def _jacobian(points: Floats, normals: Floats) -> Floats:
    """The derivative of n · (the corrected point) with respect to δ, at δ = 0."""
    (x, y), (nx, ny) = points.T, normals.T
    outward = nx * x + ny * y
    return np.column_stack([nx * x, nx * y, nx, ny * x, ny * y, ny, -outward * x, -outward * y])


def check_jacobian(rng: np.random.Generator) -> GradientCheck:
    """J against central differences, on probes that are placed, turned and weighted at random.

    >>> check_jacobian(np.random.default_rng(0)).passed
    True
    """
    (points, normals), upstream, delta = rng.normal(size=(2, 12, 2)), rng.normal(size=12), np.zeros(8)

    def moved() -> float:
        return float(upstream @ (transform(_correction(delta), points) * normals).sum(axis=1))

    return check_gradients(moved, {"delta": delta}, {"delta": upstream @ _jacobian(points, normals)})
