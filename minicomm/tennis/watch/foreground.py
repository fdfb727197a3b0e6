"""Background subtraction: how surely each pixel of a frame shows something that moves about the court.

All is at half the working size, where a frame's colour is stored, and where the far player is still 30 pixels tall.
"""

import numpy as np
from numpy.typing import NDArray

from minicomm.files.video import Frame, Pixels
from minicomm.tennis.watch.views import Stretch
from minicomm.vision.mosaic import warp
from minicomm.vision.registration import halve

SAME, DIFFERENT = 6, 22  # grey levels: a smaller difference is noise, and a larger one is surely something else
STILL = 0.35  # the weight of a pixel that differs from the background but does not change
APART = 2  # masks, between the frames that are compared to tell whether a pixel changes

HALVE = np.diag([0.5, 0.5, 1])


def foreground_masks(stretch: Stretch, chosen: NDArray[np.int64]) -> list[Pixels]:
    """For each chosen frame, a half-size picture that runs from 0 for background to 255 for foreground.

    Whoever stands still for half of the stretch enters the median, and leaves a ghost there when he goes. Under a pan, a
    scoreboard differs from the background too. Unlike a player, neither changes from moment to moment, so they count less.
    """
    darkest, lightest = _range_nearby(_planes(stretch.background))
    pictures = [_planes(stretch.frames[k]) for k in chosen]
    masks = []
    for k, (picture, to_mosaic) in enumerate(zip(pictures, stretch.to_mosaic[chosen])):
        H = HALVE @ to_mosaic @ np.linalg.inv(HALVE)
        low, high = (np.array([warp(p, H, picture.shape[1:])[0] for p in planes]) for planes in (darkest, lightest))
        before, after = pictures[max(k - APART, 0)], pictures[min(k + APART, len(pictures) - 1)]
        differs = _sureness(picture, np.minimum(np.maximum(picture, low), high))
        changes = np.maximum(_sureness(picture, before), _sureness(picture, after))
        masks.append((255 * differs * (STILL + (1 - STILL) * changes)).astype(np.uint8))
    return masks


def _planes(frame: Frame) -> Pixels:
    return np.concatenate([halve(frame.luma)[None], frame.chroma])


def _range_nearby(planes: Pixels) -> tuple[Pixels, Pixels]:
    """The least and greatest value within a pixel of each. Comparing with this range forgives a slight misalignment."""
    _, height, width = planes.shape
    padded = np.pad(planes, ((0, 0), (1, 1), (1, 1)), mode="edge")
    shifted = [padded[:, y : y + height, x : x + width] for y in range(3) for x in range(3)]
    return np.min(shifted, axis=0), np.max(shifted, axis=0)


def _sureness(a: Pixels, b: Pixels) -> NDArray[np.float32]:
    """0 where two pictures agree, rising to 1. Colour counts double, since it spans fewer levels than brightness."""
    luma, blue, red = (np.maximum(a, b) - np.minimum(a, b)).astype(np.int16)
    excess: NDArray[np.int16] = luma + 2 * (blue + red) - SAME
    return np.clip(excess * np.float32(1 / (DIFFERENT - SAME)), 0, 1)
