"""Background subtraction: how surely each pixel of a frame shows something that moves about the court.

All is at half the working size, where a frame's colour is stored, and where the far player is still 30 pixels tall.
"""

import numpy as np
from numpy.typing import NDArray

from minicomm.files.video import Frame
from minicomm.tennis.watch.background import View
from minicomm.vision.arrays import Pixels
from minicomm.vision.fast_pixels import dilate, halve
from minicomm.vision.mosaic import warp

NOISE = 6  # grey levels of difference that mean nothing
SURE = 15  # grey levels beyond the noise that surely show something else
STILL = 5  # out of SURE: the weight of a pixel that differs from the background but does not change
TILE = 24  # pixels that are moved together when the background is aligned with a frame
APART = 2  # masks, between the frames that are compared to tell whether a pixel changes

HALVE = np.diag([0.5, 0.5, 1])


def foreground_masks(view: View, chosen: NDArray[np.int64]) -> list[Pixels]:
    """For each chosen frame, a half-size picture that runs from 0 for background to SURE² for foreground.

    Whoever stands still for half of the view enters the median, and leaves a ghost there when he goes. Under a pan,
    a scoreboard differs from the background too. Neither changes from moment to moment, so they count for less.
    """
    darkest, lightest = _range_nearby(_planes(view.background))
    pictures, differences = [], []
    for k in chosen:
        picture, H = _planes(view.frames[k]), HALVE @ view.to_mosaic[k] @ np.linalg.inv(HALVE)
        low, high = (np.array([warp(p, H, picture.shape[1:], TILE)[0] for p in bound]) for bound in (darkest, lightest))
        picture = np.array([_match_exposure(*plane) for plane in zip(picture, low, high)])
        pictures.append(picture)
        differences.append(_sureness(picture, np.minimum(np.maximum(picture, low), high)))
    changes = [_sureness(a, b) for a, b in zip(pictures, pictures[APART:])]
    masks = []
    for k, differs in enumerate(differences):
        weight = np.full_like(differs, STILL)
        for j in (k - APART, k):  # since the earlier frame, or until the later one
            if 0 <= j < len(changes):
                np.maximum(weight, changes[j], out=weight)
        masks.append(differs * weight)
    return masks


def _planes(frame: Frame) -> Pixels:
    return np.concatenate([halve(frame.luma)[None], frame.chroma])


def _range_nearby(planes: Pixels) -> tuple[Pixels, Pixels]:
    """The least and greatest value within a pixel of each. Comparing with this range forgives a slight misalignment."""
    padded = np.pad(planes, ((0, 0), (0, TILE), (0, TILE)), mode="edge")  # with room for a last, partial tile
    return np.array([~dilate(~plane) for plane in padded]), np.array([dilate(plane) for plane in padded])


def _match_exposure(plane: Pixels, low: Pixels, high: Pixels) -> Pixels:
    """Undo a fade or a passing cloud: move the plane's dark, middle and light levels to the background's."""
    samples = np.sort([picture[::12, ::12].ravel() for picture in (plane, low, high)]).astype(float)
    found, lowest, highest = samples[:, samples.shape[1] * np.array([1, 5, 9]) // 10]
    shifts = np.clip(found, lowest, highest) - found
    if np.abs(shifts).max() <= 1:
        return plane
    levels = np.arange(256)
    table: Pixels = (levels + np.interp(levels, found, shifts)).round().clip(0, 255).astype(np.uint8)
    return table.take(plane)


def _sureness(a: Pixels, b: Pixels) -> Pixels:
    """0 where two pictures agree, rising to SURE. Colour counts double, since it spans fewer levels than brightness."""
    luma, blue, red = (np.maximum(a, b) - np.minimum(a, b)).astype(np.int16)
    excess: NDArray[np.int16] = luma + 2 * (blue + red) - NOISE
    return excess.clip(np.int16(0), np.int16(SURE)).astype(np.uint8)
