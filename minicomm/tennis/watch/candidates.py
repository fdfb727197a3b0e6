"""Step 4 of watching: small bright things that move, and the features by which an SVM tells the ball among them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from minicomm.arrays import Floats, Indices, Pixels, Singles
from minicomm.files.archive import Arrays
from minicomm.learning.svm.linear import LinearSVM, train_classifier
from minicomm.tennis.geometry import BASELINE, DOUBLES
from minicomm.tennis.watch.background import View
from minicomm.tennis.watch.players import Players
from minicomm.vision.fast_pixels import dilate, double, halve, squares
from minicomm.vision.homography import at_half_size, transform, transform_each
from minicomm.vision.mosaic import warp

APART = 3  # frames between a frame and those it is compared with: a slow, far ball has then left its own spot
STILL = 0.25  # pixels of camera motion that need no aligning
MIN_CONTRAST = 5  # grey levels
COLOUR_NOISE = 2  # levels by which compression alone changes a colour
MOST = 40  # candidates in a frame
RADIUS = 13  # pixels round a candidate that are looked at: half the longest usual streak
CELL = 4  # pixels along a cell of the coarse map in which peaks are found
KEPT = 6  # candidates in a frame that go on to be linked
MIN_PROBABILITY = 0.003
MATCH = 4.0  # pixels, beyond half its streak, within which a candidate is the labelled ball
CLUTTER_KEPT = 0.3  # the share of false candidates that is trained on; they outnumber the ball 30 to 1

_Y, _X = np.mgrid[-RADIUS : RADIUS + 1, -RADIUS : RADIUS + 1].reshape(2, -1).astype(np.float32)
_MONOMIALS = np.column_stack([np.ones_like(_X), _X, _Y, _X * _X, _X * _Y, _Y * _Y])
_WITHIN_A_PATCH = np.pad(np.ones((1, 3, 3), bool), ((1, 1), (0, 0), (0, 0)))


@dataclass(frozen=True)
class Candidates:
    """Up to K candidates in each of T frames. An empty place has a NaN position and probability 0."""

    positions: Floats  # (T, K, 2)
    streaks: Floats  # (T, K), pixels by which motion has drawn each out
    clearances: Floats  # (T, K), from the middle of the nearer player, in his heights
    features: Singles  # (T, K, F)
    probabilities: Floats  # (T, K), all 0 until a BallModel has judged them


def find_candidates(view: View, court: Floats, players: Players) -> Candidates:
    """`court` maps metres to the background's pixels."""
    rows = [_in_frame(view, t) for t in range(len(view.frames))]
    table = np.full((len(rows), MOST, rows[0].shape[1]), np.nan)
    for t, found in enumerate(rows):
        table[t, : len(found)] = found
    positions, streaks, looks = table[..., :2], table[..., 2], table[..., 3:]
    boxes = np.array([player.boxes for player in players.values()])[:, :, None]
    clearances = (np.linalg.norm(positions - boxes[..., :2], axis=3) / boxes[..., 3]).min(axis=0)
    place = _place(court, transform_each(view.to_mosaic[:, None], positions))
    features = np.dstack([looks, *place, np.minimum(clearances, 1.5)]).astype(np.float32)
    return Candidates(positions, streaks, clearances, features, np.zeros_like(streaks))


def change_in(view: View, t: int) -> Pixels:
    """Temporal differencing: how much brighter and yellower frame t is than both an earlier and a later one.

    On a sunlit court the ball is no brighter than the ground, and shows only by its colour.
    """
    others = [k for k in (t - APART, t + APART, t - 2 * APART, t + 2 * APART) if 0 <= k < len(view.frames)]
    compared = (others * 2 or [t, t])[:2]  # near an end of the view, both lie on one side, or are one frame
    frame, to_others = view.frames[t], np.linalg.inv(view.to_mosaic[compared]) @ view.to_mosaic[t]
    lumas, yellows = [view.frames[k].luma for k in compared], [~view.frames[k].chroma[0] for k in compared]
    probes = np.array([(0.2, 0.2), (0.8, 0.2), (0.5, 0.8)]) * frame.luma.shape[::-1]
    if np.abs(transform_each(to_others[:, None], probes) - probes).max() < STILL:
        luma, yellow = np.maximum(*lumas), np.maximum(*yellows)
    else:
        luma, yellow = _highest(lumas, to_others, 40), _highest(yellows, at_half_size(to_others), 20)
    brighter, yellower = _excess(frame.luma, luma), _excess(_excess(~frame.chroma[0], yellow), np.uint8(COLOUR_NOISE))
    return brighter + np.minimum(double(yellower), ~brighter)  # colour is at half size; the sum stops at 255


