import numpy as np
from scipy.ndimage import map_coordinates

from minicomm.vision.patch import Box, cut_patch


def test_enlarging_is_bilinear_interpolation_with_the_border_repeated(rng):
    image = rng.random((20, 30))
    for _ in range(30):
        box = Box(*rng.uniform(-10, 40, 2), *rng.uniform(2, 12, 2))
        rows = box.y + box.height * (np.arange(12) - 5.5) / 12
        columns = box.x + box.width * (np.arange(16) - 7.5) / 16
        expected = map_coordinates(image, np.meshgrid(rows, columns, indexing="ij"), order=1, mode="nearest")
        np.testing.assert_allclose(cut_patch(image, box, (12, 16)), expected, atol=1e-4)


def test_shrinking_averages_fine_stripes_away():
    stripes = np.tile([0, 200], (64, 32)).astype(np.uint8)
    np.testing.assert_allclose(cut_patch(stripes, Box(30, 30, 32, 32), (8, 8)), 100, atol=1e-3)


def test_colour_is_averaged_and_transparency_dropped(rng):
    image = rng.integers(0, 256, (20, 20, 4), np.uint8)
    box = Box(9, 11, 10, 8)
    expected = cut_patch(image[..., :3].mean(axis=2), box, (4, 4))
    np.testing.assert_allclose(cut_patch(image, box, (4, 4)), expected, atol=1e-3)
