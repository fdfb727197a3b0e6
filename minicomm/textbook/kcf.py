"""The kernelised correlation filter (KCF): track by ridge regression on every shift of a patch (Henriques et al. 2015).

The training samples are all the cyclic shifts of the target's patch x, and the label y of a shift is 1 for none and
falls with its length. Kernel ridge regression gives alpha = (K + lambda I)^-1 y. For shifts, K is circulant, and the
Fourier transform makes any circulant matrix diagonal. So the inverse becomes a division:

    k^xz  = exp(-(|x|^2 + |z|^2 - 2 F^-1(conj(F x) F z)) / (sigma^2 n))      z against each shift of x    (Eq. 31)
    F alpha = F y / (F k^xx + lambda)                                        training                     (Eq. 17)
    f     = F^-1(F k^xz F alpha)                                             the response to each shift   (Eq. 22)

n is the number of pixels. A name that ends in `_f` is in the Fourier domain.

>>> frame = np.random.default_rng(0).random((60, 60))
>>> track(np.array([frame, np.roll(frame, (-2, 3), axis=(0, 1))]), [30, 30], [12, 12]).centres
array([[30., 30.],
       [33., 28.]])
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.fft import fft2, ifft2
from numpy.typing import ArrayLike
from scipy.ndimage import map_coordinates

WINDOW = 2.5  # the patch's size over the box's: the context to learn from, and the room to move in


class Track(NamedTuple):
    centres: np.ndarray  # (T, 2), as [x, y]
    peaks: np.ndarray  # (T,), the highest response: near 1 while the target looks as it did


def gaussian_correlation(x: np.ndarray, z: np.ndarray, sigma: float) -> np.ndarray:
    """k^xz. Entry [i, j] is the Gaussian kernel between z and x rolled i rows down and j columns right.

    A patch is (rows, columns), or (channels, rows, columns): a dot product just adds its channels up.
    """
    products_f = (np.conj(fft2(x)) * fft2(z)).reshape(-1, *x.shape[-2:]).sum(axis=0)
    products = ifft2(products_f).real  # the dot product at every shift
    squared_distances = np.sum(x**2) + np.sum(z**2) - 2 * products
    return np.exp(-squared_distances / (sigma**2 * x.size))


def train(x: np.ndarray, y: np.ndarray, sigma: float, regularisation: float) -> np.ndarray:
    """F alpha, the dual weights of the regression from each shift of x to its label in y."""
    return fft2(y) / (fft2(gaussian_correlation(x, x, sigma)) + regularisation)


def detect(alpha_f: np.ndarray, x: np.ndarray, z: np.ndarray, sigma: float) -> np.ndarray:
    """f, the response. It peaks at [i, j] if z looks like x rolled i rows down and j columns right."""
    return ifft2(fft2(gaussian_correlation(x, z, sigma)) * alpha_f).real


def shifts(n: int) -> np.ndarray:
    """The shift that each of n indices stands for. They wrap round: 0, 1, 2, -2, -1."""
    return (np.arange(n) + n // 2) % n - n // 2


def gaussian_label(rows: int, columns: int) -> np.ndarray:
    """y: 1 for no shift, and falling with the shift's length. Its deviation is a tenth of the box's size."""
    deviation = 0.1 * np.sqrt(rows * columns) / WINDOW
    return np.exp(-(shifts(rows)[:, None] ** 2 + shifts(columns) ** 2) / (2 * deviation**2))


def as_box(centre: ArrayLike, size: ArrayLike) -> np.ndarray:
    """The centre and the size as two rows of floats."""
    if not (
        np.shape(centre) == np.shape(size) == (2,) and np.isfinite(np.append(centre, size)).all() and np.min(size) >= 1
    ):
        raise ValueError(f"expected a centre [x, y] and a size [width, height] in pixels, not {centre!r} and {size!r}")
    return np.array([centre, size], dtype=float)


def cut_patch(frame: np.ndarray, centre: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """The pixels round [x, y], less their mean, under a cosine window that hides the seam of a cyclic shift."""
    ys, xs = centre[1] + np.sort(shifts(rows)), centre[0] + np.sort(shifts(columns))
    patch = map_coordinates(frame, np.meshgrid(ys, xs, indexing="ij"), output=float, order=1, mode="nearest")
    return (patch - patch.mean()) * np.outer(np.hanning(rows), np.hanning(columns))


def track(
    frames: Sequence[np.ndarray] | np.ndarray,
    centre: ArrayLike,
    size: ArrayLike,
    sigma: float = 0.2,
    regularisation: float = 1e-4,
    learning_rate: float = 0.075,
) -> Track:
    """Follow the box of `size` [width, height] at `centre` [x, y] through grey frames (T, H, W), in [0, 1] or to 255.

    The defaults are the paper's for raw pixels, and so are the patch's size and the label's.
    """
    if not len(frames) or np.ndim(frames[0]) != 2:
        raise ValueError(f"expected grey frames of shape (T, H, W), not {np.shape(frames)}")
    white = 255 if np.max(frames[0]) > 2 else 1
    centre, size = as_box(centre, size)
    columns, rows = (round(WINDOW * length) for length in size)
    y = gaussian_label(rows, columns)

    x = cut_patch(frames[0], centre, rows, columns) / white
    alpha_f = train(x, y, sigma, regularisation)
    centres, peaks = [], []
    for frame in frames:
        response = detect(alpha_f, x, cut_patch(frame, centre, rows, columns) / white, sigma)
        i, j = np.unravel_index(response.argmax(), response.shape)
        centre = centre + np.array([shifts(columns)[j], shifts(rows)[i]])
        centres.append(centre)
        peaks.append(response[i, j])

        new_x = cut_patch(frame, centre, rows, columns) / white  # the target's look changes, so blend the new one in
        alpha_f += learning_rate * (train(new_x, y, sigma, regularisation) - alpha_f)
        x += learning_rate * (new_x - x)
    return Track(np.array(centres), np.array(peaks))
