"""The kernelised correlation filter: follow a box by ridge regression on every cyclic shift of its patch at once.

J. F. Henriques, R. Caseiro, P. Martins and J. Batista, "High-Speed Tracking with Kernelized Correlation Filters",
TPAMI 2015. The kernel matrix of all the shifts of a patch is circulant, so the Fourier transform makes it diagonal:

    kˣᶻ = exp(−(‖x‖² + ‖z‖² − 2 F⁻¹(Σ_c x̂_c* ⊙ ẑ_c)) / σ²)      the kernel between z and each shift of x    (Eq. 31)
    α̂ = ŷ / (k̂ˣˣ + λ)                                            training                                    (Eq. 17)
    f̂ = k̂ˣᶻ ⊙ α̂                                                  the response to each shift of z             (Eq. 22)

    x, z  (channels, rows, columns) HOG cells of the template and of a new patch      y, f, k, α  (rows, columns)

A name that ends in `_f` is in the Fourier domain. The box keeps its size, unless the caller passes another.

>>> frame = np.random.default_rng(0).random((80, 80))
>>> found = Tracker(frame, Box(40, 40, 24, 24)).detect(np.roll(frame, (-3, 6), axis=(0, 1)))
>>> round(found.box.x), round(found.box.y), found.confidence > LOST
(46, 37, True)
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.fft import irfft2, rfft2

from minicomm.vision.arrays import Singles, checked
from minicomm.vision.hog import hog
from minicomm.vision.patch import Box, cut_patch

Spectrum = NDArray[np.complex64]

WINDOW = 2.5  # the patch's size over the box's: the context to learn from, and the room to move in (the paper's)
CELL = 4  # pixels of the resampled patch in one HOG cell (the paper's)
CELLS = 320  # about how many cells a patch has, whatever the box's size: this fixes the cost of a frame
LABEL_WIDTH = 0.1  # the Gaussian label's deviation, over the box's size (the paper's)
SIGMA = 0.5  # the kernel's width, for distances taken per feature (the paper's)
LAMBDA = 1e-4  # the ridge (the paper's)
LOST = 0.3  # a confidence below this is no sighting


@dataclass(frozen=True)
class Detection:
    box: Box
    confidence: float  # the response's peak: near 1 for the template itself, near 0 for something else
    response: Singles = field(repr=False)  # f, with no shift at [0, 0]


class Tracker:
    """Follows what `box` holds in `frame`. Frames are grey or colour, of any number type and range.

    `rate` is the share of the template that each new sighting replaces.
    """

    def __init__(self, frame: NDArray[Any], box: Box, rate: float = 0.02) -> None:
        if np.shape(box) != (4,):
            raise ValueError(f"expected a box as its centre's x and y, its width and its height, but got {box}")
        box = Box(*box)
        if not (np.isfinite(box).all() and box.width > 0 and box.height > 0):
            raise ValueError(f"expected a finite box with a positive size, but got {box}")
        self.box, self.rate = box, rate
        tallness = min(max(box.height / box.width, 1 / 4), 4)
        self.shape = rows, columns = _quick_length(CELLS * tallness), _quick_length(CELLS / tallness)
        self.taper = np.outer(np.hanning(rows), np.hanning(columns)).astype(np.float32)  # hides the shifts' seams
        self.y_f = rfft2(gaussian_label(self.shape, LABEL_WIDTH * (rows * columns) ** 0.5 / WINDOW))
        self.x_f = self._features(frame, box)
        self.alpha_f = train(self.x_f, self.y_f)

    def update(self, frame: NDArray[Any]) -> Detection:
        """Find the target in the next frame. Unless it seems hidden, move there and learn how it looks now."""
        found = self.detect(frame)
        if found.confidence >= LOST:
            self.learn(frame, found.box)
        return found

    def detect(self, frame: NDArray[Any], near: Box | None = None) -> Detection:
        """The best match round the box `near`, by default the last one learnt. The tracker does not change."""
        box = self.box if near is None else Box(*near)
        response = respond(self.alpha_f, self.x_f, self._features(frame, box))
        down, right = peak_shift(response)
        x = box.x + right * WINDOW * box.width / self.shape[1]
        y = box.y + down * WINDOW * box.height / self.shape[0]
        return Detection(box._replace(x=x, y=y), float(response.max()), response)

    def learn(self, frame: NDArray[Any], box: Box) -> None:
        """Move to `box`, and blend what it holds into the template and the filter."""
        self.box = Box(*box)
        x_f = self._features(frame, self.box)
        self.x_f += self.rate * (x_f - self.x_f)
        self.alpha_f += self.rate * (train(x_f, self.y_f) - self.alpha_f)

    def _features(self, frame: NDArray[Any], box: Box) -> Spectrum:
        window = Box(box.x, box.y, WINDOW * box.width, WINDOW * box.height)
        frame = checked("a frame", frame, "height, width", "height, width, channels")
        patch = cut_patch(frame, window, (CELL * self.shape[0], CELL * self.shape[1]))
        x_f: Spectrum = rfft2(hog(patch, CELL) * self.taper)
        return x_f


def train(x_f: Spectrum, y_f: Spectrum) -> Spectrum:
    """α̂, the dual weights of the regression from each shift of x to its label (Eq. 17)."""
    return y_f / (gaussian_correlation(x_f, x_f) + LAMBDA)


def respond(alpha_f: Spectrum, x_f: Spectrum, z_f: Spectrum) -> Singles:
    """f, the regression's value at each shift of z (Eq. 22)."""
    f: Singles = irfft2(gaussian_correlation(x_f, z_f) * alpha_f)
    return f


