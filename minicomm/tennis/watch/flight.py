"""Step 8 of watching: the flight of one shot in three dimensions, fitted to its track in the picture.

One camera gives no depth, but gravity is a ruler, and a flight starts at a player and ends on the ground or in the net.
Gauss-Newton steps fit two arcs, minimising a robust sum of pixel errors plus Gaussian priors. They start from several
guesses of each ending at once, and the best guess wins. This is ours: the paper judges a net event in the picture.

Shapes: N sightings, K guesses, 13 unknowns θ.

>>> from minicomm.tennis.simulate import simulate_point
>>> truth = simulate_point(np.random.default_rng(0), "ace")
>>> hit, times = truth.point.shots[0].time, truth.frame_times(30)
>>> camera, feet = truth.camera(times), truth.joints(hit)[truth.point.shots[0].end == "far"]["hips"][0, :2]
>>> flight = fit_flight(camera, times, camera.project(truth.ball(times)), hit, feet, overhead=True)
>>> flight.netted, bool(np.allclose(flight.impact[:2], truth.point.bounces[0].position, atol=0.1))
(False, True)
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from minicomm.arrays import Floats
from minicomm.tennis.camera import Camera
from minicomm.tennis.geometry import NET_POST
from minicomm.tennis.physics import AIR, DRAG, GRAVITY, RADIUS, RESTITUTION, ROLLING_LIFT, net_height

# θ is the contact, the impact, the log of the seconds between them, the coefficients of drag, topspin and sidespin,
# and the rebound: the shares of forward and of downward speed that come back, and a kick sideways in m/s.
START, IMPACT, LOG_SECONDS = slice(0, 3), slice(3, 6), 6

LONGEST = 3.5  # s of track used: a high lob and its bounce
FEWEST = 5  # sightings
JITTER = 0.006  # s: a streak's middle, or a converted frame rate, is off by about this much
OUTLIER = 3.5  # deviations at which a sighting's weight has fallen to a quarter
REBOUND = 0.35  # s after the impact that steer the fit; later, the ball may meet a wall or a racket
NUDGE = 1e-6  # of each unknown, for the Jacobian
TO_GROUND, TO_NET = (0.35, 0.48, 0.65, 0.85, 1.1, 1.45, 2.0, 2.8), (0.2, 0.35, 0.55, 0.85)  # s: the first guesses
NETTED = np.repeat([False, True], [len(TO_GROUND), len(TO_NET)])  # of each guess
TOLERANCES = 20, 8, 4, 2, 1.5, 1, 1  # of each step, in multiples of OUTLIER
HOP = np.arange(0.1, 1.8, 0.02)  # s after a bounce, until the next at the latest
SPEED_ERROR = 0.1  # of the speed: a deviation beyond which none is given
USUAL_RESIDUAL, HIT_ERROR = 1.8, 0.02  # px that the fit expects, and s by which a hit is mistimed


class Arcs:
    """The path that θ describes, in closed form: from the racket to an impact, and on from there.

    Drag slows a flat shot from speed s to s / (1 + ct), with c = k C_D s. The equation of motion is then linear (the
    flat-fire approximation of ballistics), and with the spin's lift `a` at the start its solution is

        p(t) = p0 + v0 τ + a τ² / 2 + g (t + ct² / 2 - τ) / 2c,   where τ = ln(1 + ct) / c.

    θ, and x, y, z, run along the first axis. The other axes broadcast, with time along the last.

    >>> theta = np.array([0, -12, 1, 2, 9, 0, np.log(1.1), 0.55, 0.2, 0, 0.7, 0.75, 0])
    >>> Arcs(theta[:, None]).at(np.array([0, 0.5, 1.1, 1.5])).T.round(1).tolist()
    [[0.0, -12.0, 1.0], [1.0, -1.4, 2.4], [2.0, 9.0, 0.0], [2.4, 13.2, 1.2]]
    """

    def __init__(self, theta: Floats) -> None:
        self.start, self.impact, self.seconds = theta[START], theta[IMPACT], np.exp(theta[LOG_SECONDS])
        drag, topspin, sidespin, kept, restitution, kick = theta[7:]
        chord = self.impact - self.start
        self.c = np.expm1(AIR * drag * np.linalg.norm(chord, axis=0)) / self.seconds  # as k C_D distance = ln(1 + ct)
        speed = self.c / (AIR * drag)
        self.lift = AIR * speed**2 * np.array([sidespin, 0 * speed, -topspin])

        tau, fall = _under_drag(self.c, self.seconds)
        self.velocity = chord / tau - self.lift * tau / 2  # the one that arrives on time
        self.velocity[2] += fall / tau
        vx, vy, vz = self.velocity + self.lift * tau
        vz = vz - GRAVITY * (self.seconds + self.c * self.seconds**2 / 2)
        slowed = 1 + self.c * self.seconds
        self.rebound = np.array([kept * vx + kick * slowed, kept * vy, -restitution * vz]) / slowed

    def at(self, since: Floats) -> Floats:
        """The ball, (3, ...), at `since` seconds after the hit."""
        position = self._first_arc(np.minimum(since, self.seconds))
        speed = np.linalg.norm(self.rebound, axis=0) + 0.1  # a dead ball must not make c zero
        tau, fall = _under_drag(AIR * DRAG * speed, np.maximum(since - self.seconds, 0))
        position += self.rebound * tau
        position[2] -= fall + AIR * ROLLING_LIFT * (speed * tau) ** 2 / 2
        position[2] = np.maximum(position[2], self._hop(np.maximum(-position[2], 0)))
        return position

    def clearance(self) -> Floats:
        """The ball's height over the tape as it reaches the net. Along the court it moves evenly in τ."""
        share = np.clip(self.start[1] / (self.start[1] - self.impact[1]), 0, 1)
        x, _, z = self._first_arc(((1 + self.c * self.seconds) ** share - 1) / self.c)
        return np.asarray(z - net_height(x))

    def _hop(self, sunk: Floats) -> Floats:
        """The height of a ball that has bounced again, from how far it would have `sunk` without the ground."""
        landing_speed = np.sqrt(self.rebound[2] ** 2 + 2 * GRAVITY * np.abs(self.impact[2]))
        t = (np.sqrt(landing_speed**2 + 2 * GRAVITY * sunk) - landing_speed) / GRAVITY
        return np.asarray(np.maximum(RESTITUTION * landing_speed * t - GRAVITY * t**2 / 2, 0))

    def _first_arc(self, t: Floats) -> Floats:
        tau, fall = _under_drag(self.c, t)
        position: Floats = self.start + (self.velocity + self.lift * (tau / 2)) * tau
        position[2] -= fall
        return position


