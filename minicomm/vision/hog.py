"""Histograms of oriented gradients: which way the edges run in each small cell of a picture.

N. Dalal and B. Triggs, "Histograms of Oriented Gradients for Human Detection", CVPR 2005. Every pixel votes for its
gradient's orientation with its gradient's length. Each cell's histogram is then divided by the gradient energy round it
and clipped, so that neither the lighting nor one strong edge dominates. The paper normalises a cell four times, once in
each 2 x 2 block that holds it; we do so once, over the 3 x 3 cells that those blocks cover.

    image  (height, width)      histograms  (bins, height // cell, width // cell)

>>> stripes = np.tile([0, 0, 9, 9], (8, 2))  # upright edges, so the gradients lie at 0 degrees: bin 0
>>> hog(stripes, cell=4, bins=4).argmax(axis=0).tolist()
[[0, 0], [0, 0]]
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter

from minicomm.arrays import Singles, checked

CLIP = 0.6  # the paper's 0.2 of a block's norm, as a share of one cell's: a block of 3 x 3 has three times the norm
NOISE_FLOOR = 0.1  # of the picture's mean energy: added to each cell's, so that flat cells' noise is not blown up
NUDGE = 1e-20  # keeps a slope finite where dx is 0


def hog(image: NDArray[Any], cell: int = 4, bins: int = 9) -> Singles:
    """The normalised histograms of a grey picture. They do not change with its brightness or contrast."""
    image = checked("a grey picture", image, "height, width")
    if not (1 <= cell <= min(image.shape) and bins >= 3):
        found = f"shape {image.shape}, cells of {cell} and {bins} bins"
        raise ValueError(f"expected a grey picture of a cell or more, and at least 3 bins, not {found}")
    histograms = orientation_histograms(image, cell, bins)
    energy = (histograms**2).sum(axis=0)
    nearby = uniform_filter(energy, size=3, mode="nearest") + NOISE_FLOOR * energy.mean()
    normalised: Singles = histograms / np.sqrt(nearby + np.finfo(np.float32).tiny)
    return np.minimum(normalised, CLIP)


def orientation_histograms(image: NDArray[Any], cell: int, bins: int) -> Singles:
    """Each cell's votes. Bin b is centred on b · 180° / bins, from the x axis towards the y axis."""
    image = np.asarray(image, np.float32)
    dx, dy = np.zeros_like(image), np.zeros_like(image)
    dx[:, 1:-1] = image[:, 2:] - image[:, :-2]
    dy[1:-1] = image[2:] - image[:-2]
    length = np.sqrt(dx * dx + dy * dy).ravel()

    # A vote is shared between the two nearest bins. Angles run from -90° to 90°, and negative bins count from the end.
    position = np.arctan(dy / (dx + NUDGE)).ravel() * np.float32(bins / np.pi)
    lower = np.floor(position)
    upper_vote = length * (position - lower)

    votes = np.zeros(bins * image.size, np.float32)  # one picture for each bin, laid end to end
    slot = lower.astype(np.intp) * image.size + np.arange(image.size)
    votes[slot] = length - upper_vote
    votes[slot + image.size] = upper_vote
    return _pooling(image.shape[0], cell) @ votes.reshape(bins, *image.shape) @ _pooling(image.shape[1], cell).T


@lru_cache(maxsize=16)
def _pooling(length: int, cell: int) -> Singles:
    """Entry (c, p) is the share of pixel p's vote that goes to cell c: it is split between the two nearest cells."""
    centres = cell * np.arange(length // cell) + (cell - 1) / 2
    shares: Singles = np.maximum(1 - np.abs(np.arange(length) - centres[:, None]) / cell, 0)
    return shares.astype(np.float32)
