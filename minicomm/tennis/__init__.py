"""A tennis clip goes in, its commentary comes out (Yan, Mikolajczyk and Kittler, 2016)."""

from minicomm.tennis.commentary import Commentary, Failure, Options, commentate, commentate_many
from minicomm.tennis.point import Attributes, Bounce, Point, Shot
from minicomm.tennis.watch.results import Scene

__all__ = [
    "Attributes",
    "Bounce",
    "Commentary",
    "Failure",
    "Options",
    "Point",
    "Scene",
    "Shot",
    "commentate",
    "commentate_many",
]
