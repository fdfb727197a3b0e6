import numpy as np
import pytest

from minicomm.vision.hough import ANGLES, SPREAD, THETAS, hough_lines
from minicomm.vision.ridges import RADIUS, line_pixels


def drawn(*segments, shape=(300, 400)):
    mask = np.zeros(shape, dtype=bool)
    for start, end in segments:
        x, y = np.rint(np.linspace(start, end, int(np.abs(np.subtract(end, start)).max()) + 1)).astype(int).T
        mask[y, x] = True
    return mask


def matches(lines, segments):
    """For each segment, how many of the lines pass within a pixel of both its ends."""
    distances = np.abs(np.array(segments) @ [np.cos(lines.theta), np.sin(lines.theta)] - lines.rho)
    return (distances.max(axis=1) < 1).sum(axis=1).tolist()


def test_the_accumulator_is_the_plain_transform_near_each_pixels_direction():
    pixels = line_pixels(drawn([(5, 5), (35, 25)], [(2, 0), (2, 29)], shape=(30, 40)))
    plain = np.zeros((ANGLES, 101), dtype=int)
    for (x, y), normal in zip(pixels.points, pixels.normals):
        for row, theta in enumerate(THETAS):
            apart = (row - round(normal / np.pi * ANGLES)) % ANGLES
            if min(apart, ANGLES - apart) <= SPREAD:
                plain[row, 50 + round(x * np.cos(theta) + y * np.sin(theta))] += 1
    assert plain.any() and (hough_lines(pixels, 10).accumulator == plain).all()


@pytest.mark.parametrize("shape", [(50, 60), (1, 1)])
def test_a_blank_image_has_no_lines(shape):
    lines = hough_lines(line_pixels(drawn(shape=shape)), 10)
    assert lines.theta.shape == (0,) and lines.ends.shape == (0, 2, 2) and not lines.accumulator.any()


@pytest.mark.parametrize("lean", [-2, -1, 0, 1, 2])
def test_horizontal_and_vertical_lines_come_once_each_also_across_the_wrap(lean):
    segments = [[(200, 0), (200 + lean, 299)], [(0, 100), (399, 100 + lean)], [(0, 150), (0, 299)]]
    lines = hough_lines(line_pixels(drawn(*segments)), 30)
    assert matches(lines, segments) == [1, 1, 1] and len(lines.theta) == 3
    assert ((lines.theta >= 0) & (lines.theta < np.pi)).all()


def test_a_short_line_is_found_beside_a_long_one():
    segments = [[(0, 100), (1199, 130)], [(600, 124), (640, 125)]]
    lines = hough_lines(line_pixels(drawn(*segments, shape=(300, 1200))), 30)
    assert matches(lines, segments) == [1, 1] and lines.pixels[0] > 25 * lines.pixels[1]


@pytest.mark.parametrize("seed", range(10))
def test_random_lines_in_speckle_are_found(seed):
    rng = np.random.default_rng(seed)
    angles = rng.uniform(0, np.pi) + np.array([0, 1, 2])
    arms = 90 * np.column_stack([np.cos(angles), np.sin(angles)])
    segments = rng.uniform(100, 200, (3, 1, 2)) + np.stack([-arms, arms], axis=1)
    lines = hough_lines(line_pixels(drawn(*segments) | (rng.random((300, 400)) < 0.005)), 30)
    assert matches(lines, segments) == [1, 1, 1] and len(lines.theta) == 3


def test_the_ends_are_those_of_the_segment():
    [ends] = hough_lines(line_pixels(drawn([(50, 40), (330, 200)])), 30).ends
    assert np.allclose(sorted(ends.tolist()), [(50, 40), (330, 200)], atol=RADIUS)  # the last pixels lack neighbours


def test_max_lines_keeps_the_strongest():
    segments = [[(0, 50), (100, 50)], [(0, 100), (300, 100)], [(0, 150), (200, 150)]]
    assert matches(hough_lines(line_pixels(drawn(*segments)), 30, max_lines=2), segments) == [0, 1, 1]


def test_one_vote_is_no_line():
    with pytest.raises(ValueError, match="at least 2 votes"):
        hough_lines(line_pixels(drawn()), 1)
