"""Hits and bounces in a ball track."""

import numpy as np

from minicomm.tennis.simulate import noisy_track, simulate_point
from minicomm.tennis.watch.events import find_events
from minicomm.tennis.watch.model import load_vision_model

SIZE = "the ball's track in the 250 frames of a 10-second point"


def workload(scale):
    rng, model = np.random.default_rng(0), load_vision_model().events
    point = noisy_track(rng, simulate_point(rng, shots=8), fps=25)
    positions = np.resize(point, (round(250 * scale), 2))
    return lambda: find_events(model, np.arange(len(positions)) / 25, positions)
