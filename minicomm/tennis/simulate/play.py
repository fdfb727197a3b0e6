"""A simulated point, with everything known about it: the play, the ball, the players and the camera.

>>> simulation = simulate_point(np.random.default_rng(0), "ace")
>>> [shot.stroke for shot in simulation.point.shots], simulation.point.ending
(['serve'], 'in')
>>> simulation.ball([0.0, 1.0]).shape
(2, 3)
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from minicomm.arrays import Floats
from minicomm.tennis.camera import Camera
from minicomm.tennis.geometry import BASELINE, DOUBLES, SINGLES
from minicomm.tennis.physics import STEP, BallPath, Surface
from minicomm.tennis.point import Bounce, Ending, Hand, Point, Shot
from minicomm.tennis.simulate.player import Joints, Player, Swing
from minicomm.tennis.simulate.rally import Fate, lands_inside, play_rally

Outcome = Literal["winner", "out", "net", "ace", "fault"]
Outfit = tuple[int, int]  # a shirt and shorts, as indices into frames.CLOTHES

OUTCOME_SHARES: dict[Outcome, float] = {"winner": 0.3, "out": 0.27, "net": 0.23, "ace": 0.1, "fault": 0.1}
SERVE_ONLY = "ace", "fault"
LEFT_HANDED = 0.2  # share of players: above the tour's, so that a few dozen points hold some
MAX_SHOTS = 30
SIDES = range(16, 4097)  # px
MAX_PAN = 0.04  # picture widths to either side


@dataclass(frozen=True)
class Simulation:
    """Methods take and give the clip's time. `path` and `players` keep the rally's, which is `start` ahead of it."""

    outcome: Outcome
    shots: int
    surface: Surface
    size: tuple[int, int]  # of the picture, in pixels
    start: float
    duration: float
    path: BallPath = field(repr=False)
    players: tuple[Player, Player] = field(repr=False)  # near, far
    swings: list[Swing] = field(repr=False)  # theirs, in order; after the first `shots`, the ball is dead
    tripod: Camera = field(repr=False)  # the camera before it pans
    pan_reach: float  # pixels to either side
    scenery: int  # the seed of the stands, the clothes and the sensor's noise
    outfits: tuple[Outfit | None, Outfit | None] = None, None  # near, far; drawn with the scenery if None

    def ball(self, times: ArrayLike) -> Floats:
        """The ball's centre (..., 3), in metres."""
        return self.path.at(np.add(times, self.start))

    def joints(self, times: ArrayLike) -> list[Joints]:
        """The near and the far player's joints, each (T, 3) in metres."""
        return [player.joints(np.atleast_1d(np.add(times, self.start))) for player in self.players]

    def pan(self, times: ArrayLike) -> Floats:
        """How far the view has slid to the right, in pixels. The operator follows the ball, late and smoothly."""
        lags = np.linspace(0, 2.5, 51)
        weights = np.sin(np.pi * lags / lags[-1]) ** 2
        followed = self.ball(np.subtract.outer(times, lags))[..., 0] @ weights / weights.sum()
        return np.asarray(self.pan_reach * np.tanh(followed / SINGLES))

    def camera(self, times: ArrayLike) -> Camera:
        """The camera at one time, or a stack of cameras."""
        slide = np.multiply.outer(self.pan(times), np.outer([1, 0, 0], self.tripod.matrix[2]))
        return Camera(self.tripod.matrix - slide)

    def frame_times(self, fps: float) -> Floats:
        return np.arange(round(self.duration * fps)) / fps

    @cached_property
    def point(self) -> Point:
        """The play that the clip shows. Its bounces are the shots' landings, without those of a dead ball."""
        swings = self.swings[: self.shots]
        shots, bounces, location = [], [], None
        for swing, until in zip(swings, [*(swing.time for swing in swings[1:]), np.inf]):
            time, serve = swing.time - self.start, swing.stroke == "serve"
            if 0 <= time < self.duration:
                x, y = self.camera(time).project(self.joints(time)[swing.end == "far"]["middle"][0]).tolist()
                speed = np.linalg.norm(self.ball(time + STEP) - swing.position) / STEP
                shots.append(Shot(time, swing.end, swing.stroke, (x, y), speed=3.6 * float(speed)))
            impact = self.path.impacts_after(swing.time)[0]
            if impact.on == "ground" and impact.time < until and 0 <= impact.time - self.start < self.duration:
                landing = self.path.at(impact.time)
                x, y, _ = landing.tolist()
                bounces.append(Bounce(impact.time - self.start, (x, y), lands_inside(landing, swing.position, serve)))
                if serve and bounces[-1].inside and time >= 0:
                    location = min(abs(x) / SINGLES, 1.0)
        ending, decided = _decision(self.path, swings[-1].time, self.outcome)
        ending = "unfinished" if decided - self.start > self.duration else ending
        return Point(tuple(shots), tuple(bounces), ending, min(decided - self.start, self.duration), location)


