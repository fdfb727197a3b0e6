"""Cutting a stream of reels into points, however many a video holds."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from minicomm.tennis.point import Point, Shot
from minicomm.tennis.watch.reels import Reel, join_reels
from minicomm.tennis.watch.shots.rallies import LONGEST_GAP
from minicomm.vision.arrays import Floats

HELD = 30.0  # seconds of unbroken view after which its points so far are given out, and their reels let go
SETTLED = 10.0  # seconds after a point's last shot, by when nothing more can change it
MARGIN = 4.0  # seconds that a point spans before its first shot and after its end, if the view lasts
TOSS = 1.5  # seconds before a rally's first shot that belong to it, not to the rally before
FEWEST_UNSERVED = 3  # shots in a rally that begins in full view with no serve; fewer are balls knocked to a ball kid


@dataclass(frozen=True)
class Play:
    """A point, and the reel that it was seen in."""

    point: Point
    span: tuple[float, float]  # seconds
    reel: Reel
    ball: Floats  # (T, 2), in each frame of the reel

    @classmethod
    def around(cls, point: Point, reel: Reel, ball: Floats, earliest: float, latest: float) -> "Play":
        start = max(point.shots[0].time - MARGIN, earliest, reel.times[0])
        return cls(point, (start, min(point.decided + MARGIN, latest)), reel, ball)


def plays(reels: Iterable[Reel], find_points: Callable[[Reel, float, float], Iterable[Play]]) -> Iterator[Play]:
    """The points in a stream of reels, in order. Reels are held and joined for as long as the play runs on."""
    held: list[Reel] = []
    opened = told = 0.0  # when the held view opened, and up to when its points have been given out
    for reel in reels:
        if held and not reel.runs_on_from(held[-1]):
            yield from find_points(join_reels(held), opened, told)
            held = []
        if not held:
            opened = told = reel.times[0]
        held.append(reel)
        if reel.times[-1] - held[0].times[0] > HELD:
            unsettled = reel.times[-1] - SETTLED
            for play in find_points(join_reels(held), opened, told):
                if play.point.shots[-1].time < reel.times[-1] - SETTLED:
                    told = play.span[1]
                    yield play
                else:
                    unsettled = min(unsettled, play.span[0])
            held = [part for part in held if part.times[-1] > unsettled - MARGIN]
    if held:
        yield from find_points(join_reels(held), opened, told)


def rallies_in_play(rallies: list[list[Shot]], opened: float, closed: float) -> Iterator[tuple[list[Shot], float]]:
    """Each rally that is no mere knocking about, with the time until which the view is its own."""
    for rally, until in zip(rallies, [*(rally[0].time - TOSS for rally in rallies[1:]), float(closed)]):
        if rally[0].stroke == "serve" or len(rally) >= FEWEST_UNSERVED or rally[0].time <= opened + LONGEST_GAP:
            yield rally, until
