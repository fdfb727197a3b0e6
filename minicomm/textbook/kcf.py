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

from typing import NamedTuple

import numpy as np
from numpy.fft import fft2, ifft2
from scipy.ndimage import map_coordinates


class Track(NamedTuple):
    centres: np.ndarray  # (T, 2), as [x, y]
    peaks: np.ndarray  # (T,), the highest response: near 1 while the target looks as it did


def gaussian_correlation(x: np.ndarray, z: np.ndarray, sigma: float) -> np.ndarray:
    """k^xz. Entry [i, j] is the Gaussian kernel between z and x rolled i rows down and j columns right."""
    products = ifft2(np.conj(fft2(x)) * fft2(z)).real  # the dot product at every shift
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


def cut_patch(frame: np.ndarray, centre: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """The pixels round [x, y], less their mean, under a cosine window that hides the seam of a cyclic shift."""
    ys, xs = centre[1] + np.sort(shifts(rows)), centre[0] + np.sort(shifts(columns))
    patch = map_coordinates(frame, np.meshgrid(ys, xs, indexing="ij"), order=1, mode="nearest")
    return (patch - patch.mean()) * np.outer(np.hanning(rows), np.hanning(columns))


def track(
    frames: np.ndarray,
    centre: np.ndarray,
    size: np.ndarray,
    sigma: float = 0.2,
    regularisation: float = 1e-4,
    learning_rate: float = 0.075,
) -> Track:
    """Follow the box of `size` [width, height] at `centre` [x, y] through grey frames (T, H, W) in [0, 1].

    The defaults are the paper's for raw pixels. So are the patch, 2.5 times the box, and the label, a tenth as wide.
    """
    columns, rows = (round(2.5 * length) for length in size)
    dy, dx = np.meshgrid(shifts(rows), shifts(columns), indexing="ij")
    y = np.exp(-(dx**2 + dy**2) / (2 * 0.1**2 * np.prod(size)))

    centre = np.array(centre, dtype=float)
    x = cut_patch(frames[0], centre, rows, columns)
    alpha_f = train(x, y, sigma, regularisation)
    centres, peaks = [], []
    for frame in frames:
        response = detect(alpha_f, x, cut_patch(frame, centre, rows, columns), sigma)
        centre = centre + [dx.flat[response.argmax()], dy.flat[response.argmax()]]
        centres.append(centre)
        peaks.append(response.max())

        new_x = cut_patch(frame, centre, rows, columns)  # the target's look changes, so blend the new one in
        alpha_f += learning_rate * (train(new_x, y, sigma, regularisation) - alpha_f)
        x += learning_rate * (new_x - x)
    return Track(np.array(centres), np.array(peaks))
