"""Steps 1 and 2 of watching: a stream of frames becomes court views, each with its background and court.

A court view is a few seconds of one take. Only two are in memory at a time, however long the video is.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from minicomm.files.video import Frame, Video
from minicomm.tennis.watch.background.takes import RegisteredFrame, follow_camera
from minicomm.tennis.watch.court.detection import Court, find_court
from minicomm.vision.arrays import Floats
from minicomm.vision.homography import transform
from minicomm.vision.mosaic import lay_out, median_background
from minicomm.vision.registration import at_half_size

WORKING_PIXELS = 1280 * 720  # every clip is scaled to this area, so lengths in pixels mean the same in all of them
MAX_FPS = 32  # quicker clips are thinned to a half or a third of their frames
LONGEST = 9.0  # seconds in a view, which bounds the memory: 400 MB
SHORTEST = 3.5  # seconds in the last view of a long take; in less, a player may not move off his spot
MIN_TAKE = 0.5  # seconds; a shorter take cannot show a shot and its flight
MAX_DRIFT = 0.4  # picture widths that a corner may move within a view, which bounds the mosaic
BACKGROUND_FRAMES = 11


@dataclass(frozen=True)
class CourtView:
    """T frames that show a court, at the working size, repeats left out."""

    take: int  # consecutive views of one take have the same number
    frames: list[Frame]
    numbers: NDArray[np.int64]  # (T,), each frame's place in the stream
    times: Floats  # (T,), seconds at which each was filmed
    to_mosaic: Floats  # (T, 3, 3), from each frame's pixels to the background's
    background: Frame  # the mosaic, without what moved
    court: Court  # on the background

    @property
    def courts(self) -> Floats:
        """(T, 3, 3), from metres on the court to each frame's pixels."""
        return np.linalg.inv(self.to_mosaic) @ self.court.homography


def working_format(video: Video) -> tuple[tuple[int, int], float]:
    """The size, in multiples of 16, and the rate at which a clip is watched."""
    width, height = video.size
    scale = math.sqrt(WORKING_PIXELS / (width * height)) / 16
    size = 16 * max(round(width * scale), 1), 16 * max(round(height * scale), 1)
    return size, video.fps / math.ceil(video.fps / MAX_FPS)


def court_views(
    frames: Iterable[Frame], fps: float, skipped: Callable[[str], object] = lambda why: None
) -> Iterator[CourtView]:
    """The runs of frames that show a court. `skipped` is told why each other one was not taken for a court."""
    for take, followed in itertools.groupby(follow_camera(frames), lambda frame: frame.take):
        for run in _runs(followed, fps):
            if run[-1].number - run[0].number < MIN_TAKE * fps:
                continue
            to_mosaic, background = _mosaic(run)
            try:
                court = find_court(background.rgb())
            except ValueError as why:
                skipped(str(why))
                continue
            numbers = np.array([frame.number for frame in run])
            times = filming_times(numbers) / fps
            yield CourtView(take, [frame.frame for frame in run], numbers, times, to_mosaic, background, court)
            run.clear()  # before the next run is read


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
