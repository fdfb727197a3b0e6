"""Step 8 of watching, and the umpire's part: what each shot did, where it came down, and how the point ended.

Each of a rally's last shots may have been returned, or have ended it in one of four ways. An SVM gives these hypotheses
their probabilities from the same evidence (`weigh`), and

    P(the point ends at shot k in the way e) = P_k(e) prod_{j < k} P_j(returned).

The best is claimed only if it leads clearly. Otherwise, or if the last shot was returned unseen, the ending is unknown.
What follows shot k is a swing that missed, or a hit at a dead ball, and is left out.

>>> best_hypothesis(np.array([[0.1, 0, 0.8, 0.1, 0], [0.5, 0, 0, 0, 0.5]]))  # columns as in HYPOTHESES
(0, 'out')
>>> best_hypothesis(np.array([[0.5, 0, 0.4, 0.1, 0]]))
(0, 'unknown')
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from minicomm.arrays import Flags, Floats
from minicomm.tennis.camera import Camera
from minicomm.tennis.geometry import BASELINE, CENTRE_MARK, SERVICE_LINE, SINGLES
from minicomm.tennis.physics import RADIUS
from minicomm.tennis.point import OTHER_END, Bounce, Direction, End, Ending, Hand, Kind, Miss, Point, Shot
from minicomm.tennis.watch.classifier import FernClassifier
from minicomm.tennis.watch.flight import FEWEST, LONGEST, Flight, fit_flight

HYPOTHESES: tuple[Ending, ...] = "in", "net", "out", "unknown", "unfinished"
RETURNED = HYPOTHESES.index("unknown")  # a shot that was returned tells nothing of the ending
JUDGED = 3  # last shots that may have ended the point: players hit a dead ball, but they do not rally with one
CLEAR = 0.6  # the probability that a claim needs
AIRBORNE = 1.0  # seconds for which a ball that was last known to fly may be taken to fly on
MISFIT = 10.0  # pixels between a fitted flight and the track, beyond which nothing is measured from it
CLOSE = 2.0  # deviations from a line, within which a call is close
WILDEST_SERVE, SLOWEST_SERVE = 3.0, 1.2  # metres past the service line, and seconds to the bounce
NET_CORD = 0.12  # metres from the tape to the middle of a ball that may have touched it, the fit's error included

EDGE = RADIUS + 0.04  # metres past a line at which a ball still touches it; the court is fitted to the paint's middle
COURT_ERROR = 0.04  # metres by which the fitted lines may be off, added to each landing's own error
ON_PATH, DRIFT = 6.0, 30.0  # pixels that a sighting may lie off a flight, and more for each second after the impact
BLUR = 0.015  # seconds by which it may be early or late
SPRINT = 5.0  # metres a second
MARGINS = np.array([-0.3, -0.15, -0.05, 0, 0.05, 0.15, 0.3])  # metres out: finer than the ferns would cut by themselves
FEATURES, UNKNOWN = 47, -9  # how many `weigh` gives, and the value of those that need a flight where there is none

MIDDLE = 1.0  # metres from the court's long axis, within which a player or a ball is on neither side
MET_AT = 10.0  # metres from the net at which a ball that nobody played would have been met
UNSURE = 0.7  # metres of error across the court, beyond which a landing gives no direction
VOLLEY_DEPTH = 7.5  # metres from the net; further back, a ball that seems not to bounce was taken on the rise
LOB_HEIGHT = 5.0  # metres; a rally ball peaks at 2 or 3
DROP_DEPTH, DROP_SPEED = 4.0, 14.0  # metres from the net, and metres a second along the ground
CHASE = 1.5  # seconds after a last shot for which the players still run for it


@dataclass(frozen=True)
class Paths:
    """The ball in the picture and the players on the court, in T frames that end where the view of a rally does."""

    times: Floats  # (T,)
    ball: Floats  # (T, 2) pixels at 720p, NaN where it was not seen
    positions: Mapping[End, Floats]  # (T, 2) metres
    camera: Camera  # (T, 3, 4)

    def take(self, frames: Flags) -> "Paths":
        positions = {end: metres[frames] for end, metres in self.positions.items()}
        return Paths(self.times[frames], self.ball[frames], positions, Camera(self.camera.matrix[frames]))

    def feet(self, end: End, times: ArrayLike) -> Floats:
        """Where a player stands, (..., 2), at any times."""
        return np.stack([np.interp(np.asarray(times), self.times, axis) for axis in self.positions[end].T], axis=-1)

    def flight(self, shot: Shot, reply: Shot | None = None) -> Flight | None:
        """Fitted to the track before the reply; None if the ball was hardly seen."""
        track = np.where(self.times[:, None] < reply.time, self.ball, np.nan) if reply else self.ball
        feet, overhead = self.feet(shot.end, shot.time), shot.stroke in ("serve", "overhead")
        try:
            return fit_flight(self.camera, self.times, track, shot.time, feet, overhead=overhead)
        except ValueError:
            return None

    def flights(self, shots: Sequence[Shot]) -> list[Flight | None]:
        return [self.flight(shot, reply) for shot, reply in zip(shots, [*shots[1:], None])]

    def seen(self, start: float, stop: float = np.inf) -> Floats:
        """The times of the sightings between two moments."""
        return self.times[(start < self.times) & (self.times < stop) & ~np.isnan(self.ball[:, 0])]

    def along(self, flight: Flight | None) -> Floats:
        """The times of the sightings that lie on a flight."""
        if flight is None:
            return np.zeros(0)
        near = self.take((flight.hit_time < self.times) & (self.times < flight.hit_time + LONGEST))
        early, late = (near.camera.project(flight.at(near.times + offset)) for offset in (-BLUR, BLUR))
        misses = np.hypot(*((early + late) / 2 - near.ball).T) - np.hypot(*(late - early).T) / 2
        return np.extract(misses < ON_PATH + DRIFT * (near.times - flight.time).clip(0), near.times)

    def out_by(self, shot: Shot, flight: Flight) -> tuple[Floats, float]:
        """The metres by which a shot lands wide and long (negative inside), and the deviations by which it is out."""
        (x, y, _), (server, _) = flight.impact, self.feet(shot.end, shot.time - 0.3)
        out = np.abs([x, y]) - (SINGLES, SERVICE_LINE if shot.stroke == "serve" else BASELINE) - EDGE
        if shot.stroke == "serve" and abs(server) > CENTRE_MARK:  # it must land in the box across from him
            out[0] = max(out[0], x * np.sign(server) - EDGE)
        return out, float((out / np.hypot(flight.impact_error[:2], COURT_ERROR)).max())


def call_point(model: FernClassifier, paths: Paths, rally: Sequence[Shot], hands: Mapping[End, Hand]) -> Point | None:
    """The point in a rally, or None if no shot of it has a ball's flight. Its strokes assume `hands`, or the right."""
    shots, flights = list(rally), paths.flights(rally)
    if shots[0].stroke == "serve" and _is_no_serve(_if_it_fits(flights[0])):
        shots, flights = shots[1:], flights[1:]  # a ball on its way from the near player passes over his head too
    if not any(map(_if_it_fits, flights)):
        return None
    judged = range(len(shots))[-JUDGED:]
    features, unreturned = zip(*(weigh(paths, shots[k:], flights[k:]) for k in judged))
    k, ending = best_hypothesis(model.probabilities(np.array(features)))
    shots, last, until = shots[: judged[k] + 1], unreturned[k], float(paths.times[-1])
    flights = [*map(_if_it_fits, [*flights[: judged[k]], last])]

    flying = max([*paths.seen(shots[-1].time), shots[-1].time, last.time if last else 0])
    if ending == "unfinished" and until - flying <= AIRBORNE:
        decided = until
    elif ending in ("in", "out", "net") and last:
        decided = last.second_bounce if ending == "in" else last.time
    else:
        ending, decided = "unknown", shots[-1].time + AIRBORNE

    landings = [flight if flight and flight.landed else None for flight in flights[: -1 if ending == "net" else None]]
    calls: list[Ending] = ["in" if shot is not shots[-1] else ending for shot in shots]
    serve = landings[0] if landings and shots[0].stroke == "serve" else None
    misses: tuple[Miss, Miss] = "wide", "long"
    return Point(
        shots=tuple(_detailed(paths, *each) for each in zip(shots, flights, [*shots[1:], None], [None, *flights])),
        bounces=tuple(_bounce(paths, shot, fit, call) for shot, fit, call in zip(shots, landings, calls) if fit),
        ending=ending,
        decided=min(decided, until),
        serve_location=min(abs(float(serve.impact[0])) / SINGLES, 1.0) if serve else None,
        miss=misses[paths.out_by(shots[-1], last)[0].argmax()] if ending == "out" else None,
        hands=hands,
        net_cord=bool(serve and serve.clearance < NET_CORD),
    ).with_hands({"near": "right", "far": "right", **hands})


