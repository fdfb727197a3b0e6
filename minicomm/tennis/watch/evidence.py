"""What speaks for each way in which a shot may end the point: its flight, the players, the replies and the time left.

Nothing is decided here. These are the features of the SVM in ending.py, in metres, seconds and pixels at 720p.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from minicomm.tennis.camera import Camera
from minicomm.tennis.geometry import BASELINE, SERVICE_LINE, SINGLES
from minicomm.tennis.physics import RADIUS
from minicomm.tennis.point import OTHER_END, End, Shot
from minicomm.tennis.watch.flight import FEWEST, LONGEST, Flight, fit_flight
from minicomm.vision.arrays import Flags, Floats

EDGE = RADIUS + 0.04  # metres past a line at which a ball still touches it; the court is fitted to the paint's middle
COURT_ERROR = 0.04  # metres by which the fitted lines may be off, added to each landing's own error
CENTRE_MARK = 0.25  # metres from it, within which the server's side is in doubt
ON_PATH, DRIFT = 6.0, 30.0  # pixels that a sighting may lie off a flight, and more for each second after the impact
BLUR = 0.015  # seconds by which it may be early or late
SPRINT = 5.0  # metres a second
HOP = np.arange(0.1, 1.8, 0.02)  # seconds after a bounce, until the next at the latest
MARGINS = np.array([-0.3, -0.15, -0.05, 0, 0.05, 0.15, 0.3])  # metres out: finer than the ferns would cut by themselves
OVERARM = "serve", "overhead"
FEATURES = 47


@dataclass(frozen=True)
class Paths:
    """The ball in the picture and the players on the court, in T frames that end where the view of a rally does."""

    times: Floats  # (T,)
    ball: Floats  # (T, 2), NaN where it was not seen
    positions: Mapping[End, Floats]  # (T, 2)
    camera: Camera  # (T, 3, 4)

    def take(self, frames: Flags) -> "Paths":
        positions = {end: metres[frames] for end, metres in self.positions.items()}
        return Paths(self.times[frames], self.ball[frames], positions, Camera(self.camera.matrix[frames]))

    def feet(self, end: End, times: ArrayLike) -> Floats:
        """Where a player stands, (..., 2), at any times."""
        return np.stack([np.interp(np.asarray(times), self.times, axis) for axis in self.positions[end].T], axis=-1)

    def flight(self, shot: Shot, stop: float = np.inf) -> Flight | None:
        """Fitted to the track before `stop`; None if the ball was hardly seen."""
        track, feet = np.where(self.times[:, None] < stop, self.ball, np.nan), self.feet(shot.end, shot.time)
        try:
            return fit_flight(self.camera, self.times, track, shot.time, feet, overhead=shot.stroke in OVERARM)
        except ValueError:
            return None

    def seen(self, start: float, stop: float) -> Floats:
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
        """The metres by which a shot lands wide and long, and the deviations by which it is out."""
        out = metres_out(flight.impact, self.feet(shot.end, shot.time - 0.3) if shot.stroke == "serve" else None)
        return out, float((out / np.hypot(flight.impact_error[:2], COURT_ERROR)).max())


def metres_out(landing: Floats, server: Floats | None) -> Floats:
    """How far a ball is wide, and how far long; negative inside. A serve must land in the box across from `server`.

    >>> metres_out(np.array([-0.5, 6.0]), server=np.array([-1.0, -12.0])).round(2).tolist()  # the wrong box
    [0.43, -0.47]
    """
    wide = abs(landing[0]) - SINGLES
    if server is not None and abs(server[0]) > CENTRE_MARK:
        wide = max(wide, landing[0] * np.sign(server[0]))
    long = abs(landing[1]) - (BASELINE if server is None else SERVICE_LINE)
    return np.array([wide - EDGE, long - EDGE])


def second_bounce(flight: Flight) -> float:
    falls = np.diff(flight.at(flight.time + HOP)[:, 2]) < 0
    return float(flight.time + min(HOP[1:-1][falls[:-1] & ~falls[1:]], default=HOP[-1]))


def weigh(paths: Paths, shots: Sequence[Shot], flights: Sequence[Flight | None]) -> tuple[Floats, Flight | None]:
    """The features of the first of these shots, which the others follow, and its flight if nobody did return it."""
    (shot, *replies), flight, until = shots, flights[0], paths.times[-1]
    answered = replies[0].time if replies else until
    through = paths.flight(shot) if replies else flight  # as if the reply had missed the ball
    opponent = paths.feet(OTHER_END[shot.end], answered)
    met = [np.hypot(*(flight.at([answered])[0, :2] - opponent)), flight.net_evidence] if flight else [-9, 0]
    if (paths.along(through) < answered).sum() >= 0.9 * (paths.along(flight) < answered).sum():
        flight = through
    sightings = paths.seen(shot.time, np.inf)
    features = [shot.end == "near", shot.stroke == "serve", until - shot.time, len(sightings)]
    features += [until - sightings.max(initial=shot.time), answered - shot.time, abs(opponent[1]), *met]
    for delay in 1.5, 3.0:  # whether the players play on
        runs = [np.diff(paths.feet(end, shot.time + delay + np.array([0, 0.5, 1])), axis=0) for end in paths.positions]
        features.append(np.linalg.norm(runs, axis=-1).sum())

    crossed = [bool(back and not back.netted and len(paths.along(back)) > FEWEST) for back in flights[1:]]
    after, back = paths.seen(answered + 0.1, answered + 0.8), flights[1] if replies else None
    features += [len(replies), sum(crossed), len(after), back.residual if back else -1, back.seen if back else -1]
    features += [np.isin(after, paths.along(each)).sum() / (len(after) + 1) for each in (through, back)]
    features += _of_flight(paths, shot, flight, answered) if flight else []
    return np.pad(np.array(features, float), (0, FEATURES - len(features)), constant_values=-9), flight


def _of_flight(paths: Paths, shot: Shot, flight: Flight, answered: float) -> list[float]:
    until, dead, followed = paths.times[-1], second_bounce(flight), paths.along(flight)
    lost, forward = followed.max(initial=shot.time), 1 if shot.end == "near" else -1
    last, (out, deviations) = flight.at([lost])[0], paths.out_by(shot, flight)
    fit = [flight.residual, flight.seen, flight.time_error, flight.net_evidence, flight.clearance]
    landing = [out.max(), deviations, *(out.max() > MARGINS), forward * last[1]]  # the last: whether it crossed the net
    clock = [until - flight.time, until - dead, until - lost, lost - flight.time, answered - dead]

    later = paths.seen(shot.time + 0.25, dead + 0.3)
    strays = later[~np.isin(later, followed)]  # a return that was not found leaves the path, and comes back
    rows = paths.ball[np.isin(paths.times, strays), 1]
    returning = forward * (rows[-1] - rows[0]) if len(rows) else 0

    moments = np.linspace(flight.time + HOP[0], dead, 20)
    ball, opponent = flight.at(moments)[:, :2], OTHER_END[shot.end]
    gaps = np.hypot(*(ball - paths.feet(opponent, moments)).T)
    from_start = np.hypot(*(ball - paths.feet(opponent, shot.time)).T) / (moments - shot.time)
    chase = (gaps - SPRINT * (moments - until).clip(0)).min()  # he may yet run, after the clip has stopped
    aside, beyond = last[:2] - paths.feet(opponent, lost)
    reach = [gaps.min(), from_start.min(), chase, forward * beyond, np.hypot(aside, beyond)]
    track = [len(followed), len(strays) / (len(later) + 1), returning]
    return [*fit, *landing, *clock, flight.time - shot.time, *reach, *track]
