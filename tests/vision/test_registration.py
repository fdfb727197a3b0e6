import numpy as np
import pytest
from scipy.ndimage import gaussian_filter, map_coordinates

from minicomm.vision.fast_pixels import halve
from minicomm.vision.homography import at_half_size, fit_homography, transform
from minicomm.vision.registration import PATCH, Keyframe, patches

CORNERS = np.array([(0, 0), (400, 0), (0, 300), (400, 300)])
GRID = np.stack(np.meshgrid(np.arange(400), np.arange(300)), axis=2)


def texture(rng):
    return (128 + 400 * gaussian_filter(rng.normal(size=(300, 400)), 2)).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize("seed", range(5))
def test_a_known_motion_is_recovered_despite_a_fixed_caption(seed):
    rng = np.random.default_rng(seed)
    first, H = texture(rng), fit_homography(CORNERS, CORNERS + rng.uniform(-4, 4, 2) + rng.uniform(-1, 1, (4, 2)))
    second = map_coordinates(first, transform(np.linalg.inv(H), GRID).transpose(2, 0, 1)[::-1], mode="nearest")
    second[220:, :150] = first[220:, :150]
    found = Keyframe.of(first).register(second, np.eye(3), rng)
    assert np.abs(transform(found.H, CORNERS) - transform(H, CORNERS)).max() < 0.4


def test_a_blank_picture_has_no_motion_to_find(rng):
    blank = np.zeros((300, 400), np.uint8)
    for first, second in (blank, blank), (texture(rng), blank):
        with pytest.raises(ValueError):
            Keyframe.of(first).register(second, np.eye(3), rng)


def test_patches_are_bilinear_samples(rng):
    image, centres = texture(rng), rng.uniform(20, 280, (7, 2))
    offsets = np.mgrid[:PATCH, :PATCH].reshape(2, -1) - PATCH // 2
    plain = np.array([map_coordinates(image / 1, centre[::-1, None] + offsets, order=1) for centre in centres])
    assert np.allclose(patches(image, centres), plain - plain.mean(axis=1, keepdims=True), atol=1e-3)


def test_halving_is_a_mean_and_halves_a_shift(rng):
    image = rng.integers(256, size=(9, 12), dtype=np.uint8)
    assert np.abs(halve(image) - image[:8].reshape(4, 2, 6, 2).mean(axis=(1, 3))).max() <= 0.5
    assert np.allclose(at_half_size(np.array([[1, 0, 6], [0, 1, -2], [0, 0, 1]]))[:2, 2], (3, -1))
