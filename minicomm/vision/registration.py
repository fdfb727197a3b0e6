"""The homography between two frames of a moving camera: small patches are followed, and RANSAC joins their motions.

Source: Lucas and Kanade (1981) for following a patch, Shi and Tomasi (1994) for choosing the patches.

    N  patches                 T  (N, S²)     each patch in the keyframe, less its mean
    S  pixels along a patch    J  (N, S², 2)  its gradients in x and y

A patch that has moved by a small d looks like I ≈ T - J d, so least squares gives d = (JᵀJ)⁻¹Jᵀ(T - I). Repeating
that step follows a patch for a pixel or two; starting on shrunken pictures follows it much further. Patches on moving
people and on fixed captions disagree with the camera's homography, and RANSAC leaves them out.

>>> from scipy.ndimage import gaussian_filter
>>> rng = np.random.default_rng(0)
>>> scene = (128 + 400 * gaussian_filter(rng.normal(size=(200, 300)), 2)).clip(0, 255).astype(np.uint8)
>>> found = Keyframe.of(scene[:180, :280]).register(scene[2:182, 5:285], np.eye(3), rng)
>>> found.H[:2, 2].round().tolist()  # the camera went right and down, so the scene goes left and up
[-5.0, -2.0]
"""

from dataclasses import dataclass, field

import numpy as np

from minicomm.arrays import Floats, Pixels, Seed, Singles, grey_levels
from minicomm.textbook.ransac import Consensus
from minicomm.vision.fast_pixels import halve, squares
from minicomm.vision.homography import transform
from minicomm.vision.ransac import ransac_homography

PATCH = 9  # pixels: S
SPACING = 4  # patches: the best one in each square of 4 by 4 is kept, which spreads them over the picture
MIN_TEXTURE = 4.0  # (grey levels a pixel)² in a patch's flattest direction; sensor noise gives about 1
MAX_STEPS = 5
SETTLED = 0.08  # pixels: the finest level ends when the median step is smaller, and the coarser ones sooner
THRESHOLD = 0.5  # pixels: how far a patch may be from where the homography puts it
MIN_LIKENESS = 0.7  # the correlation below which a patch is hidden or lost


@dataclass(frozen=True)
class Keyframe:
    """The patches of one frame, ready to be found in later ones."""

    points: Floats = field(repr=False)  # (N, 2)
    templates: list[Singles] = field(repr=False)  # T at each level
    solvers: list[Singles] = field(repr=False)  # (JᵀJ)⁻¹Jᵀ at each level, (N, 2, S²)

    @classmethod
    def of(cls, image: Pixels) -> "Keyframe":
        points, templates, solvers = textured_points(image), [], []
        for level, shrunken in enumerate(pyramid(image)):
            at = _to_level(points, level)
            J = np.stack([patches(shrunken, at + d) - patches(shrunken, at - d) for d in np.eye(2)], axis=2) / 2
            Jt = J.transpose(0, 2, 1)
            templates.append(patches(shrunken, at))
            solvers.append(np.linalg.solve(Jt @ J + PATCH**2 * np.eye(2, dtype=np.float32), Jt))  # damped where flat
        return cls(points, templates, solvers)

    def register(self, image: Pixels, guess: Floats, rng: Seed = None) -> Consensus:
        """The homography from the keyframe to `image`. Raises ValueError if too few patches are found there."""
        return ransac_homography(*self.match(image, guess), THRESHOLD, rng)

    def match(self, image: Pixels, guess: Floats) -> tuple[Floats, Floats]:
        """The patches that are found in `image`, near where the homography `guess` puts them: here, and there."""
        image, points = grey_levels(image), transform(guess, self.points)
        d, I = self._step(0, image, points)
        if not _settled(d, 0):  # a camera that keeps still, or keeps its pace, is where the guess puts it
            for level, shrunken in reversed(list(enumerate(pyramid(image)))):
                for _ in range(MAX_STEPS):
                    d, I = self._step(level, shrunken, points)
                    if _settled(d, level):
                        break
                    points += d
        T = self.templates[0]  # both T and I have a mean of 0, so their cosine is their correlation
        found = np.vecdot(T, I) > MIN_LIKENESS * np.sqrt(np.vecdot(T, T) * np.vecdot(I, I))
        return self.points[found], (points + d)[found]

    def _step(self, level: int, shrunken: Pixels, points: Floats) -> tuple[Singles, Singles]:
        """Each patch's d, in the whole picture's pixels, and I."""
        I = patches(shrunken, _to_level(points, level))
        d = (self.solvers[level] @ (self.templates[level] - I)[:, :, None])[:, :, 0]
        return d.clip(-2, 2) * 2**level, I


def _settled(d: Singles, level: int) -> bool:
    """Whether at least half of the patches have stopped moving."""
    return bool(2 * np.count_nonzero(np.abs(d).max(axis=1) > SETTLED * 4**level) <= len(d))


def textured_points(image: Pixels) -> Floats:
    """Centres of patches, spread over the picture, that can be followed both ways: JᵀJ has no small eigenvalue."""
    square = PATCH * SPACING
    rows, columns = (image.shape[0] - 2) // square, (image.shape[1] - 2) // square
    grey = image[: rows * square + 2, : columns * square + 2].astype(np.float32)
    gx, gy = (grey[1:-1, 2:] - grey[1:-1, :-2]) / 2, (grey[2:, 1:-1] - grey[:-2, 1:-1]) / 2
    # The entries of JᵀJ for patch (i, j) of square (r, c) are sums over that patch's pixels (y, x).
    shape = rows, SPACING, PATCH, columns, SPACING, PATCH
    xx, xy, yy = (
        np.einsum("riycjx,riycjx->rcij", a.reshape(shape), b.reshape(shape)).reshape(rows, columns, SPACING**2)
        for a, b in ((gx, gx), (gx, gy), (gy, gy))
    )
    least = ((xx + yy) / 2 - np.hypot((xx - yy) / 2, xy)) / PATCH**2  # the smaller eigenvalue, for one pixel
    row, column = np.nonzero(least.max(axis=2) > MIN_TEXTURE)
    i, j = np.divmod(least.argmax(axis=2)[row, column], SPACING)
    return np.asarray(np.column_stack([column * SPACING + j, row * SPACING + i]) * PATCH + (PATCH + 1) / 2)


def patches(image: Pixels, centres: Floats) -> Singles:
    """The patch round each centre, interpolated between pixels, flattened, less its mean. The border stops them."""
    corners = (centres - PATCH // 2).clip(0, np.array(image.shape[::-1]) - PATCH - 1)
    x, y = corners.astype(int).T
    fx, fy = (corners % 1).astype(np.float32).T[:, :, None, None]
    cut = squares(image, PATCH + 1)[y, x].astype(np.float32)
    cut = cut[:, :-1] + fy * (cut[:, 1:] - cut[:, :-1])
    cut = (cut[:, :, :-1] + fx * (cut[:, :, 1:] - cut[:, :, :-1])).reshape(len(centres), PATCH**2)
    return np.asarray(cut - cut.mean(axis=1, keepdims=True))


def pyramid(image: Pixels) -> list[Pixels]:
    """The picture, its half and its quarter: a patch is then caught up to about 8 pixels from the guess."""
    half = halve(image)
    return [image, half, halve(half)]


def _to_level(points: Floats, level: int) -> Floats:
    return np.ldexp(points + 0.5, -level) - 0.5  # pixel centres are at whole numbers on every level
