import json

import numpy as np
import pytest

from minicomm.tennis.camera import Camera
from minicomm.tennis.geometry import KEYPOINTS
from minicomm.vision.homography import fit_homography

SIZE = (1280, 720)
GROUND = np.c_[KEYPOINTS, np.zeros(14)]
AIR = GROUND + (0, 0, 2)


def test_projection_follows_similar_triangles():
    camera = Camera.looking_at((0, -20, 1), (0, 0, 1), 1000, (101, 51))
    assert camera.project((2, 0, 2)) == pytest.approx((50 + 100, 25 - 50))
    assert camera.depth((2, 5, 2)) == pytest.approx(25)
    assert camera.position == pytest.approx((0, -20, 1))


def test_any_camera_is_recovered_from_any_multiple_of_its_homography(rng):
    for _ in range(30):
        position, target = rng.uniform((-15, -40, 2), (15, -15, 15)), rng.normal(size=3)
        camera = Camera.looking_at(position, target, rng.uniform(700, 4000), SIZE)
        recovered = Camera.from_homography(camera.homography * rng.normal(), SIZE)
        np.testing.assert_allclose(recovered.matrix, camera.matrix, atol=1e-6)


def test_a_noisy_view_straight_down_the_court_still_gives_heights(rng):
    camera = Camera.looking_at((0, -30, 10), (0, -2, 0), 1700, SIZE)
    for _ in range(20):
        homography = fit_homography(KEYPOINTS, camera.project(GROUND) + rng.normal(0, 1, (14, 2)))
        recovered = Camera.from_homography(homography, SIZE)
        assert np.abs(recovered.project(AIR) - camera.project(AIR)).max() < 4
        np.testing.assert_allclose(recovered.homography / recovered.homography[2, 2], homography / homography[2, 2])


def test_a_stack_of_cameras_equals_each_alone(rng):
    targets = rng.normal(size=(14, 3))
    stack = Camera.from_homography(Camera.looking_at((0, -30, 10), targets, 1700, SIZE).homography, SIZE)
    alone = [Camera.looking_at((0, -30, 10), target, 1700, SIZE).project(p) for target, p in zip(targets, AIR)]
    np.testing.assert_allclose(stack.project(AIR), alone)


def test_a_view_without_perspective_gives_a_finite_camera():
    camera = Camera.from_homography([[50, 0, 640], [0, -20, 360], [0, 0, 1]], SIZE)
    assert camera.project((0, 0, 0)) == pytest.approx((640, 360))
    assert np.isfinite(camera.project(AIR)).all()


def test_real_broadcast_cameras_stand_behind_and_above_the_court(data):
    positions = []
    for label in json.loads((data / "tennis/courts/keypoints.json").read_text()).values():
        points = np.array(label["kps"])
        seen = points[:, 2] > 0
        homography = fit_homography(KEYPOINTS[seen], points[seen, :2])
        positions.append(Camera.from_homography(homography, label["size"]).position)
    _, y, z = np.transpose(positions)
    assert np.mean((y > -70) & (y < -15) & (z > 2) & (z < 25)) > 0.97
