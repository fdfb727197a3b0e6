"""Step 8 of watching, and the umpire's part: where each shot came down, and how the point ended.

Each shot's flight is fitted in three dimensions (flight.py). The point ends at the first shot that is netted, lands
out or bounces twice. Players often hit a dead ball once more, but they do not rally with one: so the more shots follow,
the clearer a fault must be.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from minicomm.tennis.camera import Camera
from minicomm.tennis.geometry import BASELINE, SERVICE_LINE, SINGLES
from minicomm.tennis.physics import RADIUS
from minicomm.tennis.point import OTHER_END, Bounce, End, Ending, Miss, Point, Shot
from minicomm.tennis.watch.details import with_details
from minicomm.tennis.watch.flight import Flight, fit_flight
from minicomm.tennis.watch.strokes import Tracks
from minicomm.vision.arrays import Floats

MISFIT = 5.0  # pixels between a fitted flight and the track, beyond which it does not fit
COMES_BACK = 1.0  # seconds within which a ball that was hit is seen in flight
RUNS_ON = 0.17  # seconds; twice this after a shot, the ball has left its old path, even at the far end
NET_EVIDENCE = 15.0  # log likelihood; a ball that is seen to drop from the net gives 50 or more
EDGE = RADIUS + 0.04  # metres past a line at which a ball still touches it; the court is fitted to the paint's middle
COURT_ERROR = 0.04  # metres by which the fitted lines may be off, added to each landing's own error
CLOSE = 2.0  # deviations from a line, within which a call is close
# How far out a ball must be, in deviations, by the number of shots that follow it. After three, it was good.
CLEARLY_OUT = (0.0, 1.5, 8.0)
FORECAST_OUT = 3.0, 1.0  # deviations and metres more, for a ball that the clip leaves in the air
WILDEST_SERVE, SLOWEST_SERVE = 3.0, 1.2  # metres past the service line, and seconds to the bounce
ARM, SPRINT = 1.8, 5.0  # metres that a player reaches with his racket, and metres a second that he runs
HIGHEST_REACH = 3.2  # metres
NET_CORD = 0.12  # metres from the tape to the middle of a ball that may have touched it, the fit's error included
PASSING = 0.3  # seconds that must be seen after a bounce before it is called a winner
LATE = 0.35  # seconds after the forecast second bounce, beyond which a shot was played at a dead ball
LONGEST_HOP = 1.8  # seconds from the first bounce to the second, at most


def call_point(tracks: Tracks, camera: Camera, rally: Sequence[Shot], until: float) -> Point | None:
    """The point in a rally, or None if no shot of it has a ball's flight. The view is the rally's own `until` then."""
    shots = list(rally)
    while len(shots) > 1 and _missed(tracks, camera, shots[-2], shots[-1], until):
        shots.pop()
    flights = _flights(tracks, camera, shots, until)
    if shots[0].stroke == "serve" and flights[0] and not _flies_as_a_serve(flights[0]):
        shots, flights = shots[1:], flights[1:]  # a ball on its way from the near player passes over his head too
    if not any(flights):
        return None
    ending: Ending = "unfinished"
    bounces, decided = [], until
    for k, (shot, flight) in enumerate(zip(shots, flights)):
        replies = shots[k + 1 :]
        if flight is None:
            continue
        ending, decided = _outcome(tracks, shot, flight, replies, until)
        if flight.seen and not flight.netted:
            x, y, _ = flight.impact.tolist()
            on_the_line = abs(metres_out(flight.impact, _server(tracks, shot)).max() + EDGE) < EDGE
            close = bool(on_the_line or abs(_deviations_out(tracks, shot, flight)) < CLOSE)
            bounces.append(Bounce(flight.time, (x, y), ending != "out", close))
        if ending != "unfinished":
            shots = shots[: k + 1]
            break
    last, doubts = flights[len(shots) - 1], []
    if ending == "in" and last and _comes_back(tracks, camera, shots[-1], last, decided, until):
        ending, decided = "unfinished", until
        doubts.append("the ball comes back over the net, though no shot was seen, so how the point ended is unknown")
    location = None
    if shots[0].stroke == "serve" and flights[0] and flights[0].seen and not flights[0].netted:
        location = min(abs(float(flights[0].impact[0])) / SINGLES, 1.0)
    miss = _miss(tracks, shots[-1], last) if last and ending == "out" else None
    touched_net = bool(flights[0] and location is not None and flights[0].clearance < NET_CORD)
    played = tuple(with_details(tracks, shots, flights))
    point = Point(
        played, tuple(bounces), ending, min(decided, until), location, miss, tracks.hands, net_cord=touched_net
    )
    return replace(point, warnings=tuple(doubts)).with_hands({"near": "right", "far": "right", **tracks.hands})


def _comes_back(tracks: Tracks, camera: Camera, shot: Shot, flight: Flight, dead: float, until: float) -> bool:
    """Whether the track after a supposed winner is the flight of a reply, hit before the ball was `dead`."""
    end = OTHER_END[shot.end]
    for time in np.arange(flight.time + RUNS_ON, min(dead, until - 3 * RUNS_ON), RUNS_ON).tolist():
        back = _flight(tracks, camera, replace(shot, time=time, end=end, stroke="forehand"), until)
        if back and back.residual < MISFIT / 2 and back.seen > 2 and back.impact[1] * flight.impact[1] < 0:
            return not back.netted
    return False


def _miss(tracks: Tracks, shot: Shot, flight: Flight) -> Miss:
    wide, long = metres_out(flight.impact, _server(tracks, shot))
    return "wide" if wide > long else "long"


def _flies_as_a_serve(flight: Flight) -> bool:
    wild = abs(flight.impact[1]) > SERVICE_LINE + WILDEST_SERVE or flight.time - flight.hit_time > SLOWEST_SERVE
    return not (wild and flight.seen)


def _missed(tracks: Tracks, camera: Camera, before: Shot, shot: Shot, until: float) -> bool:
    """Whether a last shot was a missed swing: no ball comes back, or the flight before runs on through it."""
    back = _flight(tracks, camera, shot, until)
    if (back is None or back.residual > 5 * MISFIT) and until - shot.time > COMES_BACK:
        return True
    if back and back.residual > 20 * MISFIT:  # however little is seen of it, the ball is not going back
        return True
    if back and back.seen and back.impact[1] / _feet(tracks, shot.end, shot.time)[1] > 1:  # it lands behind him
        return True
    if not (flight := _flight(tracks, camera, before, until)) or flight.time > shot.time + RUNS_ON:
        return False
    times = tracks.players[shot.end].times
    wait = 3 * RUNS_ON if flight.netted else 0  # at first, a volley is much like a ball that drops from the net
    after = (np.abs(times - shot.time - wait - 2 * RUNS_ON) < RUNS_ON / 2) & ~np.isnan(tracks.ball[:, 0])
    misses = Camera(camera.matrix[after]).project(flight.at(times[after])) - tracks.ball[after]
    return len(misses) > 1 and bool(np.median(np.hypot(*misses.T)) < MISFIT)


def _flights(tracks: Tracks, camera: Camera, shots: list[Shot], until: float) -> list[Flight | None]:
    """Each shot's flight; None where the ball was lost, or does not fly as a shot does."""
    flights = [_flight(tracks, camera, *span) for span in zip(shots, [*(shot.time for shot in shots[1:]), until])]
    residuals = [flight.residual for flight in flights if flight]
    limit = MISFIT + (2 * float(np.median(residuals)) if len(residuals) > 2 else MISFIT)  # some video is rough all over
    return [flight if flight and flight.residual < limit else None for flight in flights]


