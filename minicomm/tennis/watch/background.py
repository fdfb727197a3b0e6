"""Step 1 of watching: follow the camera, and cut a stream of frames into views, each with its background.

A take runs from one cut to the next, and a view is a few seconds of it. One view is in memory at a time, however long
the video is.
"""

import itertools
import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minicomm.files.video import Frame, Video
from minicomm.methods import DEFAULT, Methods
from minicomm.vision.arrays import Floats, Pixels
from minicomm.vision.fast_pixels import halve
from minicomm.vision.homography import DOUBLE, at_half_size, transform
from minicomm.vision.mosaic import lay_out, median_background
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
JUMP = 1.5  # pixels beyond twice its recent speed: no camera starts so suddenly, so this is a cut too


@dataclass(frozen=True)
class View:
    """T frames of one take, at the working size, repeats left out."""

    take: int  # the number of cuts before it
    frames: list[Frame]
    numbers: NDArray[np.int64]  # (T,), each frame's place in the stream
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
    """The views of at least MIN_TAKE, and the first however short, so that every clip has something to show."""
    for take, followed in itertools.groupby(follow_camera(frames, methods), lambda frame: frame.take):
        for run in _runs(followed, fps):
            numbers = np.array([frame.number for frame in run])
            if run and (numbers[0] == 0 or np.ptp(numbers) >= MIN_TAKE * fps):
                yield View(take, [frame.frame for frame in run], numbers, filming_times(numbers) / fps, *_mosaic(run))
                run.clear()  # before the next run is read


def follow_camera(frames: Iterable[Frame], methods: Methods = DEFAULT) -> Iterator[RegisteredFrame]:
    """Register each frame to the first of its take. Half-size pictures are exact enough, and four times as quick."""
    take, camera = -1, None
    for number, frame, half in _without_repeats(frames):
        if camera is None or not camera.move_to(half):
            take, camera = take + 1, _Camera(half, methods)
        yield RegisteredFrame(number, frame, take, DOUBLE @ camera.to_first @ np.linalg.inv(DOUBLE))


def _without_repeats(frames: Iterable[Frame]) -> Iterator[tuple[int, Frame, Pixels]]:
    previous, recent = None, deque([0], maxlen=7)
    for number, frame in enumerate(frames):
        half = halve(frame.luma)
        if previous is not None:
            changed = int(np.count_nonzero(np.maximum(half, previous) - np.minimum(half, previous) > CHANGED))
            usual = sorted(recent)[len(recent) // 2]
            recent.append(changed)
            if changed <= REPEAT_SHARE * usual:
                continue
        previous = half
        yield number, frame, half


class _Camera:
    """The camera during one take. Frames are registered to a keyframe, so that errors do not add up frame by frame."""

    def __init__(self, image: Pixels, methods: Methods) -> None:
        self.methods, self.rng = methods, np.random.default_rng(0)  # a take is seen alike whatever comes before it
        self.to_first = self.step = np.eye(3)  # `step` is the last frame's motion, and the guess for the next
        self.speeds = deque([np.inf], maxlen=4)
        self._set_keyframe(image)

    def _set_keyframe(self, image: Pixels) -> None:
        self.keyframe, self.key_to_first, self.from_key = Keyframe.of(image), self.to_first, np.eye(3)

    def move_to(self, image: Pixels) -> bool:
        """Follow the camera to the next frame. False if that frame belongs to another take."""
        points = self.keyframe.points
        source, target = self.keyframe.match(image, self.step @ self.from_key)
        if len(source) < MIN_AGREEMENT * len(points) or not has_sound_sample(source, target):
            return False
        H, inliers, *_ = self.methods.ransac_homography(source, target, THRESHOLD, self.rng)
        agreement = (np.count_nonzero(inliers) - 4) / (len(points) - 3)  # any four agree with their own homography
        if agreement < MIN_AGREEMENT:
            return False
        self.step = H @ np.linalg.inv(self.from_key)
        speed = 2 * float(np.median(np.hypot(*(transform(self.step, points) - points).T)))
        if speed > JUMP + 2 * max(self.speeds):
            return False
        self.speeds.append(speed)
        self.from_key, self.to_first = H, self.key_to_first @ np.linalg.inv(H)
        if agreement < RENEW_BELOW:
            self._set_keyframe(image)
        return True


def filming_times(numbers: NDArray[np.int64]) -> Floats:
    """When distinct frames were filmed, in frames of the stream.

    Where 25 frames a second were made 30 by repeats, the distinct ones were filmed evenly but are shown unevenly. A
    running mean over five undoes that, and changes nothing where they are shown evenly.

    >>> filming_times(np.array([0, 1, 2, 3, 4, 6, 7, 8, 9, 10, 12, 13]))[2:-2].round(1).tolist()
    [2.0, 3.2, 4.4, 5.6, 6.8, 8.0, 9.2, 10.4]
    """
    smooth = np.convolve(np.pad(numbers, 2, mode="reflect", reflect_type="odd"), np.ones(5) / 5, "valid")
    return np.asarray(np.clip(smooth, numbers - 0.45, numbers + 0.45))


def _runs(take: Iterable[RegisteredFrame], fps: float) -> Iterator[list[RegisteredFrame]]:
    """Cut a take into runs of frames that are short enough to hold, and near enough to share a mosaic."""
    run: list[RegisteredFrame] = []
    for frame in take:
        if run and _drift(run[0], frame) > MAX_DRIFT:
            yield run
            run = []
        run.append(frame)
        if len(run) > LONGEST * fps:
            cut = len(run) - round(SHORTEST * fps)
            yield [run.pop(0) for _ in range(cut)]
    yield run


def _drift(first: RegisteredFrame, last: RegisteredFrame) -> float:
    height, width = first.frame.luma.shape
    corners = np.array([(0, 0), (width, 0), (0, height), (width, height)])
    moved = transform(np.linalg.inv(first.to_first) @ last.to_first, corners) - corners
    return float(np.abs(moved).max() / width)


def _mosaic(run: list[RegisteredFrame]) -> tuple[Floats, Frame]:
    """Each frame's homography to the mosaic, which has the middle frame's point of view, and the background on it."""
    to_first = np.array([frame.to_first for frame in run])
    to_mosaic, (height, width) = lay_out(np.linalg.inv(to_first[len(run) // 2]) @ to_first, run[0].frame.luma.shape)
    chosen = np.linspace(0, len(run) - 1, BACKGROUND_FRAMES).astype(int)
    frames = [run[k].frame for k in chosen]
    luma = median_background([frame.luma for frame in frames], to_mosaic[chosen], (height, width))
    halved = at_half_size(to_mosaic[chosen])
    chroma = [median_background([f.chroma[c] for f in frames], halved, (height // 2, width // 2)) for c in (0, 1)]
    return to_mosaic, Frame(luma, np.where(luma[::2, ::2] == 0, np.uint8(128), chroma))
