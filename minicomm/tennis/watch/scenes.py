"""A point as it is given out: in the video's own pixels and at its own rate, with what is doubtful about it."""

from dataclasses import dataclass, field, replace

import numpy as np

from minicomm.files.video import Video
from minicomm.tennis.scene import Scene
from minicomm.tennis.watch.ball.tracking import positions_at
from minicomm.tennis.watch.players.tracking import is_doubles
from minicomm.tennis.watch.plays import Play
from minicomm.tennis.watch.shots.rallies import LONGEST_GAP
from minicomm.vision.arrays import Floats
from minicomm.vision.homography import transform


@dataclass(frozen=True)
class Watched:
    """One point, in the pixels and at the frame rate of the video."""

    scene: Scene
    warnings: tuple[str, ...]
    clothes: Floats | None = field(default=None, repr=False)  # (2, 6), the near player's and the far one's


def as_shown(play: Play, video: Video, fps: float) -> Watched:
    """`fps` is the rate at which the video was watched."""
    worn = play.reel.clothes[(play.reel.times >= play.span[0]) & (play.reel.times <= play.span[1])]
    clothes, seen = np.full(worn.shape[1:], np.nan), np.isfinite(worn).any(axis=0)
    clothes[seen] = np.nanmedian(worn[:, seen], axis=0)
    return Watched(_scene(play, video, fps), _warnings(play), clothes)


def _scene(play: Play, video: Video, fps: float) -> Scene:
    """From the working size and rate, `fps`, back to the video's own."""
    reel = play.reel
    (sx, sy) = np.divide(video.size, reel.size)
    to_video = np.array([[sx, 0, (sx - 1) / 2], [0, sy, (sy - 1) / 2], [0, 0, 1]])

    shown = reel.numbers / fps
    start, end = np.interp(play.span, reel.times, shown)
    times = np.arange(round(start * video.fps), round(end * video.fps) + 1) / video.fps
    on_show = (np.searchsorted(shown, times + 1e-6) - 1).clip(0)
    repeat = np.diff(reel.numbers, append=reel.numbers[-1])[on_show] > 1
    filmed = np.where(repeat, reel.times[on_show], np.interp(times, shown, reel.times))  # a repeat shows the same ball

    bodies = np.stack([reel.players[end].boxes[on_show] for end in ("near", "far")], axis=1)
    corners = [transform(to_video, bodies[..., :2] + side * bodies[..., 2:]) for side in (-0.5, 0.5)]
    seen = np.stack([reel.players[end].seen[on_show] for end in ("near", "far")], axis=1)
    boxes = np.where(seen[..., None], np.dstack(corners), np.nan)
    ball = transform(to_video, positions_at(filmed, reel.times, play.ball))
    shots = tuple(replace(shot, player=tuple(transform(to_video, shot.player).tolist())) for shot in play.point.shots)
    return Scene(times, to_video @ reel.courts[on_show], boxes, ball, replace(play.point, shots=shots))


def _warnings(play: Play) -> tuple[str, ...]:
    point, times = play.point, play.reel.times
    in_play = (times >= point.shots[0].time) & (times <= point.decided)
    doubts = {
        "this looks like doubles; one player at each end is followed, and the singles lines are used": (
            is_doubles(play.reel.players)
        ),
        "the ball was lost for much of the point, so shots may be missing": np.isnan(play.ball[in_play]).mean() > 0.5,
        "the ball was lost after the last shot, so how the point ended is unknown": (
            point.ending == "unfinished" and point.decided - point.shots[-1].time > LONGEST_GAP
        ),
        "the last bounce is a close call": point.attributes.close_call,
    }
    return *play.reel.warnings, *point.warnings, *(text for text, holds in doubts.items() if holds)
