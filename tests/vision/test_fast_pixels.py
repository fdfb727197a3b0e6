import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

from minicomm.vision.fast_pixels import difference, dilate, double, lower_median, squares


@pytest.mark.parametrize("count", range(1, 13))
def test_each_operation_equals_its_library_call(count):
    rng = np.random.default_rng(count)
    images = rng.integers(0, 256, (count, *rng.integers(1, 20, 2)), np.uint8)
    for image in images[0], images[0].T, images[0, ::-1, ::2]:
        assert np.array_equal(double(image), image.repeat(2, axis=0).repeat(2, axis=1))
        assert np.array_equal(dilate(image), ndimage.maximum_filter(image, 3))
        assert np.array_equal(squares(image, side := min(*image.shape, 3)), sliding_window_view(image, (side, side)))
    assert np.array_equal(dilate(images), ndimage.maximum_filter(images, 3, axes=(1, 2)))
    assert np.array_equal(difference(images[0], images[-1]), np.abs(images[0].astype(int) - images[-1]))
    assert np.array_equal(lower_median(images), np.sort(images, axis=0)[(count - 1) // 2])
