"""A video goes in, and its points come out one by one.

    frames -> stretches of court view (views.py) -> players (players.py) and ball candidates (candidates.py) -> reels
    reels -> points (plays.py)

Frames are let go stretch by stretch, and reels point by point, so memory does not grow with the video's length.
"""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from minicomm.files.video import Video
from minicomm.progress import progress
from minicomm.tennis.point import End, Hand
from minicomm.tennis.scene import Scene
from minicomm.tennis.watch.background.views import MIN_TAKE, Stretch, court_views, working_format
from minicomm.tennis.watch.ball.candidates import find_candidates
from minicomm.tennis.watch.ball.tracking import positions_at, shortlist
from minicomm.tennis.watch.model import VisionModel
from minicomm.tennis.watch.players.tracking import Players, follow_players, is_doubles
from minicomm.tennis.watch.plays import Play, plays
from minicomm.tennis.watch.reels import Reel
from minicomm.tennis.watch.shots.rallies import LONGEST_GAP
from minicomm.vision.homography import transform


@dataclass(frozen=True)
class Watched:
    """One point, in the pixels and at the frame rate of the video."""

    scene: Scene
    warnings: tuple[str, ...]


def watch(video: Video, model: VisionModel, hands: Mapping[End, Hand] | None = None) -> Iterator[Watched]:
    """The video's points, in order. Raises ValueError if it shows none. `hands` names any left-hander."""
    size, fps = working_format(video)
    damage: list[str] = []
    no_court: list[str] = []
    frames = progress(video.frames(size, fps, damage.append), video.path.name, round(video.duration * fps))
    reels = _reels(court_views(frames, fps, no_court.append), model)
    if (first := next(reels, None)) is None:
        too_short = f"no shots seen: it holds no moving view as long as {MIN_TAKE} s"
        raise ValueError(f"{video.path}: {'; '.join([*(no_court[-1:] or [too_short]), *damage])}")

    last = None  # held back, since damage shows only when the file ends
    for play in plays(itertools.chain([first], reels), model, hands or {}):
        if last:
            yield last
        last = Watched(_scene(play, video, fps), _warnings(play))
    if last is None:
        raise ValueError(f"{video.path}: {'; '.join(['no shots seen on the court', *first.warnings, *damage])}")
    yield replace(last, warnings=(*last.warnings, *damage))


def with_players(stretches: Iterable[Stretch]) -> Iterator[tuple[Stretch, Players]]:
    take, players = None, None
    for stretch in stretches:
        take, players = stretch.take, follow_players(stretch, players if stretch.take == take else None)
        yield stretch, players


def _reels(stretches: Iterable[Stretch], model: VisionModel) -> Iterator[Reel]:
    for stretch, players in with_players(stretches):
        yield Reel.of(stretch, players, shortlist(find_candidates(stretch, players), len(stretch.times), model.ball))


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
    return *play.reel.warnings, *(text for text, holds in doubts.items() if holds)
