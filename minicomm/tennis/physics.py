"""The ball's physics. The simulator steps through these equations, and the watcher fits their solution to a track.

In the air, a = g + k |v| (s x v - C_D v), where k = ρA / 2m and the vector s has the spin's axis and the lift
coefficient's length. A state is x, y, z, vx, vy, vz in plain floats, which for one ball is ten times faster than NumPy.

>>> start, target = np.array([0, -12, 1]), np.array([2, 9, RADIUS])
>>> spin = spin_vector(target - start, topspin=0.2)
>>> path = fly(0.0, start, aim(start, target, 1.1, spin), spin, "hard")
>>> landing = path.impacts[0]
>>> landing.on, round(landing.time, 1), path.at(landing.time).round(1).tolist()
('ground', 1.1, [2.0, 9.0, 0.0])
"""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from minicomm.arrays import Floats
from minicomm.tennis.geometry import NET_HEIGHT_AT_CENTRE, NET_HEIGHT_AT_POST, NET_POST

Surface = Literal["hard", "clay", "grass"]

RADIUS = 0.033  # m
GRAVITY = 9.81  # m/s²
AIR = 0.036  # 1/m: k for a ball of 57 g at sea level
DRAG = 0.55  # C_D of a felt ball
ROLLING_LIFT = 0.25  # the lift coefficient of a ball that spins as fast as it travels, as it does after a bounce
RESTITUTION = 0.76  # the share of its downward speed that a ball keeps in a bounce, where the surface is unknown
ROLLING = 0.4  # m/s: a ball that falls slower than this stays down
STEP = 0.01  # s
FOLLOWED = 5.0  # s: longer than a lob, its second bounce and the rest of a clip
BACK_WALL, SIDE_WALL = 18.5, 10.0  # m from the centre

# Each surface's restitution, and its coefficient of friction.
SURFACES: dict[Surface, tuple[float, float]] = {"hard": (0.78, 0.6), "clay": (0.82, 0.75), "grass": (0.72, 0.5)}


class Impact(NamedTuple):
    time: float
    on: Literal["ground", "net", "wall"]


class BallPath(NamedTuple):
    times: Floats  # (N,) seconds, rising
    positions: Floats  # (N, 3) metres
    impacts: tuple[Impact, ...] = ()

    def at(self, times: ArrayLike) -> Floats:
        """The positions (..., 3) at any times."""
        return np.stack([np.interp(np.asarray(times, float), self.times, axis) for axis in self.positions.T], axis=-1)

    def impacts_after(self, time: float) -> list[Impact]:
        return [impact for impact in self.impacts if impact.time > time]

    def then(self, later: "BallPath") -> "BallPath":
        """This path until `later` starts, and `later` from there."""
        before = self.times < later.times[0]
        impacts = tuple(impact for impact in self.impacts if impact.time < later.times[0])
        times, positions = np.r_[self.times[before], later.times], np.r_[self.positions[before], later.positions]
        return BallPath(times, positions, impacts + later.impacts)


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


def spin_vector(heading: Floats, topspin: float, sidespin: float = 0.0) -> Floats:
    """s for a ball sent along `heading`. Topspin dips it, a negative one (slice) floats it, sidespin bends it left."""
    x, y = heading[:2] / np.hypot(*heading[:2])
    return np.array([-y * topspin, x * topspin, sidespin])


def aim(start: Floats, target: Floats, seconds: float, spin: Floats) -> Floats:
    """The velocity that reaches `target` after `seconds` in free air: shoot, see the miss, correct, and repeat."""
    velocity: Floats = (target - start) / seconds + (0, 0, GRAVITY * seconds / 2)
    steps, axis = math.ceil(seconds / STEP), spin.tolist()
    for _ in range(6):
        state = [*start.tolist(), *velocity.tolist()]
        for _ in range(steps):
            state = advance(state, axis, seconds / steps)
        velocity = velocity + 1.3 * (target - state[:3]) / seconds  # drag eats about a quarter of a correction
    return velocity


def fly(time: float, start: Floats, velocity: Floats, spin: Floats, surface: Surface) -> BallPath:
    """The path of a ball that nobody touches again."""
    state, axis = [*start.tolist(), *velocity.tolist()], spin.tolist()
    times, positions, impacts = [time], [state[:3]], []
    while time < times[0] + FOLLOWED:
        after = advance(state, axis, STEP)
        x, y, z, vx, vy, vz = after
        share = 1.0  # of the step, which ends early at the ground or the net
        if z < RADIUS and vz > -ROLLING:
            after = [x, y, RADIUS, vx * (1 - STEP / 2), vy * (1 - STEP / 2), 0.0]
        elif z < RADIUS:
            share = (state[2] - RADIUS) / (state[2] - z)
            after, axis = rebound(advance(state, axis, share * STEP), axis, surface)
            impacts.append(Impact(time + share * STEP, "ground"))
        elif y * state[1] < 0 and abs(x) < NET_POST and z < net_height(x) + RADIUS:
            share = 0.99 * state[1] / (state[1] - y)
            after = [*advance(state, axis, share * STEP)[:3], 0.1 * vx, -0.05 * vy, 0.2 * vz]  # the mesh is slack
            impacts.append(Impact(time + share * STEP, "net"))
        if (back := abs(y) > BACK_WALL and y * vy > 0) or (abs(x) > SIDE_WALL and x * vx > 0):
            after[3:] = (0.6 * vx, -0.3 * vy, 0.6 * after[5]) if back else (-0.3 * vx, 0.6 * vy, 0.6 * after[5])
            impacts.append(Impact(time + share * STEP, "wall"))
        state, time = after, time + share * STEP
        times.append(time)
        positions.append(state[:3])
    return BallPath(np.array(times), np.array(positions), tuple(impacts))
