"""Learn the hypotheses of ending.py from points with known endings, simulated and real.

Each point is spoiled as watching spoils it: the clip is cut, the ball is lost, a shot is missed or one is imagined. The
truth stays what it was, so where the evidence is gone the SVM learns that no hypothesis leads.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from minicomm.progress import progress
from minicomm.tennis.camera import Camera
from minicomm.tennis.geometry import BASELINE, SINGLES
from minicomm.tennis.point import OTHER_END, Ending, Shot
from minicomm.tennis.simulate import Simulation, noisy_track, simulate_point
from minicomm.tennis.watch.classifier import FernClassifier, Rows, mean_of, train_folds
from minicomm.tennis.watch.ending import FEATURES, HYPOTHESES, JUDGED, RETURNED, Paths, weigh

POINTS = 1800  # simulated
COPIES = 25  # spoiled copies of each real point
REAL = 4  # simulated rows that a real one counts for
FERNS, C = 200, 0.015  # for each fold
DEAD_HITS = (0.7, 0.28, 0.02), (0.25, 0.65, 0.1)  # the shares of 0, 1 and 2 after a ball that is out, and a fault
JUST_HIT = 0.6  # seconds after any shot for which the ball is surely in play
FAR_OUT = 0.87  # metres: anyone can see that such a ball is going out


@dataclass(frozen=True)
class Played:
    """A point and its truth. A clip cut before `open_until` is unfinished, and one cut after `shown_from` is not."""

    paths: Paths
    shots: Sequence[Shot]
    ending: Ending
    open_until: float
    shown_from: float
    dead_hits: Sequence[Shot] = ()

    @classmethod
    def labelled(cls, paths: Paths, shots: Sequence[Shot], ending: Ending) -> "Played":
        until = float(paths.times[-1])
        return cls(paths, shots, ending, until if ending == "unfinished" else shots[-1].time + 0.35, until)


def train_ending_model(simulated: Sequence[Rows], real: Sequence[Rows], rng: np.random.Generator) -> FernClassifier:
    repeated = [(X.repeat(REAL, axis=0), y.repeat(REAL), weights.repeat(REAL)) for X, y, weights in real]
    return mean_of(train_folds([*simulated, *repeated], rng, FERNS, depth=5, C=C))


def simulated_rows(points: int = POINTS, seed: int = 0) -> list[Rows]:
    generators = (np.random.default_rng([seed, number]) for number in progress(range(points), "simulated endings"))
    return [ending_rows(simulated(rng), rng, copies=3) for rng in generators]


def ending_rows(played: Played, rng: np.random.Generator, copies: int = COPIES) -> Rows:
    """The features and the true hypothesis of each shot that would be judged, in spoiled copies of a point."""
    features, hypotheses = [], []
    for paths, found, truths in (spoiled(played, rng) for _ in range(copies)):
        shots, truths = found[-JUDGED:], truths[max(len(found) - JUDGED, 0) :]
        flights = paths.flights(shots)
        features += [weigh(paths, shots[k:], flights[k:])[0] for k in range(len(truths))]
        hypotheses += truths
    return np.reshape(features, (-1, FEATURES)), np.array(hypotheses, int), np.ones(len(hypotheses))


def tracked(play: Simulation, rng: np.random.Generator) -> Paths:
    """The play as a tracker and a fitted court would show it, for 3 s more than its clip lasts."""
    play, fps = replace(play, duration=play.duration + 3), rng.choice([25, 30])
    times, ball = play.frame_times(fps), noisy_track(rng, play, fps, rng.uniform(0.4, 2), rng.uniform(0, 0.2))
    ball += np.nan_to_num(np.gradient(ball, times, axis=0)) * rng.normal(0, rng.uniform(0, 0.008), (len(ball), 1))
    waves = np.array([0.25, 0.5]), 0.4 * np.sin(3 * times[:, None])  # metres; sinh makes a few errors far larger
    sways = [sum(np.sinh(rng.normal(size=2)) * wave for wave in waves) for _ in play.players]
    feet = {player.end: player.feet(times)[:, :2] + sway for player, sway in zip(play.players, sways)}
    misfit = np.diag([*rng.normal(1, (0.005, 0.005, 0.04)), 1])
    misfit[:2, 3] = rng.normal(0, (0.02, 0.05))
    return Paths(times, ball, feet, Camera(play.camera(times).matrix @ misfit))


def simulated(rng: np.random.Generator) -> Played:
    fault = rng.random() < 0.15  # common in a match, and often hit back
    shots, dead_hits = 1 if fault else int(rng.integers(1, 6)), int(rng.choice(3, p=DEAD_HITS[fault]))
    play = simulate_point(rng, "fault" if fault else None, shots=shots, dead_hits=dead_hits, odd=0.35)
    paths, point = tracked(play, rng), play.point
    times, last, ending = paths.times, point.shots[-1], point.ending

    open_until = shown_from = point.decided
    if ending == "in":  # a winner is one when it has passed the opponent
        opponent = play.players[last.end == "near"].feet(times)
        passed = times[(times > last.time) & (play.ball(times)[:, 1] / opponent[:, 1] > 1)]
        shown_from = min(max(passed.min(initial=np.inf), point.bounces[-1].time) + 0.1, point.decided)
        open_until = min(shown_from - 0.2, point.bounces[-1].time + 0.3)
    elif ending == "net":  # at first, it might be a net cord
        open_until, shown_from = point.decided + 0.15, point.decided + 0.3
    elif ending == "out" and (abs(play.ball(point.decided)[:2]) - (SINGLES, BASELINE)).max() > FAR_OUT:
        open_until, shown_from = np.maximum(point.decided - np.array([0.5, 0.2]), last.time + np.array([0.2, JUST_HIT]))
    if rng.random() < (0.6 if ending == "net" else 0.2):  # the mesh hides a ball, and a slow one is no candidate
        paths.ball[times > point.decided + rng.uniform(-0.15, 0.5)] = np.nan
    dead = [Shot(swing.time, swing.end, "forehand", (0, 0)) for swing in play.swings[shots:]]
    return Played(paths, point.shots, ending, open_until, shown_from, dead)


def spoiled(played: Played, rng: np.random.Generator) -> tuple[Paths, list[Shot], list[int]]:
    """What watching might make of a point: the paths, the shots that it finds, and the true hypothesis of each."""
    paths, shots, ending, times = played.paths, list(played.shots), played.ending, played.paths.times
    until = min(played.shown_from + rng.exponential(1.2), times[-1])
    if rng.random() < 0.35:
        ending, until = "unfinished", rng.uniform(min(shots[0].time + 0.3, played.open_until), played.open_until)
    fps = 15 if rng.random() < 0.2 else 1000  # the clip's rate is halved, or kept
    paths = paths.take((times <= until) & (np.diff(times * fps // 1, prepend=-1) > 0))
    shots = [shot for shot in shots if shot.time <= until]
    truths = [*[RETURNED] * (len(shots) - 1), HYPOTHESES.index(ending)]
    found = shots + [hit for hit in played.dead_hits if hit.time < until - 0.2 and rng.random() < 0.85]

    lost = rng.uniform(shots[-1].time, shots[-1].time + 2.5) if rng.random() < 0.25 else np.inf
    if len(shots) > 1 and rng.random() < (0.4 if until - shots[-1].time < JUST_HIT else 0.12):
        missed = int(rng.integers(1, len(shots)))
        lost = shots[-missed].time + rng.uniform(-0.5, 0.3) if missed > 1 or rng.random() < 0.5 else np.inf
        found, truths = shots[:-missed], truths[:-missed]
        if ending == "unfinished" and until - shots[-missed].time < JUST_HIT:
            truths[-1] = HYPOTHESES.index(ending)
    elif len(found) == len(shots) and rng.random() < 0.35:  # a swing that misses, as the ball passes or at any time
        time = rng.choice([played.shown_from - rng.uniform(0, 0.3), shots[-1].time + rng.uniform(0.4, 2)])
        if shots[-1].time + 0.4 < time < until:
            found.append(Shot(time, OTHER_END[shots[-1].end], "forehand", (0, 0)))

    gone, ball = paths.times > lost, paths.ball.copy()
    clutter = rng.uniform((300, 50), (1000, 500)) + rng.normal(0, rng.uniform(1, 20), (gone.sum(), 2)).cumsum(axis=0)
    ball[gone] = np.where(rng.random((gone.sum(), 1)) < rng.uniform(-1.5, 1), clutter, np.nan)
    mistimed = [replace(shot, time=shot.time + 0.03 * np.sinh(rng.normal())) for shot in found]
    return replace(paths, ball=ball), mistimed, truths
