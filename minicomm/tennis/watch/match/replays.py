"""A replay is a point in which the ball and both players do just what they did before, perhaps more slowly.

It is known only from the camera that showed the point itself; from another, the court is seldom found at all.
"""

import numpy as np

from minicomm.tennis.scene import Scene
from minicomm.vision.arrays import Floats

RATES = 1 / np.arange(1, 5.01, 0.05)  # seconds of play in a second of replay
SIMPLEX = np.array([[0, 0], [0.05, 0], [0, 0.01]])  # the first steps of the search, in the start and the rate
NO_FIT = 1e6  # pixels
SAME = 0.04  # heights of the near player: 7 cm where he stands, and as many pixels elsewhere
SHARED = 0.6  # of the later sightings of the ball must have one to be compared with
FEWEST = 15  # sightings


def is_replay(later: Scene, earlier: Scene) -> bool:
    """Whether some rate, and some pairing of a shot with the replay's first, lays one scene over the other."""
    from scipy.optimize import minimize  # slow to import, and a clip of one point never needs it

    first, in_play = later.point.shots[0], ~np.isnan(later.ball[:, 0])
    in_play &= (later.times >= first.time) & (later.times <= later.point.decided)
    if in_play.sum() < FEWEST or np.isnan(later.boxes[:, 0]).all():
        return False
    tolerance = SAME * np.nanmedian(later.boxes[:, 0, 3] - later.boxes[:, 0, 1])
    tracks, before, elapsed = _tracks(later)[in_play], _tracks(earlier), later.times[in_play] - first.time

    def misfit(clock: Floats, track: int = 0) -> float:
        """The median distance, if the replay begins at `clock[0]` and runs at the rate `clock[1]`."""
        gaps = _distances(clock[0] + clock[1] * elapsed, earlier.times, before[:, track], tracks[:, track])
        return float(np.median(gaps)) if len(gaps) >= SHARED * len(elapsed) else 0.0 if track else NO_FIT

    clocks = [np.array([shot.time, rate]) for shot in earlier.point.shots if shot.end == first.end for rate in RATES]
    if not clocks or misfit(rough := min(clocks, key=misfit)) == NO_FIT:
        return False
    clock = minimize(misfit, rough, method="Nelder-Mead", options={"initial_simplex": rough + SIMPLEX}).x
    players = max(misfit(clock, 1), misfit(clock, 2))
    return bool(misfit(clock) < tolerance and players < 3 * tolerance)  # a box is less exact than a ball


def _tracks(scene: Scene) -> Floats:
    """(T, 3, 2): the ball and the middles of the two players."""
    return np.concatenate([scene.ball[:, None], (scene.boxes[..., :2] + scene.boxes[..., 2:]) / 2], axis=1)


def _distances(times: Floats, earlier_times: Floats, earlier: Floats, later: Floats) -> Floats:
    """From the later track to the earlier one at `times`, where both are known."""
    then = np.column_stack([np.interp(times, earlier_times, axis, np.nan, np.nan) for axis in earlier.T])
    gaps = np.hypot(*(later - then).T)
    return np.asarray(gaps[~np.isnan(gaps)])
