import numpy as np
import pytest

from minicomm.vision.hog import CLIP, hog, orientation_histograms


def plain_histograms(image, cell, bins):
    height, width = image.shape
    histograms = np.zeros((bins, height // cell, width // cell))
    for y, x in np.ndindex(height, width):
        dx = image[y, x + 1] - image[y, x - 1] if 0 < x < width - 1 else 0
        dy = image[y + 1, x] - image[y - 1, x] if 0 < y < height - 1 else 0
        for b, row, column in np.ndindex(histograms.shape):
            apart = abs((np.arctan2(dy, dx) / np.pi * bins - b + bins / 2) % bins - bins / 2)
            distances = apart, abs((y + 0.5) / cell - row - 0.5), abs((x + 0.5) / cell - column - 0.5)
            histograms[b, row, column] += np.hypot(dx, dy) * np.prod([max(1 - d, 0) for d in distances])
    return histograms


@pytest.mark.parametrize(("shape", "cell", "bins"), [((8, 12), 4, 9), ((10, 7), 3, 4), ((9, 9), 3, 3)])
def test_votes_match_a_loop_over_the_pixels(rng, shape, cell, bins):
    image = rng.integers(0, 4, shape).astype(float)  # few levels, so that many angles fall exactly on an axis
    expected = plain_histograms(image, cell, bins)
    np.testing.assert_allclose(orientation_histograms(image, cell, bins), expected, atol=1e-4)


@pytest.mark.parametrize("b", range(9))
def test_a_ramp_falls_in_the_bin_of_its_slope(b):
    y, x = np.mgrid[:20, :20]
    ramp = x * np.cos(b * np.pi / 9) + y * np.sin(b * np.pi / 9)
    assert hog(ramp)[:, 2, 2].argmax() == b


def test_brightness_contrast_and_sign_change_nothing(rng):
    image = rng.integers(0, 256, (24, 16), np.uint8)
    np.testing.assert_allclose(hog(image), hog(3 - image / 255), atol=1e-4)
    assert 0 < hog(image).max() <= np.float32(CLIP)


def test_a_blank_picture_has_empty_histograms():
    assert not hog(np.full((8, 8), 7)).any()


@pytest.mark.parametrize("shape", [(3, 8), (8, 8, 8)])
def test_a_wrong_shape_is_refused(shape):
    with pytest.raises(ValueError, match="expected a grey picture"):
        hog(np.zeros(shape))


def test_too_few_bins_are_refused():
    with pytest.raises(ValueError, match="at least 3 bins"):
        hog(np.zeros((8, 8)), bins=2)
