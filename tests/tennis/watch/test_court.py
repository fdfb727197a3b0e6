import json

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from minicomm.files.images import read_image
from minicomm.files.video import open_video
from minicomm.tennis.camera import Camera
from minicomm.tennis.geometry import KEYPOINTS, LINES, SINGLES
from minicomm.tennis.simulate import render, simulate_point
from minicomm.tennis.watch.background import find_views, working_format
from minicomm.tennis.watch.court import MIN_SUPPORT, find_court, foreshortening, is_plausible, refine_court
from minicomm.vision.homography import fit_homography, transform
from minicomm.vision.refit import jacobian

SIZE = 960, 540


def simulated(seed=0, **options):
    simulation = simulate_point(np.random.default_rng(seed), "ace", **options)
    return next(render(simulation)), simulation.camera(0.0).homography


@pytest.fixture(scope="module")
def scene():
    return simulated()


def view_from(position, focal=1000):
    return Camera.looking_at(position, (0, -2, 0), focal, SIZE).homography


def bare(homography, lines=LINES):
    """Lines on plain ground and nothing else, drawn without the simulator."""
    ink = np.zeros(SIZE[::-1])
    for start, end in transform(homography, lines):
        x, y = np.rint(np.linspace(start, end, 4000)).astype(int).T
        inside = (x >= 0) & (x < SIZE[0]) & (y >= 0) & (y < SIZE[1])
        ink[y[inside], x[inside]] = 1
    return np.dstack([(80 + 250 * gaussian_filter(ink, 1)).clip(0, 255).astype(np.uint8)] * 3)


def error(court, truth, keypoints=KEYPOINTS):
    return np.linalg.norm(court.to_pixels(keypoints) - transform(truth, keypoints), axis=1).max()


def shifted(homography, right, down):
    return np.array([[1, 0, right], [0, 1, down], [0, 0, 1]]) @ homography


@pytest.mark.parametrize(
    ("seed", "surface", "size"), [(1, "clay", (854, 480)), (2, "grass", (1280, 720)), (3, "hard", (1920, 1080))]
)
def test_a_simulated_court_is_found_to_a_pixel(seed, surface, size):
    picture, truth = simulated(seed, surface=surface, size=size)
    court = find_court(picture)
    assert error(court, truth) < 1 and court.support > 0.8 and not court.warnings
    assert np.allclose(court.to_metres(court.keypoints), KEYPOINTS)


def test_the_answer_is_repeatable(scene):
    assert (find_court(scene[0]).homography == find_court(scene[0]).homography).all()


def test_half_the_court_in_shadow(scene):
    picture, truth = scene
    assert error(find_court((picture * np.where(np.arange(1280) < 700, 0.3, 1)[:, None]).astype(np.uint8)), truth) < 1


def test_black_bars(scene):
    picture, truth = scene
    assert error(find_court(np.pad(picture, ((780, 780), (0, 0), (0, 0)))), shifted(truth, 0, 780)) < 1


def test_an_inset_picture(scene):
    picture, truth = scene
    picture = picture.copy()
    picture[20:260, 830:1257] = scene[0][::3, ::3]
    assert error(find_court(picture), truth) < 1


@pytest.mark.parametrize("position", [(9, -28, 10), (-6, -24, 7), (0, -12, 45)])
def test_a_camera_to_one_side_or_overhead(position):
    truth = view_from(position, focal=850)
    assert error(find_court(bare(truth)), truth) < 1


@pytest.mark.parametrize("position", [(1, -28, 10), (0, -26, 8), (3, -27, 9), (-1, -25, 7)])
def test_a_court_without_doubles_lines(position):
    truth, singles = view_from(position), LINES[[0, 1, 2, 3, 5, 6, 7]].clip((-SINGLES, -99), (SINGLES, 99))
    assert error(find_court(bare(truth, singles)), truth) < 1.5


@pytest.mark.parametrize(("position", "cause"), [((25, 0, 10), "this is a side view"), ((20, -12, 8), "")])
def test_a_view_from_the_side_is_refused(position, cause):
    with pytest.raises(ValueError, match=f"no tennis court found: {cause}"):
        find_court(bare(view_from(position, focal=850)))


def test_a_low_camera_is_fitted_with_a_warning():
    truth = view_from((0, -20, 2.2), focal=600)
    court = find_court(bare(truth))
    assert error(court, truth) < 2 and "the camera is low" in court.warnings[0]


def test_half_a_court_is_fitted_with_a_warning(scene):
    picture, truth = scene
    top = round(transform(truth, (0, -1))[1])
    court = find_court(picture[top:])
    assert error(court, shifted(truth, 0, -top), KEYPOINTS[KEYPOINTS[:, 1] < 0]) < 1
    assert "out of view" in court.warnings[0]


@pytest.mark.parametrize("shape", [(720, 1280, 3), (1, 1, 3), (7, 3000, 3)])
def test_a_black_picture_has_no_court(shape):
    with pytest.raises(ValueError, match="no tennis court found"):
        find_court(np.zeros(shape, dtype=np.uint8))