def _under_drag(c: Floats, t: Floats) -> tuple[Floats, Floats]:
    """What t and gt² / 2 become under drag."""
    tau = np.log1p(c * t) / c
    return tau, (t + c * t**2 / 2 - tau) * (GRAVITY / (2 * c))


@dataclass(frozen=True)
class Flight:
    """A shot up to its first impact, on the ground or in the net. Each `_error` is one standard deviation."""

    net_evidence: float  # how much better the net explains the track than a bounce does, as a log-likelihood
    time: float  # of the impact
    time_error: float
    impact: Floats  # (3,) metres
    impact_error: Floats  # (3,)
    clearance: float  # m from the tape up to the ball as it reaches the net; negative in the net
    speed: float  # m/s as the ball leaves the racket
    speed_error: float
    residual: float  # px: the median distance of the sightings before the impact from the fit
    seen: int  # sightings after the impact that agree with the rebound; with none, the impact is a forecast
    hit_time: float
    unknowns: Floats = field(repr=False)

    @property
    def netted(self) -> bool:
        return self.net_evidence > 0

    @property
    def landed(self) -> bool:
        """Whether it was seen to bounce."""
        return self.seen > 0 and not self.netted

    @property
    def second_bounce(self) -> float:
        falls = np.diff(self.at(self.time + HOP)[:, 2]) < 0
        return float(self.time + min(HOP[1:-1][falls[:-1] & ~falls[1:]], default=HOP[-1]))

    @property
    def kmh(self) -> float | None:
        """The speed, if it is sure. The fit's own deviation is widened by a poor fit, and by a mistimed hit."""
        of_fit = self.speed_error / self.speed * max(self.residual / USUAL_RESIDUAL, 1)
        return 3.6 * self.speed if np.hypot(of_fit, HIT_ERROR / (self.time - self.hit_time)) < SPEED_ERROR else None

    def at(self, times: ArrayLike) -> Floats:
        """The ball's positions (N, 3) at `times` (N,), from the hit until its second bounce."""
        return Arcs(self.unknowns[:, None]).at(np.subtract(times, self.hit_time)).T


