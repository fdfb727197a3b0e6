"""A figure that runs between waypoints and swings a racket through key poses.

A pose is in the player's own axes (towards the racket side, forward, up), so one table serves both ends and both hands.

>>> swing = Swing(1.0, "forehand", np.array([3.05, -11.6, 0.8]))
>>> Player("near", "right", [(0, 0, -12), (1, 2, -12)], [swing]).joints(np.ones(1))["racket"].round(2).tolist()
[[3.05, -11.6, 0.8]]
"""

from dataclasses import dataclass, field

import numpy as np

from minicomm.arrays import Floats
from minicomm.tennis.point import End, Hand, Stroke

Joints = dict[str, Floats]  # each joint's positions on the court, (T, 3)

# Each row: seconds from contact; racket hand; racket head; other hand; turn of the shoulders (radians); rise (m).
READY = np.array([0.1, 0.35, 1.0, -0.05, 0.7, 1.25, -0.08, 0.4, 1.05, 0.0, -0.08])
_FOREHAND = [
    (-0.40, 0.45, -0.2, 1.3, 0.5, -0.3, 1.75, 0.3, 0.25, 1.3, 1.2, -0.08),
    (-0.15, 0.5, -0.45, 0.95, 0.6, -0.9, 0.9, 0.25, 0.55, 1.3, 1.3, -0.16),
    (0.00, 0.58, 0.3, 0.98, 1.05, 0.4, 1.0, -0.35, 0.2, 1.2, 0.0, -0.05),
    (0.12, 0.05, 0.6, 1.4, -0.15, 0.8, 1.8, -0.4, 0.0, 1.2, -0.8, 0.04),
    (0.30, -0.35, 0.1, 1.4, -0.55, -0.3, 1.4, -0.4, -0.1, 1.15, -1.3, -0.03),
]
_BACKHAND = [
    (-0.40, -0.35, -0.1, 1.15, -0.5, -0.35, 1.55, -0.38, -0.15, 1.2, -1.3, -0.1),
    (-0.15, -0.35, -0.3, 0.85, -0.5, -0.75, 0.8, -0.38, -0.36, 0.85, -1.7, -0.2),
    (0.00, -0.45, 0.35, 0.98, -0.95, 0.4, 1.0, -0.52, 0.35, 0.98, -0.6, -0.08),
    (0.12, 0.0, 0.6, 1.4, 0.0, 0.9, 1.75, -0.03, 0.63, 1.45, 0.4, 0.0),
    (0.30, 0.35, 0.15, 1.55, 0.5, -0.3, 1.65, 0.3, 0.1, 1.6, 1.1, -0.03),
]
_SERVE = [
    (-1.30, 0.15, 0.35, 1.0, 0.05, 0.8, 1.05, 0.05, 0.45, 1.0, 1.1, 0.0),
    (-0.85, 0.3, -0.45, 1.0, 0.35, -0.85, 0.8, 0.2, 0.5, 1.65, 1.3, 0.0),
    (-0.40, 0.3, -0.4, 1.6, 0.2, -0.35, 2.1, 0.1, 0.25, 1.95, 1.4, -0.2),
    (-0.12, 0.3, -0.2, 1.85, 0.25, -0.4, 1.4, -0.1, 0.35, 1.5, 0.8, 0.1),
    (0.00, 0.18, 0.3, 2.3, 0.1, 0.4, 2.8, -0.15, 0.2, 1.3, -0.2, 0.22),
    (0.13, 0.15, 0.7, 1.45, 0.2, 1.1, 1.2, -0.3, 0.0, 1.1, -0.7, 0.05),
    (0.35, -0.25, 0.35, 0.85, -0.6, 0.1, 0.6, -0.4, -0.3, 1.1, -1.0, -0.18),
]
KEY_POSES = {"forehand": _FOREHAND, "backhand": _BACKHAND, "serve": _SERVE, "overhead": _SERVE[2:]}
EASING = 0.35  # s from the ready pose to the first key pose, and back from the last
STRIDE = 2.2  # m covered in two steps
VOLLEY_SWING = 0.4  # a volley is a punch: this share of the full swing


@dataclass(frozen=True)
class Swing:
    time: float
    stroke: Stroke
    position: Floats  # of the ball at contact
    volley: bool = False

    @property
    def end(self) -> End:
        return "near" if self.position[1] < 0 else "far"

    def change(self, times: Floats) -> Floats:
        """What the swing adds to the ready pose, (T, 11)."""
        keys, contact = np.array(KEY_POSES[self.stroke]), _contact_pose(self.stroke)
        moments, poses = keys[:, 0], contact + (VOLLEY_SWING if self.volley else 1) * (keys[:, 1:] - contact)
        reach = (self.position[2] - contact[5]) * np.exp(-((moments / 0.2) ** 2))
        poses[:, [2, 5, 10]] += reach[:, None] * (0.7, 1, 0.15)  # hand, racket and hips go to the ball
        moments = self.time + np.r_[moments[0] - EASING, moments, moments[-1] + EASING]
        return np.stack([np.interp(times, moments, np.r_[0, column, 0]) for column in (poses - READY).T], axis=1)


