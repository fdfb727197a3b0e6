import numpy as np
import pytest

from minicomm.vision.ridges import line_pixels, ridge_mask


def distance_from_line(degrees):
    y, x = np.mgrid[-40:41, -40:41]
    return x * np.cos(np.radians(degrees)) + y * np.sin(np.radians(degrees))


def test_the_mask_is_that_of_a_loop_over_the_pixels(rng):
    grey, reach, contrast = rng.integers(0, 256, (20, 24), dtype=np.uint8), 2, 15

    def excess(image, y, x):
        before, here, after = (image[y + step, x - 1 : x + 2].sum(dtype=int) for step in (-reach, 0, reach))
        return here - max(before, after)

    def peaks(image, y, x):
        before, here, after = (excess(image, y + step, x) for step in (-1, 0, 1))
        return here >= 3 * contrast and before < here >= after

    def is_ridge(y, x):
        return (peaks(grey, y, x) or peaks(grey.T, x, y)) and excess(grey, y, x) + excess(grey.T, x, y) > 0

    plain = [[is_ridge(y, x) for x in range(3, 21)] for y in range(3, 17)]
    assert np.any(plain) and (ridge_mask(grey, reach, contrast)[3:17, 3:21] == plain).all()


@pytest.mark.parametrize("degrees", range(0, 180, 13))
@pytest.mark.parametrize(("ground", "paint"), [(120, 120), (15, 25)], ids=["sun", "shadow"])
def test_a_line_gives_its_centre_and_its_direction(degrees, ground, paint):
    distance = distance_from_line(degrees)
    pixels = line_pixels(ridge_mask((ground + paint * np.exp(-(distance**2) / 4)).astype(np.uint8), 5, 10))
    x, y = pixels.points.T.astype(int)
    turn = (np.degrees(pixels.normals) - degrees + 90) % 180 - 90
    assert len(x) >= 60 and np.abs(distance[y, x]).max() < 1.5
    assert np.mean(np.abs(turn) < 6) > 0.8 and np.percentile(np.abs(turn), 90) < 8


@pytest.mark.filterwarnings("ignore:the picture's lines are dark")
def test_edges_and_dark_lines_are_no_ridges():
    distance = distance_from_line(30)
    for bright in distance > 0, np.abs(distance) > 1:
        assert not ridge_mask((200 * bright).astype(np.uint8), 5, 10).any()


def test_texture_has_no_direction(rng):
    mask = rng.random((100, 100)) < 0.2
    assert len(line_pixels(mask).points) < 0.01 * mask.sum()


def test_a_mask_with_channels_is_refused():
    with pytest.raises(ValueError, match=r"mask \(height, width\)"):
        line_pixels(np.zeros((5, 5, 3), dtype=bool))