def fit_flight(
    camera: Camera,
    times: ArrayLike,
    pixels: ArrayLike,
    hit_time: float,
    feet: ArrayLike,
    *,
    overhead: bool = False,
    feet_error: float = 0.5,
    noise: float = 1.5,
) -> Flight:
    """Fit the shot hit at `hit_time` by a player standing at `feet` (x, y), give or take `feet_error` metres.

    `camera` is one camera, or one for each of `times` (N,). `pixels` (N, 2) has NaN for a lost ball and errors of about
    `noise` pixels. It should stop at the next hit; what comes before `hit_time` is ignored. `overhead` marks a serve or
    a smash.
    """
    since, pixels, feet = np.subtract(times, hit_time), np.asarray(pixels, float), np.asarray(feet, float)
    if since.ndim != 1 or pixels.shape != (len(since), 2) or feet.shape != (2,) or not np.isfinite(feet).all():
        raise ValueError("expected times (N,), pixels (N, 2) and the hitter's feet as a finite (x, y)")
    if (np.diff(since) <= 0).any():
        raise ValueError("expected rising times")
    matrices = np.broadcast_to(camera.matrix, (len(since), 3, 4))
    used = (since > 0) & (since < LONGEST) & np.isfinite(pixels).all(axis=1) & np.isfinite(matrices).all(axis=(1, 2))
    if used.sum() < FEWEST:
        raise ValueError(f"a flight needs {FEWEST} sightings of the ball after the hit, not {used.sum()}")

    fit = _Fit(matrices[used], since[used], pixels[used], noise, _priors(feet, feet_error, overhead))
    for tolerance in TOLERANCES:
        fit.step(tolerance * OUTLIER)
    return fit.best(hit_time)


def _priors(feet: Floats, feet_error: float, overhead: bool) -> Floats:
    """The mean and the deviation of each unknown in each guess, (2, 13, K)."""
    forward, reach = -np.copysign(1, feet[1]), np.hypot(feet_error, 0.4 if overhead else 0.9)
    height = (2.7, 0.25) if overhead else (1.05, 0.4)
    start = [(feet[0], reach), (feet[1] + 0.4 * forward, np.hypot(feet_error, 0.6)), height]
    air = [(0, 1), (DRAG, 0.07), (0.17, 0.16), (0, 0.06)]
    ground = [*start, (0, 5), (8 * forward, 5), (RADIUS, 0.005), *air, (0.68, 0.1), (RESTITUTION, 0.1), (0, 0.7)]
    net = [*start, (0, 5), (0, 0.1), (0.6, 0.25), *air, (-0.04, 0.05), (-0.15, 0.3), (0, 1.0)]
    return np.transpose([net if netted else ground for netted in NETTED])


