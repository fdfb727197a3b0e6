"""Train the vision model from a folder of labelled tracks and clips.

Few clips have the ball marked. So the ball's SVM learns from those first, then tracks the ball in every clip, and
learns again from the parts of those tracks that are plainly in flight. Data association is the teacher: it finds the
ball in frames where the SVM alone would not.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from minicomm.arrays import Floats
from minicomm.files.video import open_video
from minicomm.progress import progress
from minicomm.tennis.watch.background import working_format
from minicomm.tennis.watch.ball import in_flight, positions_at, track_ball
from minicomm.tennis.watch.candidates import BallModel, train_ball_model
from minicomm.tennis.watch.classifier import Rows
from minicomm.tennis.watch.detections import Detections, join_detections
from minicomm.tennis.watch.events import EventModel
from minicomm.tennis.watch.hands import train_hand_model
from minicomm.tennis.watch.model import VisionModel, load_vision_model
from minicomm.tennis.watch.pipeline import detect
from minicomm.tennis.watch.strokes import ON_TIME, Tracks, train_stroke_model
from minicomm.tennis.watch.train.endings import Played, ending_rows, simulated_rows, train_ending_model
from minicomm.tennis.watch.train.events import SIMULATED, train_event_model
from minicomm.tennis.watch.train.labels import LabelledClip, load_labelled_clips, load_labelled_tracks

SELF_TAUGHT_ROUNDS = 2


@dataclass(frozen=True)
class Studied:
    """A clip, watched as far as can be without a model."""

    clip: LabelledClip  # with those of its shots that are in view
    detections: Detections  # with all their candidates
    marked: Floats  # the labelled ball in each frame, at the working size; NaN where there is none

    def tracks(self, ball: BallModel) -> Tracks:
        found, likeliest = self.detections, ball.shortlist(self.detections.candidates)
        return Tracks(found.players, likeliest, track_ball(found.times, likeliest), self.clip.hands)

    def taught(self, ball: BallModel) -> Floats:
        """The ball as marked, or else as this model tracks it."""
        return self.marked if self.clip.ball else in_flight(self.detections.times, self.tracks(ball).ball)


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
    if not (views := list(detect(video, model=None))):
        raise ValueError(f"{clip.path}: no tennis court found")
    found, (size, fps) = join_detections(views), working_format(video)
    marked = np.full((len(found.times), 2), np.nan)
    if clip.ball:
        marked = positions_at(found.numbers / fps, clip.ball.frames / video.fps, clip.ball.positions)
    shown = tuple(shot for shot in clip.shots if found.times[0] - ON_TIME < shot.time < found.times[-1])
    clip = replace(clip, shots=shown, ending=clip.ending if shown and shown == clip.shots else None)
    return Studied(clip, found, marked * np.divide(size, video.size))


def fit_vision_model(
    studied: Sequence[Studied], events: EventModel, simulated: Sequence[Rows], seed: int = 0
) -> VisionModel:
    rng, candidates = np.random.default_rng(seed), [one.detections.candidates for one in studied]
    ball = train_ball_model(candidates, [one.marked for one in studied], rng)
    for _ in progress(range(SELF_TAUGHT_ROUNDS), "ball"):
        ball = train_ball_model(candidates, [one.taught(ball) for one in studied], rng)
    examples, real = [(one.tracks(ball), one.clip.shots) for one in studied], []
    for one, (tracks, shots) in zip(studied, examples):
        if one.clip.ending:
            real.append(ending_rows(Played.labelled(one.detections.paths(tracks.ball), shots, one.clip.ending), rng))
    strokes, hands = train_stroke_model(examples), train_hand_model(examples, load_vision_model().hands)
    return VisionModel(ball, events, strokes, train_ending_model(simulated, real, rng), hands)
