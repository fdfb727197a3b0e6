"""Plain operations on 8-bit pictures, written out by hand because every frame of a video goes through them.

Each gives exactly what the library call in its docstring gives, so a reader may skip this file. `python -m
benchmarks.fast_pixels` times them beside those calls.
"""

from collections.abc import Sequence

import numpy as np

from minicomm.arrays import Pixels


def halve(image: Pixels) -> Pixels:
    """The rounded mean of each 2 by 2 pixels, as `image.reshape(h, 2, w, 2).mean(axis=(1, 3))`."""
    height, width = image.shape[0] // 2 * 2, image.shape[1] // 2 * 2
    pairs = np.ascontiguousarray(image[:height, :width]).view(np.uint16)  # two neighbours in each number
    total = np.full((height // 2, width // 2), 2, np.uint16)  # the 2 rounds to the nearest
    for rows in pairs[0::2], pairs[1::2]:
        total += rows & 255
        total += rows >> 8
    return (total >> 2).astype(np.uint8)


def double(image: Pixels) -> Pixels:
    """Each pixel as 2 by 2, as `image.repeat(2, axis=0).repeat(2, axis=1)`."""
    return np.ascontiguousarray(image * np.uint16(257)).view(np.uint8).repeat(2, axis=0)  # 257 writes a byte twice


def dilate(image: Pixels) -> Pixels:
    """The brightest of each 3 by 3 pixels, as `scipy.ndimage.maximum_filter(image, 3, axes=(-2, -1))`."""
    for earlier, later in (np.s_[..., :-1, :], np.s_[..., 1:, :]), (np.s_[..., :-1], np.s_[..., 1:]):
        source, image = image, image.copy()
        np.maximum(source[later], source[earlier], out=image[later])
        np.maximum(image[earlier], source[later], out=image[earlier])
    return image


def difference(a: Pixels, b: Pixels) -> Pixels:
    """As `np.abs(a.astype(int) - b)`."""
    return np.maximum(a, b) - np.minimum(a, b)


def squares(image: Pixels, side: int) -> Pixels:
    """Every square of the picture, by its top left corner, as `sliding_window_view(image, (side, side))`."""
    image, (height, width) = np.ascontiguousarray(image), image.shape
    return np.ndarray((height - side + 1, width - side + 1, side, side), image.dtype, image, strides=image.strides * 2)


def lower_median(images: Sequence[Pixels]) -> Pixels:
    """Each pixel's median, as `np.sort(images, axis=0)[(len(images) - 1) // 2]`, by a bubble sort of whole pictures."""
    ordered, middle = list(images), (len(images) - 1) // 2
    for last in reversed(range(middle, len(ordered))):
        for k in range(last):
            ordered[k : k + 2] = np.minimum(*ordered[k : k + 2]), np.maximum(*ordered[k : k + 2])
    return ordered[middle]
