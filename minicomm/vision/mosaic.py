"""One wide picture from the frames of a moving camera, with everything that moved taken out by a median.

Source: Irani, Anandan and Hsu (1995), "Mosaic based representations of video sequences".

    K          frames
    to_mosaic  (K, 3, 3)  homographies from each frame's pixels to the mosaic's

What moves covers any one spot in fewer than half of the frames, so their median there shows what lies behind it.

>>> frames = np.full((3, 16, 16), 100, np.uint8)
>>> frames[0, 2, 2] = frames[1, 9, 9] = 255  # something bright moves
>>> np.unique(median_background(frames, np.array([np.eye(3)] * 3), (16, 16))).tolist()
[100]
"""

import math
from collections.abc import Sequence

import numpy as np

from minicomm.arrays import Flags, Floats, Pixels, grey_levels
from minicomm.vision.fast_pixels import lower_median, squares
from minicomm.vision.homography import transform

TILE = 8  # pixels: under a zoom of 10%, a tile that is moved whole is out by 0.4 pixels at its edges


def lay_out(to_common: Floats, shape: tuple[int, ...]) -> tuple[Floats, tuple[int, int]]:
    """Shift homographies into any common plane so that all frames of this shape fit one picture, and give its shape."""
    height, width = shape[:2]
    outline = [(0, 0), (width, 0), (0, height), (width, height)]
    corners = np.concatenate([transform(H, outline) for H in to_common]).round()
    left, top = corners.min(axis=0)
    columns, rows = np.ceil(np.ptp(corners, axis=0) / TILE).astype(int) * TILE
    return np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ to_common, (int(rows), int(columns))


def warp(image: Pixels, to_image: Floats, shape: tuple[int, ...], tile: int = TILE) -> tuple[Pixels, Flags]:
    """The picture of `shape` whose pixel p is `image` at `to_image` p, and which of its tiles lie within `image`.

    Each square tile is moved whole, by a whole number of pixels. For the pans and slight zooms of a camera that is
    nearly exact, and about twenty times quicker than interpolating every pixel.
    """
    rows, columns = math.ceil(shape[0] / tile), math.ceil(shape[1] / tile)
    middle = (tile - 1) / 2
    across, down, (a, b, c) = np.arange(columns) * tile + middle, np.arange(rows) * tile + middle, to_image.T[..., None]
    u, v, w = (a * across + c)[:, None] + (b * down)[:, :, None]  # the tiles' centres, through the homography
    x, y = np.rint(u / w - middle).astype(int), np.rint(v / w - middle).astype(int)
    x_within, y_within = x.clip(0, image.shape[1] - tile), y.clip(0, image.shape[0] - tile)
    tiles = squares(image, tile)[y_within, x_within]
    warped = tiles.view(f"V{tile}").transpose(0, 2, 1, 3).reshape(rows * tile, columns).view(np.uint8)  # row by row
    return warped[: shape[0], : shape[1]], (x == x_within) & (y == y_within)


def median_background(frames: Sequence[Pixels] | Pixels, to_mosaic: Floats, shape: tuple[int, int]) -> Pixels:
    """The median of the aligned grey frames at each pixel, over those that see it; 0 where none does."""
    if len(frames) != len(to_mosaic) or not len(frames):
        raise ValueError(f"expected some frames and a homography for each, not {len(frames)} and {len(to_mosaic)}")
    aligned, white_next = [], np.array(len(frames) % 2 == 0)
    for frame, H in zip(frames, to_mosaic):
        warped, within = warp(grey_levels(frame), np.linalg.inv(H), shape)
        if not within.all():
            # Frames that do not see a spot vote black and white in turn, which leaves the median to those that do.
            missing = ~within.repeat(TILE, 0).repeat(TILE, 1)[: shape[0], : shape[1]]
            warped = np.where(missing, white_next * np.uint8(255), warped)
            white_next = white_next ^ missing
        aligned.append(warped)
    return lower_median(aligned)
