"""A replay is a point in which the ball and both players do just what they did before, perhaps more slowly.

It is known only from the camera that showed the point itself; from another, the court is seldom found at all.
"""

import numpy as np

from minicomm.tennis.scene import Scene
from minicomm.vision.arrays import Floats

RATES = 1 / np.arange(1, 5.01, 0.05)  # seconds of play in a second of replay
SHIFTS = np.linspace(-0.1, 0.1, 7)  # seconds by which one shot may be timed differently in the two
SAME = 0.04  # heights of the near player: 7 cm where he stands, and as many pixels elsewhere
SHARED = 0.6  # of the later sightings of the ball must have one to be compared with
FEWEST = 15  # sightings


def is_replay(later: Scene, earlier: Scene) -> bool:
    """Whether some rate, and some pairing of a shot with the replay's first, lays one scene over the other."""
    first, in_play = later.point.shots[0], ~np.isnan(later.ball[:, 0])
    in_play &= (later.times >= first.time) & (later.times <= later.point.decided)
    if in_play.sum() < FEWEST or np.isnan(later.boxes[:, 0]).all():
        return False
    tolerance = SAME * np.nanmedian(later.boxes[:, 0, 3] - later.boxes[:, 0, 1])
    starts = [shot.time + shift for shot in earlier.point.shots if shot.end == first.end for shift in SHIFTS]
    tracks, before = _tracks(later)[in_play], _tracks(earlier)
    for rate in RATES:
        for start in starts:
            times = start + rate * (later.times[in_play] - first.time)
            ball = _distances(times, earlier.times, before[:, 0], tracks[:, 0])
            if len(ball) >= SHARED * len(times) and np.median(ball) < tolerance:
                players = [_distances(times, earlier.times, before[:, k], tracks[:, k]) for k in (1, 2)]
                if all(np.median(gaps) < 3 * tolerance for gaps in players if len(gaps)):  # a box is less exact
                    return True
    return False


def _tracks(scene: Scene) -> Floats:
    """(T, 3, 2): the ball and the middles of the two players."""
    return np.concatenate([scene.ball[:, None], (scene.boxes[..., :2] + scene.boxes[..., 2:]) / 2], axis=1)


def _distances(times: Floats, earlier_times: Floats, earlier: Floats, later: Floats) -> Floats:
    """From the later track to the earlier one at `times`, where both are known."""
    then = np.column_stack([np.interp(times, earlier_times, axis, np.nan, np.nan) for axis in earlier.T])
    gaps = np.hypot(*(later - then).T)
    return np.asarray(gaps[~np.isnan(gaps)])
