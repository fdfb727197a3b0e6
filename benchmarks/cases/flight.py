"""The 3-D fit of a shot to its track."""

import numpy as np

from minicomm.tennis.simulate import noisy_track, simulate_point
from minicomm.tennis.watch.flight import fit_flight

SIZE = "one shot, tracked at 30 frames a second"


def workload(scale):
    """The same serve, filmed at `scale` times the frame rate."""
    rng = np.random.default_rng(0)
    truth = simulate_point(rng, "ace")
    serve, times, track = truth.point.shots[0], truth.frame_times(30 * scale), noisy_track(rng, truth, 30 * scale)
    camera, feet = truth.camera(times), truth.joints(serve.time)[serve.end == "far"]["hips"][0, :2]
    return lambda: fit_flight(camera, times, track, serve.time, feet, overhead=True)