def best_hypothesis(probabilities: Floats) -> tuple[int, Ending]:
    """The shot that ended the point, and how, from each shot's probabilities (shots, HYPOTHESES)."""
    joint = probabilities * np.cumprod([1, *probabilities[:-1, RETURNED]])[:, None]
    joint[:-1, RETURNED] = 0
    joint[:, -1] = joint[:, -1].sum() * (joint[:, -1] == joint[:, -1].max())  # in play is in play, whoever hit it last
    k, way = np.unravel_index(joint.argmax(), joint.shape)
    return int(k), HYPOTHESES[way] if joint.max() >= CLEAR else "unknown"


def weigh(paths: Paths, shots: Sequence[Shot], flights: Sequence[Flight | None]) -> tuple[Floats, Flight | None]:
    """The features of the first of these shots, which the others follow, and its flight if nobody did return it."""
    (shot, *replies), flight, until = shots, flights[0], paths.times[-1]
    answered, back = (replies[0].time, flights[1]) if replies else (until, None)
    opponent, sightings = paths.feet(OTHER_END[shot.end], answered), paths.seen(shot.time)
    features = [shot.end == "near", shot.stroke == "serve", until - shot.time, len(sightings)]
    features += [until - sightings.max(initial=shot.time), answered - shot.time, abs(opponent[1])]
    features += [np.hypot(*(flight.at([answered])[0, :2] - opponent)), flight.net_evidence] if flight else [UNKNOWN, 0]
    for delay in 1.5, 3.0:  # whether the players play on
        runs = [np.diff(paths.feet(end, shot.time + delay + np.array([0, 0.5, 1])), axis=0) for end in paths.positions]
        features.append(np.linalg.norm(runs, axis=-1).sum())

    crossing = [later for later in flights[1:] if later and not later.netted and len(paths.along(later)) > FEWEST]
    after = paths.seen(answered + 0.1, answered + 0.8)
    features += [len(replies), len(crossing), len(after), back.residual if back else -1, back.seen if back else -1]
    through = paths.flight(shot) if replies else flight  # as if the reply had missed the ball
    features += [np.isin(after, paths.along(each)).sum() / (len(after) + 1) for each in (through, back)]
    if (paths.along(through) < answered).sum() >= 0.9 * (paths.along(flight) < answered).sum():
        flight = through
    features += _of_flight(paths, shot, flight, answered) if flight else [UNKNOWN] * (FEATURES - len(features))
    return np.array(features, float), flight