def test_noise_a_crowd_a_close_up_and_an_upturned_court_are_refused(scene, rng):
    picture = scene[0]
    noise = rng.integers(0, 256, (360, 640, 3), dtype=np.uint8)
    close_up = picture[440:620, 160:480].repeat(4, axis=0).repeat(4, axis=1)
    for other in noise, np.tile(picture[:120], (6, 1, 1)), close_up, picture[::-1]:
        with pytest.raises(ValueError, match="no tennis court found"):
            find_court(other)


def test_a_tiled_floor_is_no_court():
    along = [[(x, -12), (x, 12)] for x in np.arange(-5, 6) * 1.37]
    across = [[(-7, y), (7, y)] for y in (-11.885, -6.4, 0, 6.4, 11.885)]
    with pytest.raises(ValueError, match="regular grid"):
        find_court(bare(view_from((0, -28, 10)), along + across))


@pytest.mark.parametrize(("shape", "kind"), [((9, 9), "u1"), ((9, 9, 4), "u1"), ((9, 9, 3), "f8"), ((0, 0, 3), "u1")])
def test_a_wrong_array_is_told_what_was_expected(shape, kind):
    with pytest.raises(ValueError, match=r"expected a uint8 picture of shape \(height, width, 3\)"):
        find_court(np.zeros(shape, kind))


@pytest.mark.parametrize("seed", range(10))
def test_refining_recovers_from_a_guess_6_px_out(scene, seed):
    picture, truth = scene
    angles = np.random.default_rng(seed).uniform(0, 2 * np.pi, 4)
    corners = transform(truth, KEYPOINTS[:4]) + 6 * np.column_stack([np.cos(angles), np.sin(angles)])
    court = refine_court(picture[..., 1], fit_homography(KEYPOINTS[:4], corners))
    assert error(court, truth) < 0.7 and court.support > 0.8


def test_refining_reports_low_support_when_the_court_is_gone(scene, rng):
    picture, truth = scene
    luma = picture[..., 1]
    for other in np.zeros_like(luma), rng.integers(0, 256, luma.shape, dtype=np.uint8), np.tile(luma[:120], (6, 1)):
        court = refine_court(other, truth)
        assert court.support < MIN_SUPPORT and np.isfinite(court.homography).all()
    assert refine_court(luma, shifted(truth, 5000, 0)).support == 0


def test_the_refits_jacobian_matches_finite_differences(rng):
    points, normals = rng.normal(size=(2, 5, 2))

    def along_normals(delta):
        return (transform(np.eye(3) + np.append(delta, 0).reshape(3, 3), points) * normals).sum(axis=1)

    differences = [(along_normals(step) - along_normals(-step)) / 2e-6 for step in 1e-6 * np.eye(8)]
    assert np.allclose(jacobian(points, normals), np.transpose(differences))


def test_foreshortening_is_the_sine_of_the_elevation():
    assert np.isclose(foreshortening(Camera.looking_at((0, -24, 7), (0, 0, 0), 900, SIZE).homography), 7 / 25)


def test_only_views_that_a_stadium_offers_are_plausible():
    views = [view_from((0, -28, 10)), view_from((0, -400, 100)), view_from((0, -8, 2)), view_from((0, -28, -10))]
    assert is_plausible(np.array(views)).tolist() == [True, False, False, False]


def test_real_stills(data):
    labels = json.loads((data / "tennis/courts/keypoints.json").read_text())
    errors = []
    for name in sorted(labels)[::6]:
        picture, truth = read_image(data / "tennis/courts" / name), np.array(labels[name]["kps"])
        distances = np.linalg.norm(find_court(picture).keypoints - truth[:, :2], axis=1)
        errors += list(distances[truth[:, 2] > 0] * 720 / len(picture))
    assert np.mean(np.array(errors) <= 7) >= 0.965 and np.median(errors) <= 1.8


def test_the_halos_of_a_sharpened_broadcast_are_not_taken_for_its_lines(data):
    video = open_video(data / "tennis/clips/hard_zagreb_garcialopez_seppi.mp4")
    size, fps = working_format(video)
    assert all(find_court(view.background.rgb()).support > 0.85 for view in find_views(video.frames(size, fps), fps))


def first_picture(path):
    video = open_video(path)
    return next(video.frames(video.size, video.fps)).rgb()


@pytest.mark.parametrize("clip", ["amateur_clay_lowangle", "amateur_doubles_lowangle"])
def test_real_low_cameras_are_warned_about(data, clip):
    assert "the camera is low" in find_court(first_picture(data / f"tennis/clips/hard_cases/{clip}.mp4")).warnings[0]


@pytest.mark.parametrize("clip", ["hard_vienna_djokovic_sonego_c", "hard_vienna_djokovic_sonego_d"])
def test_a_real_title_card_and_close_up_are_refused(data, clip):
    with pytest.raises(ValueError, match="no tennis court found"):
        find_court(first_picture(data / f"tennis/clips/{clip}.mp4"))
