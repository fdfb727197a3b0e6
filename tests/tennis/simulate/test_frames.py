from itertools import islice

import numpy as np
import pytest

from minicomm.tennis.geometry import KEYPOINTS
from minicomm.tennis.simulate import render, simulate_point
from minicomm.tennis.simulate.frames import SOFTNESS, Mark, paint
from minicomm.tennis.simulate.truth import HIDDEN, VISIBLE, ball_pixels


def test_the_brush_equals_a_pixel_by_pixel_one_even_over_the_edge(rng):
    for _ in range(10):
        a, b = rng.uniform(-8, 28, (2, 2)) @ (1, 1j)
        picture, radius = np.zeros((16, 20, 3), np.uint8), rng.uniform(0.5, 4)
        paint(picture, Mark(a, b, radius, (200, 200, 200), 0.5))
        line = np.linspace(a, b, 2000)
        distance = np.array([[np.abs(line - complex(x, y)).min() for x in range(20)] for y in range(16)])
        np.testing.assert_allclose(picture[..., 0], 100 * np.clip((radius - distance) / SOFTNESS + 0.5, 0, 1), atol=1.1)


@pytest.mark.parametrize("surface", ["hard", "clay", "grass"])
def test_the_lines_are_where_the_panning_camera_says(surface):
    simulation = simulate_point(np.random.default_rng(1), "ace", surface=surface)
    times = simulation.frame_times(2)
    assert np.ptp(simulation.pan(times)) > 3
    for time, picture in zip(times, render(simulation, 2), strict=True):
        x, y = simulation.camera(time).project(np.c_[KEYPOINTS, np.zeros(14)]).round().astype(int).T
        assert np.median(picture[y, x].min(axis=1)) > 190
        offsets = []
        for x, y in simulation.camera(time).project([(0, depth, 0) for depth in np.linspace(-6, -1, 9)]):
            columns = np.arange(-4, 5) + round(x)
            blue = picture[round(y), columns, 2].astype(float)
            offsets.append(np.average(columns, weights=np.maximum(blue - blue.min() - 10, 0)) - x)
        assert abs(np.median(offsets)) < 0.3


def test_the_ball_shows_where_the_truth_says_unless_a_player_hides_it():
    simulation = simulate_point(np.random.default_rng(0), "winner", shots=4, surface="clay")
    pixels, visibility = ball_pixels(simulation, simulation.frame_times(20))
    colours = np.array([p[round(y) % 720, round(x) % 1280] for p, (x, y) in zip(render(simulation, 20), pixels)], int)
    yellowish = (colours[:, 1] > 135) & (colours[:, 1] - colours[:, 2] > 35) & (colours[:, 0] - colours[:, 1] < 50)
    assert yellowish[visibility == VISIBLE].mean() > 0.75
    assert (visibility == HIDDEN).sum() >= 3
    assert not yellowish[visibility == HIDDEN].any()


def test_rendering_repeats_exactly_at_any_size_and_each_frame_has_its_own_noise():
    simulation = simulate_point(np.random.default_rng(0), size=(213, 121))
    (first, second), (again, _) = (islice(render(simulation, 60), 2) for _ in range(2))
    assert (first.shape, first.dtype) == ((121, 213, 3), np.uint8)
    assert np.array_equal(first, again)
    assert 2 < np.std(first[-10:] - second[-10:].astype(int)) < 4
