"""From pixels to a point: court, players, ball, events and strokes. Start reading at pipeline.py."""

from minicomm.tennis.watch.court import Court, find_court
from minicomm.tennis.watch.events import Events, find_events
from minicomm.tennis.watch.model import VisionModel, load_vision_model
from minicomm.tennis.watch.pipeline import watch
from minicomm.tennis.watch.results import Refusal, Watched
from minicomm.tennis.watch.train.vision import train_vision_model

__all__ = [
    "Court",
    "Events",
    "Refusal",
    "VisionModel",
    "Watched",
    "find_court",
    "find_events",
    "load_vision_model",
    "train_vision_model",
    "watch",
]