def _of_flight(paths: Paths, shot: Shot, flight: Flight, answered: float) -> list[float]:
    until, dead, followed = paths.times[-1], flight.second_bounce, paths.along(flight)
    lost, forward = followed.max(initial=shot.time), 1 if shot.end == "near" else -1
    last, (out, deviations) = flight.at([lost])[0], paths.out_by(shot, flight)
    fit = [flight.residual, flight.seen, flight.time_error, flight.net_evidence, flight.clearance]
    landing = [out.max(), deviations, *(out.max() > MARGINS), forward * last[1]]  # the last: whether it crossed the net
    clock = [until - flight.time, until - dead, until - lost, lost - flight.time, answered - dead]

    later = paths.seen(shot.time + 0.25, dead + 0.3)
    strays = later[~np.isin(later, followed)]  # a return that was not found leaves the path, and comes back
    rows = paths.ball[np.isin(paths.times, strays), 1]
    track = [len(followed), len(strays) / (len(later) + 1), forward * (rows[-1] - rows[0]) if len(rows) else 0]

    moments = np.linspace(flight.time + 0.1, dead, 20)
    ball, opponent = flight.at(moments)[:, :2], OTHER_END[shot.end]
    gaps = np.hypot(*(ball - paths.feet(opponent, moments)).T)
    speeds_needed = np.hypot(*(ball - paths.feet(opponent, shot.time)).T) / (moments - shot.time)
    chase = gaps - SPRINT * (moments - until).clip(0)  # he may yet run, after the clip has stopped
    aside, beyond = last[:2] - paths.feet(opponent, lost)
    reach = [gaps.min(), speeds_needed.min(), chase.min(), forward * beyond, np.hypot(aside, beyond)]
    return [*fit, *landing, *clock, flight.time - shot.time, *reach, *track]


