import numpy as np
import pytest

from minicomm.vision.homography import transform
from minicomm.vision.mosaic import lay_out, median_background, warp


def shift(x, y):
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1.0]])


def test_tiles_are_within_a_pixel_of_warping_each_pixel():
    H = np.array([[1.08, 0.01, 9.3], [-0.01, 1.08, 12.6], [1e-5, 0, 1]])
    y, x = np.mgrid[:200, :200].astype(np.uint8)  # each pixel says where it is
    (got_x, within), (got_y, _) = warp(x, H, (152, 152)), warp(y, H, (152, 152))
    exact = transform(H, np.dstack([x, y])[:152, :152])
    assert within.all() and np.abs(np.dstack([got_x, got_y]) - exact).max() < 1


@pytest.mark.parametrize("count", [1, 2, 5, 8, 11])
def test_the_background_is_a_median_of_the_frames_that_see_each_pixel(rng, count):
    frames, corners = rng.integers(1, 255, (count, 32, 48), dtype=np.uint8), 8 * rng.integers(-2, 3, (count, 2))
    to_mosaic, shape = lay_out(np.array([shift(*corner) for corner in corners]), (32, 48))
    aligned = np.full((count, *shape), np.nan)
    for layer, frame, (x, y) in zip(aligned, frames, corners - corners.min(axis=0)):
        layer[y : y + 32, x : x + 48] = frame
    seen, ranked = np.isfinite(aligned).sum(axis=0), np.sort(aligned, axis=0)
    lower, upper = (np.take_along_axis(ranked, k[None].clip(0), axis=0)[0] for k in ((seen - 1) // 2, seen // 2))
    background = median_background(frames, to_mosaic, shape)
    assert np.where(seen > 0, (background == lower) | (background == upper), background == 0).all()
