"""A shot as two arcs in closed form: from the racket to an impact, and on from there.

Drag slows a flat shot from speed s to s / (1 + ct), with c = k C_D s. The equation of motion is then linear (the
flat-fire approximation of ballistics), and with the spin's lift `a` at the start its solution is

    p(t) = p0 + v0 τ + a τ² / 2 + g (t + ct² / 2 - τ) / 2c,   where τ = ln(1 + ct) / c.

Shapes: the 13 unknowns θ, and x, y, z, run along the first axis. The other axes broadcast, with time along the last.

>>> theta = np.array([0, -12, 1, 2, 9, 0, np.log(1.1), 0.55, 0.2, 0, 0.7, 0.75, 0])
>>> Arcs(theta[:, None]).at(np.array([0, 0.5, 1.1, 1.5])).T.round(1).tolist()
[[0.0, -12.0, 1.0], [1.0, -1.4, 2.4], [2.0, 9.0, 0.0], [2.4, 13.2, 1.2]]
"""

import numpy as np

from minicomm.tennis.physics import AIR, DRAG, GRAVITY, RESTITUTION, ROLLING_LIFT, net_height
from minicomm.vision.arrays import Floats

# θ is the contact, the impact, the log of the seconds between them, the coefficients of drag, topspin and sidespin,
# and the rebound: the shares of forward and of downward speed that come back, and a kick sideways in m/s.
START, IMPACT, LOG_SECONDS = slice(0, 3), slice(3, 6), 6


class Arcs:
    """The path that θ describes. Naming the impact, not the first velocity, makes the answer one of the unknowns."""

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
