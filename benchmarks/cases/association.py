"""Layered data association, on a ball among clutter."""

import numpy as np

from minicomm.vision.association import associate

SIZE = "200 frames of 6 candidates"
FRAMES = 200


def workload(scale):
    rng = np.random.default_rng(0)
    times = np.arange(round(FRAMES * scale)) / 25
    positions = rng.uniform(0, (1280, 720), (len(times), 6, 2))
    positions[:, 0] = np.column_stack([640 + 300 * np.sin(times), 600 - 400 * np.abs(np.sin(2 * times))])
    return lambda: associate(times, positions, np.ones((len(times), 6)))
