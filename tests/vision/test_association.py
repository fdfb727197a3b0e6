import itertools

import numpy as np
import pytest

from minicomm.vision import association
from minicomm.vision.association import NONE, Tracklets, associate, best_path


def bouncing(times):
    return np.column_stack([100 + 250 * times, 500 - 300 * np.abs(np.sin(2.5 * times))])


@pytest.mark.parametrize("seed", range(5))
def test_the_ball_is_found_through_clutter_gaps_and_uneven_times(seed):
    rng = np.random.default_rng(seed)
    times = np.sort(rng.choice(110, 100, replace=False)) / 30
    positions, place = rng.uniform(0, (1280, 720), (100, 6, 2)), rng.integers(6, size=100)
    detected = rng.random(100) > 0.1
    positions[detected, place[detected]] = bouncing(times[detected]) + rng.normal(0, 0.5, (detected.sum(), 2))
    chosen = associate(times, positions, np.full((100, 6), 0.5)).chosen
    assert np.mean(chosen[detected] == place[detected]) > 0.9 and (chosen[~detected] == NONE).all()


@pytest.mark.parametrize("frames", [0, 1, 2, 100])
def test_clutter_alone_gives_no_track(rng, frames):
    for positions in rng.uniform(0, 720, (frames, 6, 2)), np.full((frames, 6, 2), np.nan):
        assert (associate(np.arange(frames) / 25, positions, np.zeros((frames, 6))).chosen == NONE).all()


def test_a_jump_begins_a_new_piece():
    times = np.arange(40) / 25
    ball = bouncing(times) + np.where(times < 0.8, 0, 500)[:, None]
    assert associate(times, ball[:, None], np.ones((40, 1))).pieces.tolist() == [0] * 20 + [1] * 20


def path_score(path, tracklets, positions, rewards):
    """The score of one path, step by step, as the module's docstring defines it."""
    total, last = 0.0, None
    for s in path:
        supports = [
            row for row in zip(tracklets.frames[s], tracklets.supports[s], tracklets.speeds[s]) if row[1] != NONE
        ]
        new = [row for row in supports if last is None or row[0] > last[0]]
        if not new:
            return -np.inf
        total += sum(rewards[t, k] + min(speed / association.QUICK, 1) for t, k, speed in new)
        cost = association.FRESH_START
        if last is not None:
            gap, distance = new[0][0] - last[0], np.linalg.norm(positions[new[0][:2]] - positions[last[:2]])
            pace = 1.3 * max(last[2], new[0][2]) + 2 * association.ACROSS
            if last[:2] in [row[:2] for row in supports]:
                cost = 0
            elif distance < min(pace * gap, 2 * association.MAX_STEP):
                cost = min(cost, association.TURN + association.PER_FRAME_UNSEEN * gap)
        total, last = total - cost, new[-1]
    return total


@pytest.mark.parametrize("seed", range(10))
def test_the_best_path_is_the_best_of_all(seed):
    rng = np.random.default_rng(seed)
    positions, rewards = rng.uniform(0, 60, (24, 2, 2)), rng.normal(3, 3, (24, 2))
    supports = rng.integers(NONE, 2, (5, 7))
    supports[:, 3] = 0
    tracklets = Tracklets(rng.integers(17, size=(5, 1)) + np.arange(7), supports, rng.uniform(0, 15, (5, 7)))
    every = (path for length in range(6) for path in itertools.permutations(range(5), length))
    path, _, score = best_path(tracklets, positions, rewards)
    assert score == pytest.approx(max(path_score(path, tracklets, positions, rewards) for path in every))
    assert score == pytest.approx(path_score(path, tracklets, positions, rewards))
