"""Step 1 of watching: follow the camera, and cut a stream of frames into views, each with its background.

A take runs from one cut to the next, and a view is a few seconds of it. One view is in memory at a time, however long
the video is. The camera's motion and the foreground are found at half the working size, where a frame's colour is
stored, and where the far player is still 30 pixels tall.
"""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from minicomm.arrays import Floats, Indices, Pixels
from minicomm.files.video import Frame, Video
from minicomm.methods import DEFAULT, Methods
from minicomm.textbook.ransac import find_inliers
from minicomm.vision.fast_pixels import difference, dilate, halve
from minicomm.vision.homography import DOUBLE, HALVE, at_half_size, transform
from minicomm.vision.mosaic import lay_out, median_background, warp
from minicomm.vision.ransac import has_sound_sample
from minicomm.vision.registration import THRESHOLD, Keyframe

WORKING_PIXELS = 1280 * 720  # every clip is scaled to this area, so lengths in pixels mean the same in all of them
MAX_FPS = 32  # quicker clips are thinned to a half or a third of their frames
LONGEST = 7.5  # seconds in a view, which bounds the memory: 310 MB
SHORTEST = 3.5  # seconds in the last view of a long take; in less, a player may not move off his spot
MIN_TAKE = 0.5  # seconds; a shorter take cannot show a shot and its flight
MAX_DRIFT = 0.4  # picture widths that a corner may move within a view, which bounds the mosaic
BACKGROUND_FRAMES = 11

CHANGED = 16  # grey levels; compressing a repeated frame again changes its pixels by less
REPEAT_SHARE = 0.04  # a frame is a repeat if it changes this few pixels, as a share of the recent frames' changes
MIN_AGREEMENT = 0.25  # the share of patches that must agree on the camera's motion; none do across a cut
RENEW_BELOW = 0.6  # a keyframe is replaced when fewer of its patches agree, since the picture has moved on
AT_REST = 0.1  # half-size pixels: if as many patches move less, the camera has not moved, and needs no fit
JUMP = 0.75  # half-size pixels beyond twice its recent speed: no camera starts so suddenly, so this is a cut too

NOISE = 6  # grey levels of difference from the background that mean nothing
SURE = 15  # grey levels beyond the noise that surely show something else
STILL = 5  # out of SURE: the weight of a pixel that differs from the background but does not change
TILE = 24  # pixels that are moved together when the background is aligned with a frame
APART = 2  # masks, between the frames that are compared to tell whether a pixel changes


@dataclass(frozen=True)
class View:
    """T frames of one take, at the working size, repeats left out."""

    take: int  # the number of cuts before it
    frames: list[Frame]
    numbers: Indices  # (T,), each frame's place in the stream
    times: Floats  # (T,), seconds at which each was filmed
    to_mosaic: Floats  # (T, 3, 3), from each frame's pixels to the background's
    background: Frame  # the mosaic, without what moved

    def to_frames(self, homography: Floats) -> Floats:
        """A homography to the background's pixels, as one to each frame's: (T, 3, 3)."""
        return np.linalg.inv(self.to_mosaic) @ homography


class RegisteredFrame(NamedTuple):
    number: int  # in the stream, repeats counted
    frame: Frame
    take: int
    to_first: Floats  # (3, 3), from its pixels to those of its take's first frame


def working_format(video: Video) -> tuple[tuple[int, int], float]:
    """The size, in multiples of 16, and the rate at which a clip is watched."""
    width, height = video.size
    scale = math.sqrt(WORKING_PIXELS / (width * height)) / 16
    size = 16 * max(round(width * scale), 1), 16 * max(round(height * scale), 1)
    return size, video.fps / math.ceil(video.fps / MAX_FPS)


