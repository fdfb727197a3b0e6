"""The ball's path: the equations of physics.py step by step, and what the net and the walls do to it.

>>> start, target = np.array([0, -12, 1]), np.array([2, 9, RADIUS])
>>> spin = spin_vector(target - start, topspin=0.2)
>>> path = fly(0.0, start, aim(start, target, 1.1, spin), spin, "hard")
>>> landing = path.impacts[0]
>>> landing.on, round(landing.time, 1), path.at(landing.time).round(1).tolist()
('ground', 1.1, [2.0, 9.0, 0.0])
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from minicomm.tennis.geometry import NET_POST
from minicomm.tennis.physics import GRAVITY, RADIUS, Surface, advance, net_height, rebound
from minicomm.vision.arrays import Floats

STEP = 0.01  # s
FOLLOWED = 5.0  # s: longer than a lob, its second bounce and the rest of a clip
BACK_WALL, SIDE_WALL = 18.5, 10.0  # m from the centre
ROLLING = 0.4  # m/s: a ball that falls slower than this stays down


@dataclass(frozen=True)
class Impact:
    time: float
    on: Literal["ground", "net", "wall"]


@dataclass(frozen=True)
class BallPath:
    times: Floats  # (N,) seconds, rising
    positions: Floats  # (N, 3) metres
    impacts: tuple[Impact, ...] = ()

    def at(self, times: ArrayLike) -> Floats:
        """The positions (..., 3) at any times."""
        return np.stack([np.interp(np.asarray(times, float), self.times, axis) for axis in self.positions.T], axis=-1)

    def then(self, later: "BallPath") -> "BallPath":
        """This path until `later` starts, and `later` from there."""
        before = self.times < later.times[0]
        impacts = tuple(impact for impact in self.impacts if impact.time < later.times[0])
        times, positions = np.r_[self.times[before], later.times], np.r_[self.positions[before], later.positions]
        return BallPath(times, positions, impacts + later.impacts)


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
