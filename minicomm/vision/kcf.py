"""The correlation filter of `textbook/kcf.py`, on histograms of gradients where that has raw pixels.

The training and the detection are the textbook's. This twin resamples any box to the same few cells, finds the peak
between cells, and holds still while its target is hidden.

>>> frame = np.random.default_rng(0).random((80, 80))
>>> centres, peaks = track([frame, np.roll(frame, (-3, 6), axis=(0, 1))], [40, 40], [24, 24])
>>> centres[1].round().tolist(), bool(peaks[1] > LOST)
([46.0, 37.0], True)
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from minicomm.arrays import Floats, Singles, checked
from minicomm.textbook.kcf import WINDOW, Track, as_box, detect, gaussian_label, shifts, train
from minicomm.vision.hog import hog
from minicomm.vision.patch import Box, cut_patch

CELL = 4  # pixels of the resampled patch in one HOG cell (the paper's)
CELLS = 320  # about how many cells a patch has, whatever the box's size: this fixes the cost of a frame
EVERY = 4  # frames from one training to the next, each of which counts for them all; a target's look changes slowly
LOST = 0.3  # a peak below this is no sighting


def track(
    frames: Sequence[NDArray[Any]] | NDArray[Any],
    centre: ArrayLike,
    size: ArrayLike,
    sigma: float = 0.5,
    regularisation: float = 1e-4,
    learning_rate: float = 0.02,
) -> Track:
    """Follow the box of `size` [width, height] at `centre` [x, y] through frames of any range, grey or colour.

    The defaults are the paper's for HOG.
    """
    if not len(frames):
        raise ValueError("expected some frames, but got none")
    centre, size = as_box(centre, size)
    tallness = np.clip(size[1] / size[0], 1 / 4, 4)
    rows, columns = (4 * round(np.sqrt(area) / 4) for area in (CELLS * tallness, CELLS / tallness))  # quick for the FFT
    y, taper = gaussian_label(rows, columns), np.outer(np.hanning(rows), np.hanning(columns)).astype(np.float32)

    def describe(frame: NDArray[Any], at: ArrayLike) -> Singles:
        frame = checked("a frame", frame, "height, width", "height, width, channels")
        return hog(cut_patch(frame, Box(*np.append(at, WINDOW * size)), (CELL * rows, CELL * columns)), CELL) * taper

    x = describe(frames[0], centre)
    alpha_f = train(x, y, sigma, regularisation)
    centres, peaks, rate = [centre], [1.0], 1 - (1 - learning_rate) ** EVERY  # the first frame is the template itself
    for t in range(1, len(frames)):
        response = detect(alpha_f, x, describe(frames[t], centre), sigma)
        peaks.append(response.max())
        if peaks[t] >= LOST:
            centre = centre + peak_shift(response) * WINDOW * size / (columns, rows)
            if t % EVERY == 0:
                new_x = describe(frames[t], centre)
                alpha_f += rate * (train(new_x, y, sigma, regularisation) - alpha_f)
                x += rate * (new_x - x)
        centres.append(centre)
    return Track(np.array(centres), np.array(peaks))


def peak_shift(response: Floats) -> Floats:
    """The shift [right, down] of the highest response, in cells, refined by a parabola through its neighbours."""
    row, column = divmod(int(response.argmax()), response.shape[1])
    return np.array([_vertex(response[row], column), _vertex(response[:, column], row)])


def _vertex(values: Floats, peak: int) -> float:
    before, top, after = values[peak - 1], values[peak], values[(peak + 1) % len(values)]
    return float(shifts(len(values))[peak] + (after - before) / (2 * (2 * top - before - after) or 1))
