import numpy as np
import pytest

from minicomm.tennis.watch.events import NEIGHBOURS, RIDGE, SeenBall, fit_corners, motion_features


def bouncing(times):
    """A ball whose velocity jumps by (-40, -500) pixels a second at time 0."""
    return [600, 400] + np.outer(times, [90, 30]) + np.outer(times**2, [0, 200]) + np.outer(abs(times), [-20, -250])


def test_a_corner_is_found_in_a_gap_between_uneven_samples(rng):
    times = np.sort(rng.uniform(-1, 1, 70))
    times = times[abs(times) > 0.06]
    moments = np.linspace(-0.2, 0.2, 21)
    corners = fit_corners(SeenBall(times, bouncing(times)), moments, window=0.3)
    assert moments[corners.gain.argmax()] == pytest.approx(0)
    assert corners.jump[10] == pytest.approx([-40, -500], rel=0.1)
    assert corners.velocity[10] == pytest.approx([90, 30], rel=0.1)


def test_corners_match_one_least_squares_fit_at_a_time(rng):
    ball = SeenBall(np.sort(rng.uniform(0, 2, 50)), rng.normal(300, 40, (50, 2)))
    moments = rng.uniform(-0.1, 2.1, 20)
    for moment, jump in zip(moments, fit_corners(ball, moments, 0.3).jump):
        used = np.r_[np.where(ball.times < moment)[0][-NEIGHBOURS:], np.where(ball.times >= moment)[0][:NEIGHBOURS]]
        s = (ball.times[used, None] - moment) / 0.3
        A = np.vstack([np.exp(-(s**2)) * np.hstack([s**0, s, s**2, abs(s)]), RIDGE**0.5 * np.eye(4)])
        p = np.vstack([np.exp(-(s**2)) * (ball.positions[used] - ball.at(moment)), np.zeros((4, 2))])
        assert jump == pytest.approx(2 * np.linalg.lstsq(A, p)[0][3] / 0.3)


def test_strays_are_dropped_but_a_sharp_corner_is_kept():
    times = np.arange(-20, 21) / 30
    positions = 4 * bouncing(times)
    positions[8] += 80
    positions[30] = np.nan
    assert SeenBall.of(times, positions).times.tolist() == np.delete(times, [8, 30]).tolist()


def test_features_ignore_a_mirror_a_sideways_shift_and_the_clock(rng):
    times = np.arange(-20, 21) / 30
    positions, moments = bouncing(times) + rng.normal(size=(41, 2)), rng.uniform(-0.6, 0.6, 30)
    mirrored = SeenBall(times + 100, positions * [-1, 1] + [900, 0])
    expected = motion_features(SeenBall(times, positions), moments)
    np.testing.assert_allclose(motion_features(mirrored, moments + 100), expected, atol=1e-5)
