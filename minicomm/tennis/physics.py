"""The ball's physics. The simulator steps through these equations, and the watcher fits their solution to a track.

In the air, a = g + k |v| (s x v - C_D v), where k = ρA / 2m and the vector s has the spin's axis and the lift
coefficient's length. A state is x, y, z, vx, vy, vz in plain floats, which for one ball is ten times faster than NumPy.

>>> falling = [0.0, 0.0, RADIUS, 0.0, 20.0, -5.0]
>>> [round(speed, 1) for speed in rebound(falling, spin=[0, 0, 0], surface="hard")[0][3:]]
[0.0, 14.7, 3.9]
"""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from minicomm.tennis.geometry import NET_HEIGHT_AT_CENTRE, NET_HEIGHT_AT_POST, NET_POST
from minicomm.vision.arrays import Floats

Surface = Literal["hard", "clay", "grass"]

RADIUS = 0.033  # m
GRAVITY = 9.81  # m/s²
AIR = 0.036  # 1/m: k for a ball of 57 g at sea level
DRAG = 0.55  # C_D of a felt ball
ROLLING_LIFT = 0.25  # the lift coefficient of a ball that spins as fast as it travels, as it does after a bounce
RESTITUTION = 0.76  # the share of its downward speed that a ball keeps in a bounce, where the surface is unknown

# Each surface's restitution, and its coefficient of friction.
SURFACES: dict[Surface, tuple[float, float]] = {"hard": (0.78, 0.6), "clay": (0.82, 0.75), "grass": (0.72, 0.5)}


def net_height(x: ArrayLike) -> Floats:
    """The height of the tape, which sags from the posts to the centre."""
    return np.asarray(np.interp(np.abs(x), (0, NET_POST), (NET_HEIGHT_AT_CENTRE, NET_HEIGHT_AT_POST)))


def advance(state: Sequence[float], spin: Sequence[float], dt: float) -> list[float]:
    """Position and velocity `dt` later, with the acceleration held constant."""
    (x, y, z, vx, vy, vz), (sx, sy, sz) = state, spin
    air = AIR * math.hypot(vx, vy, vz)
    dvx = dt * air * (sy * vz - sz * vy - DRAG * vx)
    dvy = dt * air * (sz * vx - sx * vz - DRAG * vy)
    dvz = dt * air * (sx * vy - sy * vx - DRAG * vz) - dt * GRAVITY
    return [x + dt * (vx + dvx / 2), y + dt * (vy + dvy / 2), z + dt * (vz + dvz / 2), vx + dvx, vy + dvy, vz + dvz]


def rebound(state: Sequence[float], spin: Sequence[float], surface: Surface) -> tuple[list[float], list[float]]:
    """The state and spin after a bounce. Friction slows the ball until it rolls, or until it leaves the ground."""
    (x, y, _, vx, vy, vz), (restitution, friction) = state, SURFACES[surface]
    speed = max(math.hypot(vx, vy), 1e-9)
    topspin = (spin[1] * vx - spin[0] * vy) / speed
    until_rolling, until_leaving = 0.4 - 0.6 * topspin, friction * (1 + restitution) * -vz / speed
    kept = 1 - min(until_rolling, until_leaving)
    rolling = ROLLING_LIFT / speed
    return [x, y, RADIUS, kept * vx, kept * vy, -restitution * vz], [-vy * rolling, vx * rolling, 0.0]