@dataclass(frozen=True)
class Player:
    end: End
    hand: Hand
    waypoints: list[tuple[float, ...]] = field(default_factory=list)  # time, x, y
    swings: list[Swing] = field(default_factory=list)

    @property
    def axes(self) -> Floats:
        """The signs that turn the player's own axes into the court's."""
        forward = 1.0 if self.end == "near" else -1.0
        return np.array([forward if self.hand == "right" else -forward, forward, 1])

    def stance(self, swing: Swing) -> Floats:
        """Where to stand, (x, y), to meet the ball."""
        return (swing.position - self.axes * _contact_pose(swing.stroke)[3:6])[:2]

    def run(self, time: float, goal: Floats, speed: float) -> None:
        """Go as far towards `goal` as `speed` allows by `time`."""
        since, *place = self.waypoints[-1]
        share = min(1.0, speed * (time - since) / max(float(np.linalg.norm(goal - place)), 1e-9))
        self.waypoints.append((time, *(place + share * (goal - place))))

    def feet(self, times: Floats) -> Floats:
        """The ground under the player, (T, 3), who speeds up and slows down between waypoints."""
        moments, x, y = np.transpose(self.waypoints)
        numbers = np.arange(len(moments))
        leg, share = np.divmod(np.interp(times, moments, numbers), 1)
        eased = leg + share**2 * (3 - 2 * share)
        return np.stack([np.interp(eased, numbers, x), np.interp(eased, numbers, y), np.zeros(len(times))], axis=1)

    def joints(self, times: Floats) -> Joints:
        """Limb 1 is on the racket's side, limb 2 on the other."""
        pose = READY + sum((swing.change(times) for swing in self.swings), np.zeros((len(times), 1)))
        turn, rise = pose[:, 9:10], pose[:, 10:] + 0.025 * np.sin(12 * times)[:, None]  # never still on the toes
        up = np.array([0, 0, 1.0])
        across = np.hstack([np.cos(turn), -np.sin(turn), 0 * turn])
        run, phase = self._gait(times)
        hips = up * (0.98 + rise)
        neck = hips + (0, 0.12, 0.5) + 0.15 * run
        own = {"hips": hips, "neck": neck, "middle": (hips + neck) / 2, "head": neck + (0, 0.04, 0.2)}
        own |= {"chest": (hips + 3 * neck) / 4, "hand 1": pose[:, 0:3], "racket": pose[:, 3:6], "hand 2": pose[:, 6:9]}
        for limb, side in ("1", 1), ("2", -1):
            shoulder, hip = neck + side * 0.19 * across - 0.05 * up, hips + side * 0.1 * across
            pace = np.linalg.norm(run, axis=1, keepdims=True)
            lift = 0.25 * pace * np.maximum(side * np.cos(phase), 0) + np.maximum(rise, 0)
            foot = side * (0.33 - 0.2 * pace) * (across + (1, 0, 0)) / 2 + side * 0.55 * run * np.sin(phase)
            foot += up * (0.05 + lift)
            own |= {f"shoulder {limb}": shoulder, f"hip {limb}": hip, f"foot {limb}": foot}
            own[f"elbow {limb}"] = (shoulder + own[f"hand {limb}"]) / 2 + side * 0.08 * across - 0.07 * up
            own[f"knee {limb}"] = (hip + foot) / 2 + (side * 0.04, 0.14, 0) + 0.1 * run
        feet = self.feet(times)
        return {name: feet + self.axes * joint for name, joint in own.items()}

    def _gait(self, times: Floats) -> tuple[Floats, Floats]:
        """The direction of the run (T, 3), of length 1 at a sprint, and the phase of the stride (T, 1)."""
        velocity = self.axes * (self.feet(times + 0.05) - self.feet(times - 0.05)) / 0.1
        run = velocity / np.hypot(np.linalg.norm(velocity, axis=1, keepdims=True), 1.5)
        grid = np.linspace(self.waypoints[0][0], self.waypoints[-1][0], 500)
        covered = np.r_[0, np.linalg.norm(np.diff(self.feet(grid), axis=0), axis=1).cumsum()]
        return run, 2 * np.pi / STRIDE * np.interp(times, grid, covered)[:, None]


def _contact_pose(stroke: Stroke) -> Floats:
    return np.array(next(pose for moment, *pose in KEY_POSES[stroke] if moment == 0))
