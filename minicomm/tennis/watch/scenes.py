"""A point as it is given out: in the video's own pixels and at its own rate, with what is doubtful about it."""

from dataclasses import dataclass, field, replace

import numpy as np

from minicomm.files.video import Video
from minicomm.tennis.point import Point
from minicomm.tennis.scene import Scene
from minicomm.tennis.watch.background import working_format
from minicomm.tennis.watch.ball import positions_at
from minicomm.tennis.watch.detections import Detections
from minicomm.tennis.watch.players.tracking import is_doubles
from minicomm.vision.arrays import Floats
from minicomm.vision.homography import enlargement, transform


@dataclass(frozen=True)
class Watched:
    """One point, in the pixels and at the frame rate of the video."""

    scene: Scene
    warnings: tuple[str, ...]
    clothes: Floats | None = field(default=None, repr=False)  # (2, 6), the near player's and the far one's


def as_shown(point: Point, span: tuple[float, float], detections: Detections, ball: Floats, video: Video) -> Watched:
    """A point between the seconds of `span`. `ball` (T, 2) is in each frame of the detections."""
    worn = detections.clothes[(detections.times >= span[0]) & (detections.times <= span[1])]
    clothes, seen = np.full(worn.shape[1:], np.nan), np.isfinite(worn).any(axis=0)
    clothes[seen] = np.nanmedian(worn[:, seen], axis=0)
    return Watched(_scene(point, span, detections, ball, video), _warnings(point, detections, ball), clothes)


def _scene(point: Point, span: tuple[float, float], detections: Detections, ball: Floats, video: Video) -> Scene:
    """From the working size and rate back to the video's own."""
    _, fps = working_format(video)
    to_video = enlargement(*np.divide(video.size, detections.size))

    shown = detections.numbers / fps
    start, end = np.interp(span, detections.times, shown)
    times = np.arange(round(start * video.fps), round(end * video.fps) + 1) / video.fps
    on_show = (np.searchsorted(shown, times + 1e-6) - 1).clip(0)
    repeat = np.diff(detections.numbers, append=detections.numbers[-1])[on_show] > 1
    # A repeat shows the same ball.
    filmed = np.where(repeat, detections.times[on_show], np.interp(times, shown, detections.times))

    boxes = detections.boxes_in(to_video)[on_show]
    ball = transform(to_video, positions_at(filmed, detections.times, ball))
    shots = tuple(replace(shot, player=tuple(transform(to_video, shot.player).tolist())) for shot in point.shots)
    return Scene(times, to_video @ detections.courts[on_show], boxes, ball, replace(point, shots=shots))


def _warnings(point: Point, detections: Detections, ball: Floats) -> tuple[str, ...]:
    in_play = (detections.times >= point.shots[0].time) & (detections.times <= point.decided)
    doubts = {
        "this looks like doubles; one player at each end is followed, and the singles lines are used": (
            is_doubles(detections.players)
        ),
        "the ball was lost for much of the point, so shots may be missing": np.isnan(ball[in_play]).mean() > 0.5,
        "how the point ended was not seen clearly, and its last shots may be missing": point.ending == "unknown",
        "the last bounce is a close call": point.attributes.close_call,
    }
    return *detections.warnings, *point.warnings, *(text for text, holds in doubts.items() if holds)
