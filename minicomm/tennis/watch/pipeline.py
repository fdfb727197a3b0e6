"""The paper's block diagram: a video goes in, and its points come out one by one.

    Video -> CourtView (pixels) -> Detections (players, ball candidates) -> Tracks (players, ball) -> Point -> Watched

Frames are let go view by view, and detections point by point, so memory does not grow with the video's length.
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
from minicomm.tennis.watch.background import MIN_TAKE, court_views, working_format
from minicomm.tennis.watch.ball import track_ball
from minicomm.tennis.watch.detections import Detections, with_ball_candidates, with_players
from minicomm.tennis.watch.ending import call_point
from minicomm.tennis.watch.events import find_events
from minicomm.tennis.watch.hands import left_evidence
from minicomm.tennis.watch.model import VisionModel
from minicomm.tennis.watch.scenes import Watched, as_shown
from minicomm.tennis.watch.segmentation import rallies_in_play, segment, span_of
from minicomm.tennis.watch.shots import find_rallies
from minicomm.tennis.watch.strokes import Tracks


def watch(video: Video, model: VisionModel, hands: Mapping[End, Hand] | None = None) -> Iterator[Watched]:
    """The video's points, in order. Raises ValueError if it shows none. `hands` names any left-hander."""
    size, fps = working_format(video)
    damage: list[str] = []
    no_court: list[str] = []
    frames = progress(video.frames(size, fps, damage.append), video.path.name, round(video.duration * fps))

    views = court_views(frames, fps, no_court.append)  # 1, 2: the background and the court
    tracked = with_players(views)  # 3: the players
    parts = with_ball_candidates(tracked, model.ball)  # 4: what may be the ball; the pixels end here

    if (first := next(parts, None)) is None:
        too_short = f"no shots seen: it holds no moving view as long as {MIN_TAKE} s"
        raise ValueError(f"{video.path}: {'; '.join([*(no_court[-1:] or [too_short]), *damage])}")
    watched = None
    for watched in segment(itertools.chain([first], parts), partial(find_points, video, model, hands or {})):
        yield replace(watched, warnings=(*watched.warnings, *damage))
        damage.clear()
    if watched is None:
        raise ValueError(f"{video.path}: {'; '.join(['no shots seen on the court', *first.warnings, *damage])}")
    for fault in damage:  # it lies after the last point
        warnings.warn(f"{video.path}: {fault}", stacklevel=2)


def find_points(
    video: Video, model: VisionModel, hands: Mapping[End, Hand], detections: Detections, opened: float, told: float
) -> Iterator[Watched]:
    """The points after `told` in unbroken play that `opened` at that time."""
    times = detections.times
    ball = track_ball(times, detections.candidates)  # 5: the ball's track
    events = find_events(model.events, times, detections.steadied(ball))  # 6: its hits and bounces
    tracks = Tracks(detections.players, detections.candidates, ball, hands)
    rallies = find_rallies(tracks, events, model.strokes)  # 7: the shots and their strokes
    camera = Camera.from_homography(detections.courts, detections.size)
    for rally, until in rallies_in_play(rallies, opened, times[-1]):
        if rally[0].time >= told and (point := call_point(tracks, camera, rally, until)):  # 8: how the point ended
            if model.hands:
                point = replace(point, left_evidence=left_evidence(model.hands, tracks, point.shots))
            start, told = span_of(point, max(told, times[0]), until)
            yield as_shown(point, (start, told), detections, ball, video)
