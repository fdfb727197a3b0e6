"""The paper's block diagram: a video goes in, and its points come out one by one.

Frames are let go stretch by stretch, and reels point by point, so memory does not grow with the video's length.
"""

import itertools
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from minicomm.files.video import Video
from minicomm.progress import progress
from minicomm.tennis.camera import Camera
from minicomm.tennis.point import End, Hand
from minicomm.tennis.watch.background.views import MIN_TAKE, court_views, working_format
from minicomm.tennis.watch.ball.tracking import track_ball
from minicomm.tennis.watch.model import VisionModel
from minicomm.tennis.watch.plays import Play, plays, rallies_in_play
from minicomm.tennis.watch.reels import Reel, with_ball_candidates, with_players
from minicomm.tennis.watch.scenes import Watched, as_shown
from minicomm.tennis.watch.shots.calls import call_point
from minicomm.tennis.watch.shots.cubes import Footage
from minicomm.tennis.watch.shots.hands import left_evidence
from minicomm.tennis.watch.shots.rallies import find_rallies


def watch(video: Video, model: VisionModel, hands: Mapping[End, Hand] | None = None) -> Iterator[Watched]:
    """The video's points, in order. Raises ValueError if it shows none. `hands` names any left-hander."""
    size, fps = working_format(video)
    damage: list[str] = []
    no_court: list[str] = []
    frames = progress(video.frames(size, fps, damage.append), video.path.name, round(video.duration * fps))

    views = court_views(frames, fps, no_court.append)  # 1, 2: the background and the court
    tracked = with_players(views)  # 3: the players
    reels = with_ball_candidates(tracked, model.ball)  # 4: what may be the ball; the pixels end here

    if (first := next(reels, None)) is None:
        too_short = f"no shots seen: it holds no moving view as long as {MIN_TAKE} s"
        raise ValueError(f"{video.path}: {'; '.join([*(no_court[-1:] or [too_short]), *damage])}")
    watched = None
    for play in plays(itertools.chain([first], reels), partial(find_points, model=model, hands=hands or {})):
        watched = as_shown(play, video, fps)
        yield replace(watched, warnings=(*watched.warnings, *damage))
        damage.clear()
    if watched is None:
        raise ValueError(f"{video.path}: {'; '.join(['no shots seen on the court', *first.warnings, *damage])}")
    for fault in damage:  # it lies after the last point
        warnings.warn(f"{video.path}: {fault}", stacklevel=2)


def find_points(
    reel: Reel, opened: float, told: float, model: VisionModel, hands: Mapping[End, Hand]
) -> Iterator[Play]:
    """The points after `told` in a view of the court that `opened` at that time."""
    ball = track_ball(reel.times, reel.candidates)  # 5: the ball's track
    events = model.events.probabilities(reel.times, reel.steadied(ball))  # 6: its hits and bounces
    footage = Footage(reel.players, reel.candidates, ball, hands)
    rallies = find_rallies(footage, events, model.strokes)  # 7: the shots and their strokes
    camera = Camera.from_homography(reel.courts, reel.size)
    for rally, until in rallies_in_play(rallies, opened, reel.times[-1]):
        if rally[0].time >= told and (point := call_point(footage, camera, rally, until)):  # 8: how the point ended
            if model.hands:
                point = replace(point, left_evidence=left_evidence(model.hands, footage, point.shots))
            play = Play.around(point, reel, ball, told, until)
            told = play.span[1]
            yield play
