"""A homography that is a few pixels out, fitted anew to a model's bright lines to a fraction of a pixel.

Source: the edge tracker of Harris and Stennett (1990), "RAPID", with a homography in place of their pose.

    M  probes: short runs of pixels across the model's L lines      D  offsets along a probe
    δ  (8,)  the correction, H ← (I + [δ, 0] as 3 by 3) H, in coordinates where the picture spans about -1 to 1
    J  (M, 8)  how far δ moves the line along each probe

Each probe looks for a bright ridge. A small δ moves the lines linearly, so it is the solution of J δ = offsets by least
squares. Whatever else is bright misleads some probes, so the fit is repeated, each time listening to a narrower band
round the last one.
"""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import map_coordinates

from minicomm.arrays import Flags, Floats, Pixels
from minicomm.vision.homography import transform

PROBES = 32  # on each line
SEARCH = 8  # px on each side of the guess
REACH = 5  # px from the middle of a line to clear ground
CONTRAST = 6  # grey levels by which a line stands out; a worn or distant line has few more
FULL_CONTRAST = 30  # grey levels beyond which a ridge is no likelier to be the line
BANDS = 6.0, 4.0, 2.5, 1.5, 1.5  # px, the spread of the weights in each round
ON_LINE = 2.0  # px between the fitted line and a ridge that supports it
DAMPING = 1e-3  # in probes' worth: holds still whatever the visible lines leave free


class Refit(NamedTuple):
    homography: Floats
    visible: Flags  # (L, PROBES): probes inside the picture
    supported: Flags  # (L, PROBES): those with a ridge on the fitted line


def points_along(lines: Floats, count: int) -> Floats:
    """The middles of `count` equal parts of each line, from (..., 2 ends, 2) to (..., count, 2)."""
    along = (np.arange(count) + 0.5) / count
    return np.asarray(np.column_stack([1 - along, along]) @ lines)


def refit(grey: Pixels, homography: Floats, lines: Floats) -> Refit:
    """Move the model's lines, (L, 2 ends, 2), onto the ridges of a grey picture."""
    points, size = transform(homography, points_along(lines, PROBES)), np.array(grey.shape[::-1])
    normals = np.gradient(points, axis=1) @ [[0, 1], [-1, 0]]
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    visible = (np.abs(points - size / 2) + (SEARCH + REACH) * np.abs(normals) < size / 2).all(axis=2)
    points, normals = points[visible], normals[visible]
    offsets, contrast = _find_ridges(grey, points, normals)

    half = size.max() / 2
    to_unit = np.array([[1, 0, -size[0] / 2], [0, 1, -size[1] / 2], [0, 0, half]]) / half
    J = half * jacobian(transform(to_unit, points), normals)
    delta, probes = np.zeros(8), np.arange(len(points))
    for band in BANDS:
        belief = np.minimum(contrast / FULL_CONTRAST, 1) / (1 + ((offsets - (J @ delta)[:, None]) / band) ** 2) ** 2
        chosen = belief.argmax(axis=1)
        weighted = J.T * belief[probes, chosen]
        delta = np.linalg.solve(weighted @ J + DAMPING * half**2 * np.eye(8), weighted @ offsets[probes, chosen])

    # A crowd has ridges everywhere, so a probe supports the line only if its clearest ridge is there.
    on_line = np.abs(offsets - (J @ delta)[:, None]) < ON_LINE
    supported = np.zeros_like(visible)
    supported[visible] = (contrast * on_line).max(axis=1) > (contrast * ~on_line).max(axis=1)
    H = np.linalg.inv(to_unit) @ correction(delta) @ to_unit @ homography
    return Refit(H / H[2, 2], visible, supported)


def _find_ridges(grey: Pixels, points: Floats, normals: Floats) -> tuple[Floats, Floats]:
    """Along each probe, (M, D): the offsets from its centre, moved to the top of any ridge; and its contrast, or 0."""
    (x, y), (nx, ny) = points.T[..., None, None], normals.T[..., None, None]
    step, aside = np.ogrid[-SEARCH - REACH - 1 : SEARCH + REACH + 2, -1:2]  # three pixels abreast, against noise
    places = [y + step * ny + aside * nx, x + step * nx - aside * ny]
    profile = map_coordinates(grey, places, float, order=1, mode="nearest").mean(axis=2)

    # The contrast peaks in the middle of a line even where its brightness has a flat top.
    contrast = profile[:, REACH:-REACH] - np.maximum(profile[:, : -2 * REACH], profile[:, 2 * REACH :])
    left, contrast, right = contrast[:, :-2], contrast[:, 1:-1], contrast[:, 2:]
    rise, fall = contrast - left, contrast - right
    is_ridge = (rise > 0) & (fall >= 0) & (contrast >= CONTRAST)
    top = (rise - fall) / (2 * np.where(is_ridge, rise + fall, np.inf))  # of the parabola through three pixels
    return np.arange(-SEARCH, SEARCH + 1) + top, is_ridge * contrast


def correction(delta: Floats) -> Floats:
    """The homography that δ stands for."""
    return np.asarray(np.eye(3) + np.append(delta, 0).reshape(3, 3))


def jacobian(points: Floats, normals: Floats) -> Floats:
    """The derivative of n · (the corrected point) with respect to δ, at δ = 0."""
    (x, y), (nx, ny) = points.T, normals.T
    outward = nx * x + ny * y
    return np.column_stack([nx * x, nx * y, nx, ny * x, ny * y, ny, -outward * x, -outward * y])