def gaussian_correlation(x_f: Spectrum, z_f: Spectrum) -> Spectrum:
    """k̂ˣᶻ, the Gaussian kernel between z and each shift of x (Eq. 31). The patches have an even number of columns."""
    products = irfft2((x_f.conj() * z_f).sum(axis=0))  # x · z at each shift
    distances = (_energy(x_f) + _energy(z_f)) / products.size - 2 * products  # squared
    features = len(x_f) * products.size
    k_f: Spectrum = rfft2(np.exp(np.maximum(distances, 0) / -(SIGMA**2 * features)))
    return k_f


def gaussian_label(shape: tuple[int, int], deviation: float) -> Singles:
    """y: 1 for no shift, falling with the length of the shift, which wraps round."""
    down, right = (np.fft.fftfreq(length, 1 / length) for length in shape)
    y: Singles = np.exp(-(down[:, None] ** 2 + right**2) / (2 * deviation**2)).astype(np.float32)
    return y


def peak_shift(response: Singles) -> tuple[float, float]:
    """The shift (down, right) of the highest response, in cells, refined by a parabola through its neighbours."""
    row, column = divmod(int(response.argmax()), response.shape[1])
    return _vertex(response[:, column].tolist(), row), _vertex(response[row].tolist(), column)


def _vertex(values: list[float], peak: int) -> float:
    before, top, after = values[peak - 1], values[peak], values[(peak + 1) % len(values)]
    curvature = 2 * top - before - after
    shift = peak if peak <= len(values) // 2 else peak - len(values)
    return shift + ((after - before) / (2 * curvature) if curvature > 0 else 0.0)


def _energy(x_f: Spectrum) -> float:
    """Σ |x̂|² over the whole spectrum (Parseval). `rfft2` keeps one of each mirrored pair of the inner columns."""
    unpaired = x_f[..., :: x_f.shape[-1] - 1]
    return float(2 * np.vdot(x_f, x_f).real - np.vdot(unpaired, unpaired).real)


def _quick_length(area: float) -> int:
    """The multiple of 4 nearest to a square's side: even, and quick to transform."""
    return 4 * round(float(np.sqrt(area)) / 4)
