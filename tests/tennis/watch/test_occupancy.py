import numpy as np
import pytest

from minicomm.tennis.camera import Camera
from minicomm.tennis.watch.background import SURE
from minicomm.tennis.watch.players import (
    HEIGHT,
    JUMP_COST,
    STEP_COST,
    STRIDE,
    best_path,
    ground,
    person_scores,
    stature,
)

CAMERA = Camera.looking_at((0, -30, 10), (0, -2, 0), focal=800, size=(640, 360))


def step_cost(a, b):
    step = np.abs(np.subtract(a, b))
    short = STEP_COST * (step**2).sum(axis=-1)
    return np.where(step.max(axis=-1) <= STRIDE, short, JUMP_COST)


@pytest.mark.parametrize("start", [None, np.array([1, 20])])
def test_the_path_is_the_best_of_all_paths(rng, start):
    cells = np.array(list(np.ndindex(3, 26)))
    costs = step_cost(cells[:, None], cells)
    for _ in range(20):
        scores = rng.uniform(0.1, 4) * rng.random((3, 3, 26)) ** 20
        a, b, c = scores.reshape(3, -1)
        a = a if start is None else a - step_cost(start, cells)
        totals = a[:, None, None] - costs[:, :, None] + b[:, None] - costs + c
        assert totals[tuple(best_path(scores, start) @ (26, 1))] == pytest.approx(totals.max())


@pytest.mark.parametrize("height", [3, 10, 16])
def test_stature_agrees_with_a_pinhole_camera(height):
    camera = Camera.looking_at((0, -30, height), (0, -2, 0), focal=800, size=(640, 360))
    for x, y in (0, -12), (4, -5), (-3, 13):
        feet, head = camera.project([(x, y, 0), (x, y, HEIGHT)])
        assert stature(camera.homography, (x, y)) == pytest.approx(feet[1] - head[1], rel=0.15)


@pytest.mark.parametrize(("end", "x", "y"), [("near", -3, -11), ("near", 1, -3), ("far", 4, 13)])
def test_a_figure_scores_highest_where_it_stands(end, x, y):
    (left, bottom), (right, top) = CAMERA.project([(x - 0.25, y, 0), (x + 0.25, y, HEIGHT)]).round().astype(int)
    mask = np.zeros((360, 640), np.uint8)
    mask[top:bottom, left:right] = SURE**2
    scores = person_scores(mask, CAMERA.homography, end)
    found_x, found_y = ground(end).reshape(-1, 2)[scores.argmax()]
    assert abs(found_x - x) < 0.25
    assert abs(found_y - y) < 0.8


def test_a_broad_change_is_no_figure():
    mask = np.zeros((360, 640), np.uint8)
    mask[20:340, 20:620] = SURE**2
    assert not person_scores(mask, CAMERA.homography, "far")[:, 20:-20].any()
