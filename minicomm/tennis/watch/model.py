"""Everything that watching has learned, in one file."""

from dataclasses import dataclass
from pathlib import Path

from minicomm.files.archive import open_archive, save_archive
from minicomm.files.samples import sample_path
from minicomm.learning.svm.linear import LinearSVM
from minicomm.tennis.watch.candidates import BallModel
from minicomm.tennis.watch.events import EventModel
from minicomm.tennis.watch.strokes import StrokeModel

KIND, VERSION = "vision", 2


@dataclass(frozen=True, repr=False)
class VisionModel:
    ball: BallModel
    events: EventModel
    strokes: StrokeModel
    hands: LinearSVM | None = None  # version 1 has none, and takes every player for a right-hander

    def save(self, path: str | Path) -> None:
        arrays = self.ball.arrays("ball.") | self.events.arrays("events.") | self.strokes.arrays("strokes.")
        save_archive(path, KIND, VERSION, {}, arrays | (self.hands.arrays("hands.") if self.hands else {}))


def load_vision_model(path: str | Path | None = None) -> VisionModel:
    """A model that `save` wrote, or the one that comes with minicomm."""
    with open_archive(path or sample_path("models/vision.npz"), KIND, VERSION) as (_, arrays):
        return VisionModel(
            BallModel.from_arrays(arrays, "ball."),
            EventModel.from_arrays(arrays, "events."),
            StrokeModel.from_arrays(arrays, "strokes."),
            LinearSVM.from_arrays(arrays, "hands.") if "hands.weights" in arrays else None,
        )
