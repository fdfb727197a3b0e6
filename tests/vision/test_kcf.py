import numpy as np
import pytest
from scipy.fft import irfft2, rfft2
from scipy.ndimage import gaussian_filter

from minicomm.files.images import read_image
from minicomm.vision.kcf import LAMBDA, LOST, SIGMA, Tracker, gaussian_label, peak_shift, respond, train
from minicomm.vision.patch import Box


def shifts(x):
    return np.array([np.roll(x, shift, axis=(1, 2)).ravel() for shift in np.ndindex(x.shape[1:])])


def kernel(A, B):
    return np.exp(-((A[:, None] - B) ** 2).mean(axis=2) / SIGMA**2)


def test_training_and_detection_match_ridge_regression_on_every_shift(rng):
    x, z = rng.random((2, 3, 5, 6))
    y = gaussian_label((5, 6), 1.0).astype(float)
    alpha = np.linalg.solve(kernel(shifts(x), shifts(x)) + LAMBDA * np.eye(30), y.ravel())
    alpha_f = train(rfft2(x), rfft2(y))
    np.testing.assert_allclose(irfft2(alpha_f).ravel(), alpha, atol=1e-8)

    undone = np.array([np.roll(z, np.negative(shift), axis=(1, 2)).ravel() for shift in np.ndindex(5, 6)])
    expected = kernel(undone, shifts(x)) @ alpha
    np.testing.assert_allclose(respond(alpha_f, rfft2(x), rfft2(z)).ravel(), expected, atol=1e-8)


def test_the_peak_is_found_between_cells_and_across_the_wrap(rng):
    down, right = np.fft.fftfreq(12, 1 / 12)[:, None], np.fft.fftfreq(8, 1 / 8)
    for true in rng.uniform(-2, 2, (20, 2)):
        assert peak_shift(-((down - true[0]) ** 2) - (right - true[1]) ** 2) == pytest.approx(true)
    assert peak_shift(np.zeros((4, 4))) == (0, 0)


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


@pytest.mark.parametrize("convert", [np.asarray, lambda grey: grey / 255, lambda grey: np.dstack([grey] * 3)])
@pytest.mark.parametrize("start", [(30, 20), (0, 0)])
def test_it_follows_in_grey_float_and_colour_frames_and_from_the_border(scene, convert, start):
    x, y = start
    tracker = Tracker(convert(scene(x, y)), Box(x + 9.5, y + 14.5, 20, 30))
    for step in range(1, 20):
        box = tracker.update(convert(scene(x + 3 * step, y + 2 * step))).box
        assert np.hypot(box.x - (x + 9.5 + 3 * step), box.y - (y + 14.5 + 2 * step)) < 2


def test_confidence_falls_while_the_target_is_hidden_and_it_is_found_again(scene):
    tracker = Tracker(scene(50, 30), Box(59.5, 44.5, 20, 30))
    assert tracker.update(scene(52, 30)).confidence > 2 * LOST
    assert max(tracker.update(scene()).confidence for _ in range(30)) < LOST
    assert tracker.update(np.zeros((100, 140))).confidence < LOST
    found = tracker.update(scene(56, 33))
    assert found.confidence > LOST
    assert found.box[:2] == pytest.approx((65.5, 47.5), abs=1.5)


@pytest.mark.parametrize("box", [Box(5, 5, 0, 4), Box(np.nan, 5, 4, 4)])
def test_a_bad_box_is_refused(box):
    with pytest.raises(ValueError, match="expected a finite box"):
        Tracker(np.zeros((20, 20)), box)


def test_precision_on_the_real_crossing_sequence(data):
    frames = [read_image(path) for path in sorted((data / "tracking/Crossing/img").iterdir())]
    boxes = np.loadtxt(data / "tracking/Crossing/groundtruth_rect.txt", delimiter=",")
    centres = boxes[:, :2] + boxes[:, 2:] / 2 - 1.5
    tracker = Tracker(frames[0], Box(*centres[0], *boxes[0, 2:]))
    found = np.array([tracker.update(frame).box[:2] for frame in frames[1:]])
    assert np.mean(np.linalg.norm(found - centres[1:], axis=1) <= 20) >= 0.9