class _Fit:
    """K guesses at θ, fitted side by side to the sightings. Each starts at its prior's mean, but for its seconds."""

    def __init__(self, matrices: Floats, since: Floats, pixels: Floats, noise: float, priors: Floats) -> None:
        self.matrices, self.since, self.pixels, self.noise = matrices.transpose(1, 2, 0).copy(), since, pixels, noise
        velocity = np.gradient(pixels, since, axis=0)
        self.heading = np.arctan2(velocity[:, 1], velocity[:, 0])
        self.noise_along = np.hypot(noise, JITTER * np.hypot(*velocity.T))
        self.mean, self.deviation = priors
        self.theta = self.mean.copy()
        self.theta[LOG_SECONDS] = np.log(TO_GROUND + TO_NET)

    def arcs(self) -> Arcs:
        """With axes (14, K, 1): each guess as it is, then with each unknown nudged in turn."""
        return Arcs(self.theta[:, None, :, None] + NUDGE * np.eye(13, 14, k=1)[..., None, None])

    def misses(self, arcs: Arcs) -> Floats:
        """(2, 14, K, N): by how many pixels the arcs miss each sighting, in x and y."""
        x, y, z = arcs.at(self.since)
        u, v, depth = (a * x + b * y + c * z + d for a, b, c, d in self.matrices)
        depth = np.maximum(depth, 1)  # a wild guess may pass behind the camera
        return np.array([u / depth - self.pixels[:, 0], v / depth - self.pixels[:, 1]])

    def errors(self, arcs: Arcs) -> Floats:
        """The misses in deviations: along the ball's motion, where a slip in time adds to them, and across it."""
        (dx, dy), cos, sin = self.misses(arcs), np.cos(self.heading), np.sin(self.heading)
        return np.array([(dx * cos + dy * sin) / self.noise_along, (dy * cos - dx * sin) / self.noise])

    def wrong_side(self, arcs: Arcs) -> Floats:
        """In deviations of 5 cm, how far a netted ball is over the tape, or another under it without going wide."""
        wrong = np.maximum(arcs.clearance() * np.where(NETTED, 1, -1)[:, None], 0) / 0.05
        return np.asarray(wrong * (abs(arcs.impact[0, 0]) < NET_POST))

    def normal_equations(self, tolerance: float) -> tuple[Floats, Floats]:
        """JᵀJ (K, 13, 13) and Jᵀr (K, 13), with the sightings reweighted for Geman and McClure's loss."""
        arcs = self.arcs()
        errors = self.errors(arcs)
        trust = (self.since < arcs.seconds[0] + REBOUND) / (1 + (errors[:, 0] ** 2).sum(axis=0) / tolerance**2)
        r = np.concatenate([*(trust * errors), self.wrong_side(arcs)], axis=-1)
        Jt = ((r[1:] - r[0]) / NUDGE).swapaxes(0, 1)
        precision, from_prior = self.deviation.T**-2, (self.theta - self.mean).T
        return Jt @ Jt.mT + precision[..., None] * np.eye(13), (Jt @ r[0, ..., None])[..., 0] + precision * from_prior

    def step(self, tolerance: float) -> None:
        """One Gauss-Newton step, cut short where it would leave the range in which the model is nearly linear."""
        information, gradient = self.normal_equations(tolerance)
        step = -np.linalg.solve(information, gradient[..., None])[..., 0].T
        overshoot = np.maximum(np.abs(step / self.deviation).max(axis=0) / 3, np.abs(step[LOG_SECONDS]) / 0.2)
        self.theta += step / np.maximum(overshoot, 1)

    def best(self, hit_time: float) -> Flight:
        """The likeliest guess. However far off a sighting is, it costs OUTLIER² / 2 at most."""
        arcs = self.arcs()
        errors = np.hypot(*self.errors(arcs)[:, 0])
        surprises = np.r_[(self.theta - self.mean) / self.deviation, self.wrong_side(arcs)[0].T]
        costs = (errors**2 / (1 + (errors / OUTLIER) ** 2)).sum(axis=1) / 2 + (surprises**2).sum(axis=0) / 2
        k = costs.argmin()
        covariance = np.linalg.inv(self.normal_equations(OUTLIER)[0][k])
        seconds, speeds = float(arcs.seconds[0, k, 0]), np.linalg.norm(arcs.velocity[..., k, 0], axis=0)
        slopes = (speeds[1:] - speeds[0]) / NUDGE
        before = self.since <= max(seconds, self.since[0])
        return Flight(
            net_evidence=float(costs[~NETTED].min() - costs[NETTED].min()),
            time=hit_time + seconds,
            time_error=seconds * float(np.sqrt(covariance[LOG_SECONDS, LOG_SECONDS])),
            impact=self.theta[IMPACT, k],
            impact_error=np.sqrt(np.diag(covariance))[IMPACT],
            clearance=float(arcs.clearance()[0, k, 0]),
            speed=float(speeds[0]),
            speed_error=float(np.sqrt(slopes @ covariance @ slopes)),
            residual=float(np.median(np.hypot(*self.misses(arcs)[:, 0, k])[before])),
            seen=int((errors[k, ~before] < OUTLIER).sum()),
            hit_time=hit_time,
            unknowns=self.theta[:, k],
        )