def _if_it_fits(flight: Flight | None) -> Flight | None:
    return flight if flight and flight.residual < MISFIT else None


def _is_no_serve(flight: Flight | None) -> bool:
    if flight is None or not flight.seen:
        return False
    return bool(abs(flight.impact[1]) > SERVICE_LINE + WILDEST_SERVE or flight.time - flight.hit_time > SLOWEST_SERVE)


def _bounce(paths: Paths, shot: Shot, flight: Flight, call: Ending) -> Bounce:
    (x, y, _), (out, deviations) = flight.impact.tolist(), paths.out_by(shot, flight)
    close = abs(out.max() + EDGE) < EDGE or abs(deviations) < CLOSE
    return Bounce(flight.time, (x, y), inside=call == "in" or (call != "out" and deviations <= 0), close=bool(close))


def _detailed(paths: Paths, shot: Shot, flight: Flight | None, reply: Shot | None, arrival: Flight | None) -> Shot:
    """The shot with what a commentator adds to it. `arrival` is the flight of the shot before."""
    span = [shot.time, reply.time if reply else shot.time + CHASE]
    (feet, moved), (waiting, met) = paths.feet(shot.end, span), paths.feet(OTHER_END[shot.end], span)
    return replace(
        shot,
        position=tuple(feet.tolist()),
        direction=None if shot.stroke == "serve" else _direction(feet, flight, met[0] if reply else None),
        kind=_kind(shot, feet, flight, arrival),
        speed=flight.kmh if flight else None,
        depth=abs(float(flight.impact[1])) if flight and flight.landed else None,
        run=float(np.linalg.norm(met - waiting)),
        approach=bool(abs(moved[1]) < min(VOLLEY_DEPTH, abs(feet[1]) - 1)),
    )


def _direction(feet: Floats, flight: Flight | None, met: float | None) -> Direction | None:
    """From the hitter's side of the court to the side on which the ball was `met`, or would have been."""
    x, y = feet
    if met is None:
        if flight is None or flight.impact_error[0] >= UNSURE:
            return None
        met = x + (flight.impact[0] - x) * max((abs(y) + MET_AT) / max(abs(flight.impact[1] - y), 1), 1)
    return "middle" if min(abs(x), abs(met)) < MIDDLE else "cross-court" if x * met < 0 else "down-the-line"


def _kind(shot: Shot, feet: Floats, flight: Flight | None, arrival: Flight | None) -> Kind | None:
    if shot.stroke in ("serve", "overhead"):
        return "serve" if shot.stroke == "serve" else "smash"
    if abs(feet[1]) < VOLLEY_DEPTH and not (arrival and arrival.seen and arrival.time < shot.time):
        return "volley" if arrival else None
    if flight is None:
        return None
    if not flight.netted and flight.at(np.linspace(flight.hit_time, flight.time, 9))[:, 2].max() > LOB_HEIGHT:
        return "lob"
    speed = np.hypot(*(flight.impact[:2] - feet)) / (flight.time - flight.hit_time)
    return "drop" if flight.landed and abs(flight.impact[1]) < DROP_DEPTH and speed < DROP_SPEED else "groundstroke"
