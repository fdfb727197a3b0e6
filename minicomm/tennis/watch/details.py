"""What a commentator adds to a shot: its direction, kind, speed and depth, and where the players run."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from minicomm.tennis.point import OTHER_END, Direction, Kind, Shot
from minicomm.tennis.watch.evidence import Paths
from minicomm.tennis.watch.flight import Flight

MIDDLE = 1.0  # metres from the court's long axis, within which a player or a ball is on neither side
MET_AT = 10.0  # metres from the net at which a ball that nobody played would have been met
UNSURE = 0.7  # metres of error across the court, beyond which a landing gives no direction
VOLLEY_DEPTH = 7.5  # metres from the net; further back, a ball that seems not to bounce was taken on the rise
LOB_HEIGHT = 5.0  # metres; a rally ball peaks at 2 or 3
DROP_DEPTH, DROP_SPEED = 4.0, 14.0  # metres from the net, and metres a second along the ground
SPEED_ERROR = 0.1  # of the speed: a deviation beyond which none is given
USUAL_RESIDUAL, HIT_ERROR = 1.8, 0.02  # pixels that the fit expects, and seconds by which a hit is mistimed
CHASE = 1.5  # seconds after a last shot for which the players still run for it


def with_details(paths: Paths, shots: Sequence[Shot], flights: Sequence[Flight | None]) -> list[Shot]:
    """The shots, which have positions, with what their flights and the players' tracks show."""
    detailed = []
    for shot, flight, reply, arrival in zip(shots, flights, [*shots[1:], None], [None, *flights]):
        span = [shot.time, reply.time if reply else shot.time + CHASE]
        (_, before), (_, after) = abs(paths.feet(shot.end, span))
        measured = replace(
            shot,
            direction=_direction(shot, flight, reply),
            kind=_kind(shot, flight, arrival),
            speed=speed_of(flight) if flight else None,
            depth=abs(float(flight.impact[1])) if flight and flight.seen and not flight.netted else None,
            run=float(np.linalg.norm(np.diff(paths.feet(OTHER_END[shot.end], span), axis=0))),
            approach=bool(after < VOLLEY_DEPTH and after < before - 1),
        )
        detailed.append(measured)
    return detailed


def speed_of(flight: Flight) -> float | None:
    """In km/h. The fit's own deviation is widened by a poor fit, and by the error in the time of the hit."""
    of_fit = flight.speed_error / flight.speed * max(flight.residual / USUAL_RESIDUAL, 1)
    return 3.6 * flight.speed if np.hypot(of_fit, HIT_ERROR / (flight.time - flight.hit_time)) < SPEED_ERROR else None


def _direction(shot: Shot, flight: Flight | None, reply: Shot | None) -> Direction | None:
    """From the hitter's side of the court to the side on which the ball was met, or would have been."""
    if shot.stroke == "serve" or shot.position is None:
        return None
    x, y = shot.position
    if reply and reply.position:
        met = reply.position[0]
    elif flight and flight.impact_error[0] < UNSURE:
        met = x + (flight.impact[0] - x) * max((abs(y) + MET_AT) / max(abs(flight.impact[1] - y), 1), 1)
    else:
        return None
    return "middle" if min(abs(x), abs(met)) < MIDDLE else "cross-court" if x * met < 0 else "down-the-line"


def _kind(shot: Shot, flight: Flight | None, arrival: Flight | None) -> Kind | None:
    if shot.stroke in ("serve", "overhead"):
        return "serve" if shot.stroke == "serve" else "smash"
    if shot.position is None:
        return None
    if abs(shot.position[1]) < VOLLEY_DEPTH and not (arrival and arrival.seen and arrival.time < shot.time):
        return "volley" if arrival else None
    if flight is None:
        return None
    if not flight.netted and flight.at(np.linspace(flight.hit_time, flight.time, 9))[:, 2].max() > LOB_HEIGHT:
        return "lob"
    speed = np.hypot(*(flight.impact[:2] - shot.position)) / (flight.time - flight.hit_time)
    short = flight.seen and not flight.netted and abs(flight.impact[1]) < DROP_DEPTH
    return "drop" if short and speed < DROP_SPEED else "groundstroke"
