import numpy as np
import pytest

from minicomm import vision
from minicomm.textbook import hough
from minicomm.vision.ridges import RADIUS, line_pixels, line_segments


@pytest.fixture(params=[hough.hough_lines, vision.hough_lines], ids=["textbook", "twin"])
def hough_lines(request):
    return request.param


def drawn(*segments, shape=(300, 400)):
    mask = np.zeros(shape, dtype=bool)
    for start, end in segments:
        x, y = np.rint(np.linspace(start, end, int(np.abs(np.subtract(end, start)).max()) + 1)).astype(int).T
        mask[y, x] = True
    return mask


def matches(lines, segments, within):
    """For each segment, how many of the lines pass within so many pixels of both its ends."""
    distances = np.abs(np.array(segments) @ [np.cos(lines.theta), np.sin(lines.theta)] - lines.rho)
    return (distances.max(axis=1) < within).sum(axis=1).tolist()


@pytest.mark.parametrize("seed", range(5))
def test_the_twin_gives_the_textbooks_votes_and_lines(seed):
    rng = np.random.default_rng(seed)
    mask = drawn(*rng.uniform(1, 299, (5, 2, 2))) | (rng.random((300, 400)) < 0.005)
    mask[0] = mask[:, 0] = False  # here 30 and 60 degrees put rho on the border of two cells
    plain, tuned = hough.hough_lines(mask, 5), vision.hough_lines(mask, 5)
    assert all(np.array_equal(a, b) for a, b in zip(plain, tuned))


@pytest.mark.parametrize("shape", [(50, 60), (1, 1)])
def test_a_blank_image_has_no_lines(hough_lines, shape):
    lines = hough_lines(drawn(shape=shape), 10)
    assert lines.theta.shape == lines.rho.shape == (0,) and not lines.accumulator.any()


@pytest.mark.parametrize("lean", [-2, -1, 0, 1, 2])
def test_horizontal_and_vertical_lines_come_once_each_also_across_the_wrap(hough_lines, lean):
    segments = [[(200, 0), (200 + lean, 299)], [(0, 100), (399, 100 + lean)], [(0, 150), (0, 299)]]
    lines = hough_lines(drawn(*segments), 30)
    assert matches(lines, segments, 3) == [1, 1, 1] and len(lines.theta) == 3
    assert ((lines.theta >= 0) & (lines.theta < np.pi)).all()


def test_a_short_line_is_found_beside_a_long_one_that_falls_between_two_cells(hough_lines):
    segments = [[(0, 100), (1199, 130)], [(600, 124), (640, 125)]]
    lines = hough_lines(drawn(*segments, shape=(300, 1200)), 30)
    assert len(lines.rho) == 2 and matches(lines, segments[:1], 10)[0] and matches(lines, segments[1:], 1) == [1]


def test_the_count_keeps_the_strongest(hough_lines):
    segments = [[(0, 50), (100, 50)], [(0, 100), (300, 100)], [(0, 150), (200, 150)]]
    assert hough_lines(drawn(*segments), 2).rho.tolist() == [100, 150]


def test_masks_of_any_type_give_the_same_lines_and_a_grey_picture_is_refused(hough_lines):
    mask = drawn([(5, 20), (50, 20)], shape=(40, 60))
    for each in mask.tolist(), mask * np.uint8(255), mask * np.float32(1):
        assert hough_lines(each, 3).rho.tolist() == [20]
    for wrong in np.arange(400).reshape(20, 20), np.dstack([mask] * 3), mask[0]:
        with pytest.raises(ValueError, match="expected a mask"):
            hough_lines(wrong, 3)


@pytest.mark.parametrize("seed", range(10))
def test_segments_are_those_that_were_drawn_in_speckle(seed):
    rng = np.random.default_rng(seed)
    angles = rng.uniform(0, np.pi) + np.array([0, 1, 2])
    arms = 90 * np.column_stack([np.cos(angles), np.sin(angles)])
    truth = rng.uniform(100, 200, (3, 1, 2)) + np.stack([-arms, arms], axis=1)
    white = line_pixels(drawn(*truth) | (rng.random((300, 400)) < 0.005))
    found = line_segments(white, *vision.hough_lines(white.mask, 10)[:2], 30).ends
    assert len(found) == 3
    for middle, arm in zip(truth.mean(axis=1), arms / 90):
        along, aside = ((found - middle) @ direction for direction in (arm, (-arm[1], arm[0])))
        [own] = np.flatnonzero(np.abs(aside).max(axis=1) < 1)
        # An end lacks neighbours for RADIUS, and pixels near a crossing have no direction for twice that.
        assert (np.abs(along[own]) < 91).all() and (np.abs(along[own]) > 90 - 3.5 * RADIUS).all()
