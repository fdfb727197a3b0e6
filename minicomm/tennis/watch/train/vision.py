"""Train the vision model from a folder of labelled tracks and clips.

Few clips have the ball marked. So the ball's SVM learns from those first, then tracks the ball in every clip, and
learns again from the parts of those tracks that are plainly in flight. Data association is the teacher: it finds the
ball in frames where the SVM alone would not.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from minicomm.files.video import open_video
from minicomm.progress import progress
from minicomm.tennis.watch.background import working_format
from minicomm.tennis.watch.ball import in_flight, positions_at, track_ball
from minicomm.tennis.watch.candidates import (
    BallModel,
    train_ball_model,
)
from minicomm.tennis.watch.classifier import Rows
from minicomm.tennis.watch.detections import Detections, join_detections
from minicomm.tennis.watch.events import EventModel
from minicomm.tennis.watch.hands import train_hand_model
from minicomm.tennis.watch.model import VisionModel, load_vision_model
from minicomm.tennis.watch.pipeline import detect
from minicomm.tennis.watch.strokes import Tracks, train_stroke_model
from minicomm.tennis.watch.train.endings import Played, ending_rows, simulated_rows, train_ending_model
from minicomm.tennis.watch.train.events import SIMULATED, train_event_model
from minicomm.tennis.watch.train.labels import LabelledClip, load_labelled_clips, load_labelled_tracks
from minicomm.vision.arrays import Floats

SELF_TAUGHT_ROUNDS = 2


@dataclass(frozen=True)
class Studied:
    """A clip, watched as far as can be without a model. Each list has one entry for each view."""

    clip: LabelledClip
    detections: list[Detections]  # with all their candidates
    marked: list[Floats]  # the labelled ball in each frame, at the working size; NaN where there is none

    def detections_by(self, ball: BallModel) -> list[Detections]:
        return [replace(part, candidates=ball.shortlist(part.candidates)) for part in self.detections]

    def tracks(self, ball: BallModel) -> Tracks:
        detections = join_detections(self.detections_by(ball))
        return Tracks(
            detections.players,
            detections.candidates,
            track_ball(detections.times, detections.candidates),
            self.clip.hands,
        )


def train_vision_model(folder: str | Path, seed: int = 0) -> VisionModel:
    """Learn from `folder/tracks/SOURCE/*.csv` and `folder/clips/NAME.shots.json`, as docs/clips.md lays them out."""
    tracks, clips = load_labelled_tracks(folder), load_labelled_clips(Path(folder, "clips"))
    if all(clip.ball is None for clip in clips):
        raise ValueError(f"{folder}: no clip has its ball marked, as clips/NAME.ball.csv")
    studied = [study(clip) for clip in progress(clips, "clips")]
    events = train_event_model(tracks, np.random.default_rng(seed), SIMULATED)
    return fit_vision_model(studied, events, simulated_rows(seed=seed), seed)


def study(clip: LabelledClip) -> Studied:
    video = open_video(clip.path)
    size, fps = working_format(video)
    studied = Studied(clip, [], [])
    for detections in detect(video, model=None):
        studied.detections.append(detections)
        marked = np.full((len(detections.times), 2), np.nan)
        if clip.ball is not None:
            marked = positions_at(detections.numbers / fps, clip.ball.frames / video.fps, clip.ball.positions)
        studied.marked.append(marked * np.divide(size, video.size))
    if not studied.detections:
        raise ValueError(f"{clip.path}: no tennis court found")
    return studied


def fit_vision_model(
    studied: Sequence[Studied], events: EventModel, simulated: Sequence[Rows], seed: int = 0
) -> VisionModel:
    rng = np.random.default_rng(seed)
    found = [part.candidates for one in studied for part in one.detections]
    ball = train_ball_model(found, [marked for one in studied for marked in one.marked], rng)
    for _ in progress(range(SELF_TAUGHT_ROUNDS), "ball"):
        ball = train_ball_model(found, [taught for one in studied for taught in _taught(one, ball)], rng)
    examples = [(one.tracks(ball), one.clip.shots) for one in studied]
    strokes, hands = train_stroke_model(examples), train_hand_model(examples, load_vision_model().hands)
    played = [
        Played.labelled(join_detections(one.detections).paths(tracks.ball), shots, one.clip.ending)
        for one, (tracks, shots) in zip(studied, examples)
        if shots and one.clip.ending and tracks.times[0] < shots[0].time + 0.1 and shots[-1].time < tracks.times[-1]
    ]
    endings = train_ending_model(simulated, [ending_rows(one, rng) for one in played], rng)
    return VisionModel(ball, events, strokes, endings, hands)


def _taught(studied: Studied, ball: BallModel) -> list[Floats]:
    """The ball in each view: as marked, or else as this model tracks it."""
    if studied.clip.ball is not None:
        return studied.marked
    tracks = studied.tracks(ball)
    starts = list(itertools.accumulate(len(part.times) for part in studied.detections[:-1]))
    return np.split(in_flight(tracks.players["near"].times, tracks.ball), starts)
