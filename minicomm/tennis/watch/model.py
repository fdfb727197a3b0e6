"""Everything that watching has learned, in one file."""

from dataclasses import dataclass
from pathlib import Path

from minicomm.files.archive import Arrays, open_archive, save_archive
from minicomm.files.samples import sample_path
from minicomm.learning.svm.linear import LinearSVM
from minicomm.tennis.watch.candidates import BallModel
from minicomm.tennis.watch.classifier import FernClassifier
from minicomm.tennis.watch.events import EventModel
from minicomm.tennis.watch.hands import HandModel
from minicomm.tennis.watch.order import SIZE
from minicomm.tennis.watch.strokes import StrokeModel

KIND, VERSION = "vision", 3
STROKE_SVMS, HAND_SVMS = ("strokes.shot_", "strokes.forehand_", "strokes.overarm_"), ("hands.", "serving_hand.")
NEWER = "hands.", "order", "endings.", "serving_hand."  # version 2 added the first of these parts, and 3 the rest


@dataclass(frozen=True, repr=False)
class VisionModel:
    ball: BallModel
    events: EventModel
    strokes: StrokeModel
    endings: FernClassifier
    hands: HandModel

    def arrays(self) -> Arrays:
        arrays = self.ball.arrays("ball.") | self.events.classifier.arrays("events.") | {"order": self.events.order}
        for prefix, svm in zip(STROKE_SVMS + HAND_SVMS, (*self.strokes, *self.hands)):
            arrays |= svm.arrays(prefix)
        return arrays | self.endings.arrays("endings.")

    def save(self, path: str | Path) -> None:
        save_archive(path, KIND, VERSION, {}, self.arrays())


def load_vision_model(path: str | Path | None = None) -> VisionModel:
    """A model that `save` wrote, or the one that comes with minicomm. That one lends an older file the newer parts."""
    with open_archive(path or sample_path("models/vision.npz"), KIND, VERSION) as (header, arrays):
        if header["version"] < VERSION:
            shipped = load_vision_model().arrays()
            arrays = {name: array for name, array in shipped.items() if name.startswith(NEWER)} | arrays
        return VisionModel(
            BallModel.from_arrays(arrays, "ball."),
            EventModel(FernClassifier.from_arrays(arrays, "events."), arrays["order"].reshape(SIZE)),
            StrokeModel(*(LinearSVM.from_arrays(arrays, prefix) for prefix in STROKE_SVMS)),
            FernClassifier.from_arrays(arrays, "endings."),
            HandModel(*(LinearSVM.from_arrays(arrays, prefix) for prefix in HAND_SVMS)),
        )