def _highest(planes: list[Pixels], to_planes: Floats, tile: int) -> Pixels:
    """The highest of two planes once aligned, and within a pixel, so that an edge half a pixel out is no change."""
    return dilate(np.maximum(*(warp(plane, H, plane.shape, tile)[0] for plane, H in zip(planes, to_planes))))


def _excess(a: Pixels, b: Pixels | np.uint8) -> Pixels:
    return np.maximum(a, b) - b


def _peaks(change: Pixels) -> tuple[Indices, Indices, Floats]:
    """The x and y of the peaks that stand out most from the change round them, and that change, near and wide."""
    half = halve(change)
    rows = np.maximum(half[0::2], half[1::2])
    cells = np.maximum(rows[:, 0::2], rows[:, 1::2])
    row, column = np.divmod(np.flatnonzero((cells >= MIN_CONTRAST) & (cells == dilate(cells))), cells.shape[1])
    near = _cut(cells, column, row, 3).mean(axis=(1, 2))
    best = np.argsort((3 + near) / cells[row, column], kind="stable")[:MOST]
    row, column = row[best], column[best]
    wide = (_cut(cells, column, row, 10) >= 2 * MIN_CONTRAST).mean(axis=(1, 2))
    within = squares(change, CELL)[row * CELL, column * CELL].reshape(-1, CELL**2).argmax(axis=1)
    return column * CELL + within % CELL, row * CELL + within // CELL, np.log([1 + near[best], 0.01 + wide]).T


def _cut(image: Pixels, x: Indices, y: Indices, radius: int) -> Pixels:
    """The squares round the points, each moved as far as it must be to lie within the picture."""
    side = 2 * radius + 1
    top, left = (y - radius).clip(0, image.shape[0] - side), (x - radius).clip(0, image.shape[1] - side)
    return np.asarray(squares(image, side)[top, left])


def _in_frame(view: View, t: int) -> Floats:
    """A row for each candidate: its x, y and streak, then the features that this frame alone gives."""
    change = change_in(view, t)
    x, y, clutter = _peaks(change)
    inside = (np.minimum(x, y) >= RADIUS) & (x < change.shape[1] - RADIUS) & (y < change.shape[0] - RADIUS)
    x, y, clutter = x[inside], y[inside], clutter[inside]

    # Shape: the moments of the blob that is joined to the peak and at least 40% as bright.
    patches, peak = _cut(change, x, y, RADIUS), change[y, x]
    labels = ndimage.label(patches > (0.4 * peak).astype(np.uint8)[:, None, None], _WITHIN_A_PATCH)[0]
    blob = (labels == labels[:, RADIUS, RADIUS, None, None]).reshape(-1, len(_X))
    moments = (blob * patches.reshape(blob.shape)) @ _MONOMIALS
    mass = moments[:, 0]
    mx, my, xx, xy, yy = moments[:, 1:].T / mass
    xx, xy, yy = xx - mx * mx, xy - mx * my, yy - my * my
    mean, spread = (xx + yy) / 2 + 1 / 12, np.hypot((xx - yy) / 2, xy)
    length, width, area = np.sqrt(12 * (mean + spread)), np.sqrt(12 * (mean - spread)), blob.sum(axis=1)
    centres = np.column_stack([x + mx, y + my]).astype(float)
    shape = *np.log([peak, area, length, width], dtype=float), area / (length * width), mass / patches.sum(axis=(1, 2))

    repeated = np.tril(np.abs(centres[:, None] - centres).max(axis=2, initial=0) < 3, -1).any(axis=1)  # on one streak
    rows: Floats = np.column_stack([centres, length - width, *shape, clutter, *_appearance(view, t, centres)])
    return rows.compress(~repeated, axis=0)


