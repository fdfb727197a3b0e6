"""Cutting a stream of detections into points, however many a video holds."""

from collections.abc import Callable, Iterable, Iterator

from minicomm.tennis.point import Point, Shot
from minicomm.tennis.watch.detections import Detections, join_detections
from minicomm.tennis.watch.results import Watched

HELD = 30.0  # seconds of unbroken view after which its points so far are given out, and their detections let go
SETTLED = 10.0  # seconds after a point's last shot, by when nothing more can change it
MARGIN = 4.0  # seconds that a point spans before its first shot and after its end, if the view lasts
TOSS = 1.5  # seconds before a rally's first shot that belong to it, not to the rally before
LONGEST_GAP = 4.5  # seconds between shots: a very high lob
FEWEST_UNSERVED = 3  # shots in a rally that begins in full view with no serve; fewer are balls knocked to a ball kid

FindPoints = Callable[[Detections, float, float], Iterable[Watched]]


def segment(parts: Iterable[Detections], find_points: FindPoints) -> Iterator[Watched]:
    """The points in a stream of detections, in order. Its parts are held and joined while the play runs on."""
    held: list[Detections] = []
    opened = told = 0.0  # when the held view opened, and up to when its points have been given out
    for part in parts:
        if held and not part.runs_on_from(held[-1]):
            yield from find_points(join_detections(held), opened, told)
            held = []
        if not held:
            opened = told = part.times[0]
        held.append(part)
        if part.times[-1] - held[0].times[0] > HELD:
            unsettled = part.times[-1] - SETTLED
            for watched in find_points(join_detections(held), opened, told):
                if watched.scene.point.shots[-1].time < part.times[-1] - SETTLED:
                    told = watched.scene.times[-1]
                    yield watched
                else:
                    unsettled = min(unsettled, watched.scene.times[0])
            held = [earlier for earlier in held if earlier.times[-1] > unsettled - MARGIN]
    if held:
        yield from find_points(join_detections(held), opened, told)


def rallies_in_play(rallies: list[list[Shot]], opened: float, closed: float) -> Iterator[tuple[list[Shot], float]]:
    """Each rally that is no mere knocking about, with the time until which the view is its own."""
    for rally, until in zip(rallies, [*(rally[0].time - TOSS for rally in rallies[1:]), float(closed)]):
        if rally[0].stroke == "serve" or len(rally) >= FEWEST_UNSERVED or rally[0].time <= opened + LONGEST_GAP:
            yield rally, until


def span_of(point: Point, earliest: float, latest: float) -> tuple[float, float]:
    """The seconds between which a point is shown."""
    return max(point.shots[0].time - MARGIN, earliest), min(point.decided + MARGIN, latest)