def find_views(frames: Iterable[Frame], fps: float, methods: Methods = DEFAULT) -> Iterator[View]:
    """Cut the takes into runs of frames that are short enough to hold, and near enough to share a mosaic."""
    run: list[RegisteredFrame] = []
    for frame in follow_camera(frames, methods):
        if run and (frame.take != run[0].take or _drift(run[0], frame) > MAX_DRIFT):
            yield from _view(run, fps)
            run = []
        run.append(frame)
        if len(run) > LONGEST * fps:
            cut = len(run) - round(SHORTEST * fps)
            yield from _view(run[:cut], fps)
            run = run[cut:]
    yield from _view(run, fps)


def _drift(first: RegisteredFrame, last: RegisteredFrame) -> float:
    height, width = first.frame.luma.shape
    corners = np.array([(0, 0), (width, 0), (0, height), (width, height)])
    moved = transform(np.linalg.inv(first.to_first) @ last.to_first, corners) - corners
    return float(np.abs(moved).max() / width)


def _view(run: list[RegisteredFrame], fps: float) -> Iterator[View]:
    """The run as a view, if it lasts MIN_TAKE; and the first however short, so that each clip has something to show."""
    if not run or (run[0].number > 0 and run[-1].number - run[0].number < MIN_TAKE * fps):
        return
    frames, numbers = [each.frame for each in run], np.array([each.number for each in run])
    to_middle = np.linalg.inv(run[len(run) // 2].to_first) @ [each.to_first for each in run]
    to_mosaic, (height, width) = lay_out(to_middle, frames[0].luma.shape)
    chosen = np.linspace(0, len(run) - 1, BACKGROUND_FRAMES).astype(int)
    luma = median_background([frames[k].luma for k in chosen], to_mosaic[chosen], (height, width))
    halved = at_half_size(to_mosaic[chosen]), (height // 2, width // 2)
    chroma = [median_background([frames[k].chroma[c] for k in chosen], *halved) for c in (0, 1)]
    background = Frame(luma, np.where(luma[::2, ::2] == 0, np.uint8(128), chroma))  # black where no frame sees
    yield View(run[0].take, frames, numbers, filming_times(numbers) / fps, to_mosaic, background)


def filming_times(numbers: Indices) -> Floats:
    """When distinct frames were filmed, in frames of the stream.

    Where 25 frames a second were made 30 by repeats, the distinct ones were filmed evenly but are shown unevenly. A
    running mean over five undoes that, and changes nothing where they are shown evenly.

    >>> filming_times(np.array([0, 1, 2, 3, 4, 6, 7, 8, 9, 10, 12, 13]))[2:-2].round(1).tolist()
    [2.0, 3.2, 4.4, 5.6, 6.8, 8.0, 9.2, 10.4]
    """
    smooth = np.convolve(np.pad(numbers, 2, mode="reflect", reflect_type="odd"), np.ones(5) / 5, "valid")
    return np.asarray(np.clip(smooth, numbers - 0.45, numbers + 0.45))


def follow_camera(frames: Iterable[Frame], methods: Methods = DEFAULT) -> Iterator[RegisteredFrame]:
    """Register each frame to the first of its take, and leave out the repeats."""
    take, camera, previous, changes = -1, None, None, deque([0], maxlen=7)
    for number, frame in enumerate(frames):
        half = halve(frame.luma)
        if previous is not None:
            usual = sorted(changes)[len(changes) // 2]
            changes.append(int(np.count_nonzero(difference(half, previous) > CHANGED)))
            if changes[-1] <= REPEAT_SHARE * usual:
                continue
        previous = half
        if camera is None or not camera.move_to(half):
            take, camera = take + 1, _Camera(half, methods)
        yield RegisteredFrame(number, frame, take, DOUBLE @ camera.to_first @ HALVE)


class _Camera:
    """The camera during one take. Frames are registered to a keyframe, so that errors do not add up frame by frame."""

    def __init__(self, image: Pixels, methods: Methods) -> None:
        self.methods, self.rng = methods, np.random.default_rng(0)  # a take is seen alike whatever comes before it
        self.keyframe, self.speeds = Keyframe.of(image), deque([np.inf], maxlen=4)
        self.to_first = self.from_key = self.step = np.eye(3)  # `step` is the last motion, and the guess for the next

    def move_to(self, image: Pixels) -> bool:
        """Follow the camera to the next frame. False if that frame belongs to another take."""
        points = self.keyframe.points
        source, target = self.keyframe.match(image, self.step @ self.from_key)
        if find_inliers(self.from_key, source, target, AT_REST).sum() > RENEW_BELOW * len(points):
            self.step = np.eye(3)
            self.speeds.append(0)
            return True
        if len(source) < MIN_AGREEMENT * len(points) or not has_sound_sample(source, target):
            return False
        H, inliers, *_ = self.methods.ransac_homography(source, target, THRESHOLD, self.rng)
        agreement = (np.count_nonzero(inliers) - 4) / (len(points) - 3)  # any four agree with their own homography
        self.from_key, self.step = H, H @ np.linalg.inv(self.from_key)
        speed = np.median(np.hypot(*(transform(self.step, points) - points).T))
        if agreement < MIN_AGREEMENT or speed > JUMP + 2 * max(self.speeds):
            return False
        self.speeds.append(speed)
        self.to_first = self.to_first @ np.linalg.inv(self.step)
        if agreement < RENEW_BELOW:
            self.keyframe, self.from_key = Keyframe.of(image), np.eye(3)
        return True


def foreground_masks(view: View, chosen: Indices) -> list[Pixels]:
    """For each chosen frame, a half-size picture that runs from 0 for background to SURE² for foreground.

    Whoever stands still for half of the view enters the median, and leaves a ghost there when he goes. Under a pan,
    a scoreboard differs from the background too. Neither changes from moment to moment, so they count for less.
    """
    background = np.pad(_planes(view.background), ((0, 0), (0, TILE), (0, TILE)), "edge")  # for a last, partial tile
    pictures, masks = [], []
    for k in chosen:
        picture = _planes(view.frames[k])
        behind = np.array([warp(p, at_half_size(view.to_mosaic[k]), picture.shape[1:], TILE)[0] for p in background])
        low, high = ~dilate(~behind), dilate(behind)  # the range within a pixel, which forgives a slight misalignment
        pictures.append(np.array(list(map(_match_exposure, picture, low, high))))
        masks.append(_sureness(pictures[-1], np.minimum(np.maximum(pictures[-1], low), high)))
    weights = np.full(np.shape(masks), STILL, np.uint8)
    for k, change in enumerate(map(_sureness, pictures, pictures[APART:])):
        weights[[k, k + APART]] = np.maximum(weights[[k, k + APART]], change)
    return list(masks * weights)


def _planes(frame: Frame) -> Pixels:
    return np.concatenate([halve(frame.luma)[None], frame.chroma])


def _match_exposure(plane: Pixels, low: Pixels, high: Pixels) -> Pixels:
    """Undo a fade or a passing cloud: move the plane's dark, middle and light levels to the background's."""
    samples = np.sort([picture[::12, ::12].ravel() for picture in (plane, low, high)]).astype(float)
    found, lowest, highest = samples[:, samples.shape[1] * np.array([1, 5, 9]) // 10]
    shifts = np.clip(found, lowest, highest) - found
    if np.abs(shifts).max() <= 1:
        return plane
    levels = np.arange(256)
    return np.asarray((levels + np.interp(levels, found, shifts)).round().clip(0, 255), np.uint8).take(plane)


def _sureness(a: Pixels, b: Pixels) -> Pixels:
    """0 where two pictures agree, rising to SURE. Colour counts double, since it spans fewer levels than brightness."""
    luma, blue, red = difference(a, b).astype(np.int16)
    return np.asarray((luma + 2 * (blue + red) - NOISE).clip(np.int16(0), np.int16(SURE)), np.uint8)
