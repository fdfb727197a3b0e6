"""Step 8 of watching, and the umpire's part: where each shot came down, and how the point ended.

Each of a rally's last shots may have been returned, or have ended it in one of four ways. An SVM gives these hypotheses
their probabilities from the same evidence (evidence.py), and

    P(the point ends at shot k in the way e) = P_k(e) prod_{j < k} P_j(returned).

The best is claimed only if it leads clearly. Otherwise, or if the last shot was returned unseen, the ending is unknown.
What follows shot k is a swing that missed, or a hit at a dead ball, and is left out.

>>> best_hypothesis(np.array([[0.1, 0, 0.8, 0.1, 0], [0.5, 0, 0, 0, 0.5]]))  # columns as in HYPOTHESES
(0, 'out')
>>> best_hypothesis(np.array([[0.5, 0, 0.4, 0.1, 0]]))
(0, 'unknown')
"""

from collections.abc import Mapping, Sequence

import numpy as np

from minicomm.tennis.geometry import SERVICE_LINE, SINGLES
from minicomm.tennis.point import Bounce, End, Ending, Hand, Miss, Point, Shot
from minicomm.tennis.watch.classifier import FernClassifier
from minicomm.tennis.watch.details import with_details
from minicomm.tennis.watch.evidence import EDGE, Paths, second_bounce, weigh
from minicomm.tennis.watch.flight import Flight
from minicomm.vision.arrays import Floats

HYPOTHESES: tuple[Ending, ...] = "in", "net", "out", "unknown", "unfinished"
RETURNED = HYPOTHESES.index("unknown")  # a shot that was returned tells nothing of the ending
JUDGED = 3  # last shots that may have ended the point: players hit a dead ball, but they do not rally with one
CLEAR = 0.6  # the probability that a claim needs
AIRBORNE = 1.0  # seconds for which a ball that was last known to fly may be taken to fly on
MISFIT = 10.0  # pixels between a fitted flight and the track, beyond which nothing is measured from it
CLOSE = 2.0  # deviations from a line, within which a call is close
WILDEST_SERVE, SLOWEST_SERVE = 3.0, 1.2  # metres past the service line, and seconds to the bounce
NET_CORD = 0.12  # metres from the tape to the middle of a ball that may have touched it, the fit's error included


def call_point(model: FernClassifier, paths: Paths, rally: Sequence[Shot], hands: Mapping[End, Hand]) -> Point | None:
    """The point in a rally, or None if no shot of it has a ball's flight. Its strokes assume `hands`, or the right."""
    shots, flights = list(rally), fit_flights(paths, rally)
    if shots[0].stroke == "serve" and flights[0] and not _flies_as_a_serve(flights[0]):
        shots, flights = shots[1:], flights[1:]  # a ball on its way from the near player passes over his head too
    if not any(map(_if_it_fits, flights)):
        return None
    first = max(len(shots) - JUDGED, 0)
    features, unreturned = zip(*(weigh(paths, shots[k:], flights[k:]) for k in range(first, len(shots))))
    k, ending = best_hypothesis(model.probabilities(np.array(features)))
    shots, last, until = shots[: first + k + 1], unreturned[k], float(paths.times[-1])
    flights = [*map(_if_it_fits, [*flights[: first + k], last])]

    flying = max(paths.seen(shots[-1].time, np.inf).max(initial=shots[-1].time), last.time if last else 0)
    if until - flying > AIRBORNE if ending == "unfinished" else last is None:
        ending = "unknown"
    decided = until if ending == "unfinished" else shots[-1].time + AIRBORNE
    if last and ending in ("in", "out", "net"):
        decided = second_bounce(last) if ending == "in" else last.time

    landed = [(shot, flight) for shot, flight in zip(shots, flights) if flight and flight.seen and not flight.netted]
    landed = [pair for pair in landed if pair[1] is not last or ending != "net"]
    bounces = tuple(_bounce(paths, shot, flight, ending if flight is last else "in") for shot, flight in landed)
    serve = next((flight for shot, flight in landed if shot.stroke == "serve"), None)
    misses: tuple[Miss, Miss] = "wide", "long"
    return Point(
        shots=tuple(with_details(paths, shots, flights)),
        bounces=bounces,
        ending=ending,
        decided=min(decided, until),
        serve_location=min(abs(float(serve.impact[0])) / SINGLES, 1.0) if serve else None,
        miss=misses[paths.out_by(shots[-1], last)[0].argmax()] if last and ending == "out" else None,
        hands=hands,
        net_cord=bool(serve and serve.clearance < NET_CORD),
    ).with_hands({"near": "right", "far": "right", **hands})


def fit_flights(paths: Paths, shots: Sequence[Shot]) -> list[Flight | None]:
    """Each shot's flight until the next shot."""
    return [paths.flight(*span) for span in zip(shots, [*(shot.time for shot in shots[1:]), np.inf])]


def best_hypothesis(probabilities: Floats) -> tuple[int, Ending]:
    """The shot that ended the point, and how, from each shot's probabilities (shots, HYPOTHESES)."""
    joint = probabilities * np.cumprod([1, *probabilities[:-1, RETURNED]])[:, None]
    joint[:-1, RETURNED] = 0
    joint[:, -1] = joint[:, -1].sum() * (joint[:, -1] == joint[:, -1].max())  # in play is in play, whoever hit it last
    k, way = np.unravel_index(joint.argmax(), joint.shape)
    return int(k), HYPOTHESES[way] if joint.max() >= CLEAR else "unknown"


def _if_it_fits(flight: Flight | None) -> Flight | None:
    return flight if flight and flight.residual < MISFIT else None


def _flies_as_a_serve(flight: Flight) -> bool:
    wild = abs(flight.impact[1]) > SERVICE_LINE + WILDEST_SERVE or flight.time - flight.hit_time > SLOWEST_SERVE
    return not (wild and flight.seen and flight.residual < MISFIT)


def _bounce(paths: Paths, shot: Shot, flight: Flight, ending: Ending) -> Bounce:
    (x, y, _), (out, deviations) = flight.impact.tolist(), paths.out_by(shot, flight)
    close = abs(out.max() + EDGE) < EDGE or abs(deviations) < CLOSE
    inside = ending == "in" or (ending != "out" and deviations <= 0)
    return Bounce(flight.time, (x, y), inside, bool(close))
