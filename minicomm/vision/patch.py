"""A box of a picture, resampled to a fixed shape.

Each sample is a weighted mean of the pixels under a tent. The tent is one pixel wide when enlarging, which is bilinear
interpolation, and as wide as the step between samples when shrinking, which stops aliasing. A tent is separable, so the
whole resampling is two matrix products: patch = R · image · Cᵀ.

    image  (height, width) or (height, width, channels)      R  (rows, height)      C  (columns, width)

>>> ramp = np.tile(np.arange(8), (8, 1))
>>> cut_patch(ramp, Box(x=3.5, y=3.5, width=4, height=4), shape=(1, 2))
array([[2.5, 4.5]], dtype=float32)
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minicomm.arrays import Singles


class Box(NamedTuple):
    """A rectangle by its centre and size, in pixels. The centre of the top left pixel is (0, 0)."""

    x: float
    y: float
    width: float
    height: float


def cut_patch(image: NDArray[Any], box: Box, shape: tuple[int, int]) -> Singles:
    """The box as a grey patch of `shape` (rows, columns). Past the image's border, the border is repeated."""
    rows, R = _tents(box.y, box.height, shape[0], image.shape[0])
    columns, C = _tents(box.x, box.width, shape[1], image.shape[1])
    pixels = image[rows, columns].astype(np.float32)
    if pixels.ndim == 3:
        colours = pixels[..., :3]  # without transparency
        pixels = colours @ np.full(colours.shape[2], 1 / colours.shape[2], np.float32)
    return R @ pixels @ C.T


def _tents(centre: float, extent: float, count: int, length: int) -> tuple[slice, Singles]:
    """The pixels that `count` samples along one axis draw on, and each sample's weights over them."""
    step = float(extent) / count
    radius = max(step, 1.0)
    samples = float(centre) + step * (np.arange(count, dtype=np.float32) - (count - 1) / 2)
    samples = np.minimum(np.maximum(samples, 0), length - 1)
    start, stop = max(int(samples[0] - radius), 0), min(int(samples[-1] + radius) + 1, length)
    weights = np.maximum(radius - np.abs(np.arange(start, stop, dtype=np.float32) - samples[:, None]), 0)
    return slice(start, stop), weights / weights.sum(axis=1, keepdims=True)