def _flight(tracks: Tracks, camera: Camera, shot: Shot, stop: float) -> Flight | None:
    times, overhead = tracks.players[shot.end].times, shot.stroke in ("serve", "overhead")
    track = np.where(times[:, None] < stop, tracks.ball, np.nan)
    try:
        return fit_flight(camera, times, track, shot.time, _feet(tracks, shot.end, shot.time), overhead=overhead)
    except ValueError:  # the ball was hardly seen
        return None


def _outcome(tracks: Tracks, shot: Shot, flight: Flight, replies: Sequence[Shot], until: float) -> tuple[Ending, float]:
    """Whether this shot ends the point, and when."""
    if len(replies) >= len(CLEARLY_OUT):
        return "unfinished", until
    if flight.netted:
        sure = flight.net_evidence > NET_EVIDENCE * (1 + 2 * len(replies)) and flight.seen > 3
        return ("net", flight.time) if sure else ("unfinished", until)
    out = _deviations_out(tracks, shot, flight)
    if not flight.seen:
        far_out = out > FORECAST_OUT[0] and metres_out(flight.impact, None).max() > FORECAST_OUT[1]
        return ("out", flight.time) if far_out and not replies else ("unfinished", until)
    if out > CLEARLY_OUT[len(replies)]:
        return "out", flight.time

    hop = flight.time + np.arange(0.1, LONGEST_HOP, 0.02)
    ball = flight.at(hop)
    rising_again = np.flatnonzero(np.diff(np.sign(np.diff(ball[:, 2]))) > 0)
    alive = rising_again[0] + 1 if len(rising_again) else len(hop) - 1
    if replies:
        won = len(replies) == 1 and replies[0].time > hop[alive] + LATE
    else:  # could the opponent still get to it from where the clip leaves him?
        opponent = _feet(tracks, OTHER_END[shot.end], until)
        within_reach = np.hypot(*(ball[:, :2] - opponent).T) < ARM + SPRINT * (hop - until)
        won = (
            until > flight.time + PASSING
            and not (within_reach & (hop > until - 0.1) & (ball[:, 2] < HIGHEST_REACH))[:alive].any()
        )
    return ("in", float(hop[alive])) if won else ("unfinished", until)


def metres_out(landing: Floats, server: Floats | None) -> Floats:
    """How far a ball is wide, and how far long; negative inside. A serve must land in the box across from `server`.

    >>> metres_out(np.array([-0.5, 6.0]), server=np.array([-1.0, -12.0])).round(2).tolist()  # the wrong box
    [0.43, -0.47]
    """
    wide = abs(landing[0]) - SINGLES
    if server is not None and abs(server[0]) > 0.25:  # any nearer the centre mark, and his side is in doubt
        wide = max(wide, landing[0] * np.sign(server[0]))
    long = abs(landing[1]) - (BASELINE if server is None else SERVICE_LINE)
    return np.array([wide - EDGE, long - EDGE])


def _deviations_out(tracks: Tracks, shot: Shot, flight: Flight) -> float:
    out = metres_out(flight.impact, _server(tracks, shot))
    return float((out / np.hypot(flight.impact_error[:2], COURT_ERROR)).max())


def _server(tracks: Tracks, shot: Shot) -> Floats | None:
    """Where he stood, if the shot is a serve."""
    return _feet(tracks, shot.end, shot.time - 0.3) if shot.stroke == "serve" else None


def _feet(tracks: Tracks, end: End, time: float) -> Floats:
    player = tracks.players[end]
    return np.array([np.interp(time, player.times, metres) for metres in player.positions.T])
