"""Registration and the median background, on a clip that pans."""

import itertools

import numpy as np
from scipy.ndimage import gaussian_filter

from minicomm.vision.mosaic import lay_out, median_background
from minicomm.vision.registration import Keyframe

SIZE = "registering 200 frames of 640 by 360, and their background from 11"
FRAMES = 200


def workload(scale):
    rng = np.random.default_rng(0)
    scene = (128 + 400 * gaussian_filter(rng.normal(size=(360, 700)), 2)).clip(0, 255).astype(np.uint8)
    lefts = (30 - 30 * np.cos(np.arange(round(FRAMES * scale)) / 20)).round().astype(int)
    frames = [scene[:, left : left + 640] for left in lefts]

    def work():
        keyframe = Keyframe.of(frames[0])
        follow = itertools.accumulate(frames[1:], lambda H, f: keyframe.register(f, H, rng).H, initial=np.eye(3))
        to_mosaic, shape = lay_out(np.linalg.inv(list(follow)), frames[0].shape)
        chosen = np.linspace(0, len(frames) - 1, 11).astype(int)
        return median_background([frames[k] for k in chosen], to_mosaic[chosen], shape)

    return work