def simulate_point(
    rng: np.random.Generator,
    ending: Outcome | None = None,
    *,
    shots: int | None = None,
    surface: Surface | None = None,
    size: tuple[int, int] = (1280, 720),
    serve_seen: bool = True,
    finished: bool = True,
    dead_hits: int = 0,
    odd: float = 0.0,
) -> Simulation:
    """A random point. What is None is drawn; `size` changes no draw, so one seed gives one point at every size.

    `shots` counts the whole rally. Without `serve_seen` the clip starts after the serve, and without `finished` it
    stops with the last shot in the air. A ball that lands out is played on for `dead_hits`, which are no part of the
    point. `odd` is the share of unusual shots: drop shots, blocks, lobs, mishits, and those that graze a line.
    """
    if ending is None:
        shares = np.array(list(OUTCOME_SHARES.values()))
        if shots is not None or not serve_seen:  # only some outcomes fit
            shares *= np.isin(list(OUTCOME_SHARES), SERVE_ONLY) == (shots == 1)
        ending = list(OUTCOME_SHARES)[rng.choice(len(shares), p=shares / shares.sum())]
    if ending not in OUTCOME_SHARES:
        raise ValueError(f"{ending!r} is none of the endings {', '.join(OUTCOME_SHARES)}")
    if surface not in (None, *get_args(Surface)):
        raise ValueError(f"{surface!r} is none of the surfaces {', '.join(get_args(Surface))}")
    if not all(side in SIDES for side in size):
        raise ValueError(f"a picture's sides must be {SIDES[0]} to {SIDES[-1]} pixels, not {size}")
    if shots is None:
        shots = 1 if ending in SERVE_ONLY else min(1 + int(rng.geometric(0.3)) + (not serve_seen), MAX_SHOTS)
    if not (shots == 1 and serve_seen if ending in SERVE_ONLY else 2 <= shots <= MAX_SHOTS):
        raise ValueError(f"an ace or a fault is one shot, a serve that is seen; other points have 2 to {MAX_SHOTS}")
    court: Surface = surface or get_args(Surface)[rng.integers(3)]

    players, path = _play(rng, ending, shots, court, dead_hits, odd)
    swings = sorted(players[0].swings + players[1].swings, key=lambda swing: swing.time)
    first, last = swings[0].time, swings[shots - 1].time
    start = 0.0 if serve_seen else first + rng.uniform(0.5, 0.8) * (swings[1].time - first)
    stop = _decision(path, last, ending)[1] + rng.uniform(1.0, 1.4) + dead_hits
    if not finished:
        stop = last + rng.uniform(0.4, 0.7) * (path.impacts_after(last)[0].time - last)
    tripod, pan = _draw_camera(rng, size), size[0] * MAX_PAN * rng.uniform(0.3, 1)
    scenery = int(rng.integers(2**32))
    return Simulation(ending, shots, court, size, start, stop - start, path, players, swings, tripod, pan, scenery)


def _play(
    rng: np.random.Generator, outcome: Outcome, shots: int, surface: Surface, dead_hits: int, odd: float
) -> tuple[tuple[Player, Player], BallPath]:
    fault: Fate = "net" if rng.random() < 0.4 else "out"
    last: Fate = "winner" if outcome == "ace" else fault if outcome == "fault" else outcome
    fates: list[Fate] = ["returned"] * (shots + dead_hits * (last == "out"))
    fates[shots - 1], fates[-1] = "dead", last
    hands: list[Hand] = ["left" if rng.random() < LEFT_HANDED else "right" for _ in range(2)]
    server = int(rng.random() >= 0.5)
    while True:  # a dead end is rare; the point is then played again
        players = Player("near", hands[0]), Player("far", hands[1])
        if path := play_rally(rng, fates, players[server], players[1 - server], surface, odd):
            return players, path


def _decision(path: BallPath, last_hit: float, outcome: Outcome) -> tuple[Ending, float]:
    """How and when the point ends. A winner is one only when it bounces again or reaches the wall."""
    first, second, *_ = path.impacts_after(last_hit)
    if outcome in ("winner", "ace"):
        return "in", second.time
    return "net" if first.on == "net" else "out", first.time


def _draw_camera(rng: np.random.Generator, size: tuple[int, int]) -> Camera:
    """A main camera, from the ranges that cover the middle of the real ones recovered from broadcast stills."""
    distance = rng.uniform(29, 42)
    position = np.array([rng.normal(0, 0.1), -distance, distance * rng.uniform(0.23, 0.31)])
    target = (0, rng.uniform(-4.5, -2.0), 0)
    baseline_share = rng.uniform(0.61, 0.73)  # of the picture's width, filled by the near baseline
    depth = float(Camera.looking_at(position, target, 1, size).depth((0, -BASELINE, 0)))
    return Camera.looking_at(position, target, baseline_share * size[0] * depth / (2 * DOUBLES), size)
