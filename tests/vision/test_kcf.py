import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from minicomm import vision
from minicomm.files.images import read_image
from minicomm.textbook import kcf
from minicomm.vision.kcf import LOST, peak_shift

SIGMA, LAMBDA = 0.5, 1e-4


@pytest.fixture(params=[kcf.track, vision.track], ids=["textbook", "twin"])
def track(request):
    return request.param


def shifts(x):
    return np.array([np.roll(x, shift, axis=(1, 2)).ravel() for shift in np.ndindex(x.shape[1:])])


def kernel(A, B):
    return np.exp(-((A[:, None] - B) ** 2).mean(axis=2) / SIGMA**2)


def test_training_and_detection_match_ridge_regression_on_every_shift(rng):
    x, z = rng.random((2, 3, 5, 6))
    y = kcf.gaussian_label(5, 6)
    alpha = np.linalg.solve(kernel(shifts(x), shifts(x)) + LAMBDA * np.eye(30), y.ravel())
    alpha_f = kcf.train(x, y, SIGMA, LAMBDA)
    np.testing.assert_allclose(np.fft.ifft2(alpha_f).ravel(), alpha, atol=1e-8)

    undone = np.array([np.roll(z, np.negative(shift), axis=(1, 2)).ravel() for shift in np.ndindex(5, 6)])
    expected = kernel(undone, shifts(x)) @ alpha
    np.testing.assert_allclose(kcf.detect(alpha_f, x, z, SIGMA).ravel(), expected, atol=1e-8)


def test_the_peak_is_found_between_cells_and_across_the_wrap(rng):
    down, right = np.fft.fftfreq(12, 1 / 12)[:, None], np.fft.fftfreq(8, 1 / 8)
    for true in rng.uniform(-2, 2, (20, 2)):
        assert peak_shift(-((down - true[0]) ** 2) - (right - true[1]) ** 2) == pytest.approx(true[::-1])
    assert peak_shift(np.zeros((4, 4))).tolist() == [0, 0]


@pytest.fixture
def scene(rng):
    """Draws a 20 x 30 textured target with its top left corner at (x, y)."""
    ground = 100 + 40 * gaussian_filter(rng.normal(size=(100, 140)), 1)
    target = np.kron(rng.integers(0, 256, (6, 4)), np.ones((5, 5)))

    def draw(x=None, y=None):
        frame = ground + rng.normal(size=ground.shape)
        if x is not None:
            frame[y : y + 30, x : x + 20] = target
        return frame.clip(0, 255).astype(np.uint8)

    return draw


@pytest.mark.parametrize("start", [(30, 20), (0, 0)])
def test_it_follows_in_frames_of_any_type_and_from_the_border(track, scene, start):
    corners = start + np.outer(np.arange(20), (3, 2))
    frames, truth = np.array([scene(x, y) for x, y in corners]), corners + (9.5, 14.5)
    found = track(frames, truth[0], (20, 30))
    assert np.linalg.norm(found.centres - truth, axis=1).max() < 2
    for other in frames / 255, frames.astype(np.float32), frames[:3].tolist():
        assert track(other, truth[0], (20, 30)).peaks == pytest.approx(found.peaks[: len(other)], abs=1e-3)


def test_confidence_falls_when_the_target_is_hidden(track, scene):
    peaks = track([scene(50, 30), scene(52, 30), scene()], (59.5, 44.5), (20, 30)).peaks
    assert peaks[1] > 2 * LOST and peaks[2] < LOST


def test_the_twin_takes_colour_waits_for_a_hidden_target_and_finds_it_again(scene):
    frames = [scene(50, 30), *(scene() for _ in range(30)), np.zeros((100, 140)), scene(56, 33)]
    centres, peaks = vision.track([np.dstack([frame] * 3) for frame in frames], (59.5, 44.5), (20, 30))
    assert peaks[1:-1].max() < LOST < peaks[-1] and centres[-1] == pytest.approx((65.5, 47.5), abs=1.5)


@pytest.mark.parametrize("centre, size", [((5, 5), (0, 4)), ((np.nan, 5), (4, 4)), ((5, 5), 4)])
def test_a_bad_box_is_refused(track, centre, size):
    with pytest.raises(ValueError, match="expected a centre"):
        track(np.zeros((2, 20, 20)), centre, size)


def test_precision_on_the_real_crossing_sequence(data):
    frames = [read_image(path) for path in sorted((data / "tracking/Crossing/img").iterdir())]
    boxes = np.loadtxt(data / "tracking/Crossing/groundtruth_rect.txt", delimiter=",")
    centres = boxes[:, :2] + boxes[:, 2:] / 2 - 1.5
    found = vision.track(frames, centres[0], boxes[0, 2:]).centres
    assert np.mean(np.linalg.norm(found - centres, axis=1) <= 20) >= 0.9
