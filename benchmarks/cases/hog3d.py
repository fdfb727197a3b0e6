"""HOG3D, which has no peer among the standard libraries."""

import numpy as np

from minicomm.vision.hog3d import hog3d

SIZE = "the 30 cubes of a 10-second point, each 12 frames of 32 x 32 pixels"


def workload(scale):
    cubes = np.random.default_rng(0).integers(0, 256, (round(30 * scale), 12, 32, 32), np.uint8)
    return lambda: [hog3d(cube) for cube in cubes]