def _appearance(view: View, t: int, centres: Floats) -> list[Floats]:
    """Colour and gradient: the ball is yellower and brighter than the background, and falls off on every side."""
    x, y = np.rint(centres).astype(int).T
    u, v = np.rint(transform(view.to_mosaic[t], centres)).astype(int).T
    frame, background = view.frames[t], view.background
    here, behind = _cut(frame.luma, x, y, 7).astype(np.float32), _cut(background.luma, u, v, 7).astype(np.float32)
    colour = frame.chroma[:, y // 2, x // 2].T.astype(np.float32)
    # The patches are 15 by 15, with the candidate at (7, 7). `ring` is eight pixels round it, 7 away.
    middle = here[:, 6:9, 6:9].mean(axis=(1, 2))
    ring = here[:, [0, 2, 7, 12, 14, 12, 7, 2], [7, 12, 14, 12, 7, 2, 0, 2]]
    falls = np.sort(middle[:, None] - ring, axis=1)[:, [0, 2, 4]]
    # `radial` is the share of the gradient, in the middle 7 by 7, that points at the candidate.
    gy, gx = here[:, 5:12, 4:11] - here[:, 3:10, 4:11], here[:, 4:11, 5:12] - here[:, 4:11, 3:10]
    towards = np.exp(1j * np.arctan2(*np.mgrid[3:-4:-1, 3:-4:-1]))
    radial = (gx * towards.real + gy * towards.imag).sum(axis=(1, 2)) / (1 + np.hypot(gx, gy).sum(axis=(1, 2)))
    novelty = here - behind
    contrasts = [
        falls,
        colour - background.chroma[:, v // 2, u // 2].T,
        novelty[:, 6:9, 6:9].mean(axis=(1, 2)),
        np.minimum(novelty, 0).mean(axis=(1, 2)),  # a player darkens something nearby; a ball only brightens
        np.abs(novelty[:, ::14]).mean(axis=(1, 2)) + np.abs(novelty[:, :, ::14]).mean(axis=(1, 2)),
        np.ptp(behind[:, 5:10, 5:10], axis=(1, 2)),  # a sharp edge flickers
    ]
    return [*(np.arcsinh(contrast / 4) for contrast in contrasts), radial, middle, np.arcsinh((colour - 128) / 8)]


def _place(court: Floats, points: Floats) -> list[Floats]:
    """Where on the mosaic: how near the camera, how far to the side, and how often candidates come up just there."""
    far, near, side, middle = transform(court, [(0, BASELINE), (0, -BASELINE), (DOUBLES, 0), (0, 0)])
    nearness = (points[..., 1] - far[1]) / (near[1] - far[1])
    aside = (points[..., 0] - middle[0]) / (side[0] - middle[0])
    # Count the candidates in each square of 12 pixels, which its column and row name as one number.
    _, spot, visits = np.unique((np.floor(points / 12) @ [1, 1e4]).ravel(), return_inverse=True, return_counts=True)
    habit = (visits[spot].reshape(aside.shape) - 1) / max(len(points), 100)
    return [nearness.clip(-0.6, 1.3), np.abs(aside), np.log(0.02 + habit)]


@dataclass(frozen=True)
class BallModel:
    """A linear SVM on the standardised features and their products, which is an SVM with a quadratic kernel."""

    mean: Floats
    scale: Floats
    svm: LinearSVM

    def shortlist(self, found: Candidates) -> Candidates:
        """The KEPT likeliest in each frame, with their probabilities."""
        probabilities, taken = np.zeros_like(found.streaks), np.isfinite(found.streaks)
        X = _with_products((found.features[taken] - self.mean) / self.scale)
        probabilities[taken] = self.svm.probabilities(X)[:, 1]
        probabilities[probabilities <= MIN_PROBABILITY] = 0
        best = np.arange(len(taken))[:, None], np.argsort(-probabilities, kind="stable")[:, :KEPT]
        positions = np.where(probabilities[best][..., None] > 0, found.positions[best], np.nan)
        return Candidates(
            positions, found.streaks[best], found.clearances[best], found.features[best], probabilities[best]
        )

    def arrays(self, prefix: str) -> Arrays:
        return {f"{prefix}mean": self.mean, f"{prefix}scale": self.scale, **self.svm.arrays(prefix)}

    @classmethod
    def from_arrays(cls, arrays: Arrays, prefix: str) -> "BallModel":
        return cls(arrays[f"{prefix}mean"], arrays[f"{prefix}scale"], LinearSVM.from_arrays(arrays, prefix))


def _with_products(z: Floats) -> Singles:
    x = np.tanh(z / 2).astype(np.float32)  # bounded, so that a freak candidate cannot get a freak score
    i, j = np.triu_indices(x.shape[1])
    return np.hstack([x, x[:, i] * x[:, j]])


def train_ball_model(views: Sequence[Candidates], balls: Sequence[Floats], rng: np.random.Generator) -> BallModel:
    """Learn from views' candidates, each with the ball's true position in its frames: (T, 2), NaN where unknown."""
    features = np.concatenate([found.features for found in views])
    misses = np.concatenate([found.positions - ball[:, None] for found, ball in zip(views, balls)])
    beyond = np.linalg.norm(misses, axis=2) - np.concatenate([found.streaks for found in views]) / 2
    is_ball = beyond < MATCH
    used = is_ball | ((beyond > 3 * MATCH) & (rng.random(beyond.shape) < CLUTTER_KEPT))
    if not is_ball.any():
        raise ValueError("no ball candidate lies where a ball is labelled")
    mean, scale = features[used].mean(axis=0), features[used].std(axis=0) + 1e-6
    X = _with_products((features[used] - mean) / scale)
    return BallModel(mean, scale, train_classifier(X, is_ball[used], C=0.1))
