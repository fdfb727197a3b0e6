"""The paper's block diagram: a video goes in, and its points come out one by one.

    Video -> View (pixels) -> Detections (players, ball candidates) -> Tracks (players, ball) -> Point -> Watched

Frames are let go view by view, and detections point by point, so memory does not grow with the video's length.
"""

import itertools
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from minicomm.files.video import Video
from minicomm.methods import DEFAULT, Methods
from minicomm.progress import progress
from minicomm.tennis.point import End, Hand
from minicomm.tennis.watch.background import LONGEST, MIN_TAKE, find_views, working_format
from minicomm.tennis.watch.ball import track_ball
from minicomm.tennis.watch.candidates import find_candidates
from minicomm.tennis.watch.court import NoCourt, find_court
from minicomm.tennis.watch.detections import Detections
from minicomm.tennis.watch.ending import call_point
from minicomm.tennis.watch.hands import left_evidence
from minicomm.tennis.watch.model import VisionModel
from minicomm.tennis.watch.players import follow_players
from minicomm.tennis.watch.results import MIN_FPS, Log, Watched, as_shown, frame_rate
from minicomm.tennis.watch.segmentation import rallies_in_play, segment, span_of
from minicomm.tennis.watch.shots import find_rallies
from minicomm.tennis.watch.strokes import Tracks


def watch(
    video: Video, model: VisionModel, hands: Mapping[End, Hand] | None = None, methods: Methods = DEFAULT
) -> Iterator[Watched]:
    """The video's points, in order. Raises Refusal, a ValueError, if it shows none. `hands` names any left-hander."""
    log, watched = Log(video), None
    for watched in segment(detect(video, model, methods, log), partial(find_points, video, model, hands or {})):
        yield replace(watched, warnings=(*watched.warnings, *log.damage))
        log.clear()
    if watched is None:
        raise log.refusal()
    for fault in log.damage:  # it lies after the last point
        warnings.warn(f"{video.path}: {fault}", stacklevel=2)


def detect(
    video: Video, model: VisionModel | None, methods: Methods = DEFAULT, log: Log | None = None
) -> Iterator[Detections]:
    """The players and the likeliest candidates, in each view that is long and quick enough to show a ball's flight.

    Training has no model yet, and gets all the candidates.
    """
    log = log or Log(video)
    size, fps = working_format(video)
    frames = progress(video.frames(size, fps, log.damage.append), video.path.name, round(video.duration * fps))
    if fps < MIN_FPS:  # it will be refused, so one view is enough to show what can be found
        frames = itertools.islice(frames, round(LONGEST * MIN_FPS))
    found: Detections | None = None
    for view in find_views(frames, fps, methods):  # 1: the mosaic and its background
        try:
            court = find_court(view.background.rgb(), methods)  # 2: the court
        except NoCourt as why:
            log.add_lines(view, why)
        else:
            before = found.players if found and found.take == view.take else None
            players = follow_players(view, court.homography, before, methods)  # 3: the players
            candidates = find_candidates(view, court.homography, players)  # 4: what may be the ball
            candidates = model.ball.shortlist(candidates) if model else candidates
            courts = view.to_frames(court.homography)
            found = Detections(view.take, view.numbers, view.times, courts, players, candidates, size, court.warnings)
            log.add_court(found)
            if view.times[-1] - view.times[0] >= MIN_TAKE and frame_rate(view.numbers / fps) >= MIN_FPS:
                yield found
        del view  # or its frames would stay in memory beside the next one's


def find_points(
    video: Video, model: VisionModel, hands: Mapping[End, Hand], detections: Detections, opened: float, told: float
) -> Iterator[Watched]:
    """The points after `told` in unbroken play that `opened` at that time."""
    times = detections.times
    ball = track_ball(times, detections.candidates)  # 5: the ball's track
    tracks = Tracks(detections.players, detections.candidates, ball, hands)
    rallies = find_rallies(tracks, detections.steadied(ball), model.events, model.strokes)  # 6, 7: shots and strokes
    paths = detections.paths(ball)
    for rally, until in rallies_in_play(rallies, opened, times[-1]):
        if rally[0].time < told:
            continue
        if point := call_point(model.endings, paths.take(times <= until), rally, hands):  # 8: the calls
            point = replace(point, left_evidence=left_evidence(model.hands, tracks, point.shots))  # 9: the hands
            start, told = span_of(point, max(told, times[0]), until)
            yield as_shown(point, (start, told), detections, ball, video)
