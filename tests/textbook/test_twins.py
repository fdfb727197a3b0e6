"""Each textbook method gives what its tuned twin gives."""

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from minicomm import learning, vision
from minicomm.learning.neural import losses
from minicomm.textbook import cca, embedding_loss, homography, hough, kcf, lstm, ransac, ssvm
from minicomm.textbook.viterbi import fill_trellis, viterbi
from minicomm.vision import kcf as tuned_kcf

pytestmark = pytest.mark.parametrize("seed", range(3))
H = np.array([[1.1, 0.2, 30], [-0.1, 0.9, 12], [4e-4, 8e-4, 1]])


def test_hough(seed):
    y, x = np.mgrid[:90, :120]
    mask = (y == 20 + seed) | (x == 70 + seed) | ((x + y == 100) & (y > 45))
    plain, tuned = hough.hough_lines(mask, 3), vision.hough_lines(mask, 30)
    assert plain.rho == pytest.approx(tuned.rho, abs=0.6) and plain.theta == pytest.approx(tuned.theta, abs=0.01)
    assert np.abs(plain.accumulator - tuned.accumulator[::2]).max(axis=1)[1:30].max() == 0  # its cells are half as wide


def test_homography_and_ransac(seed):
    rng = np.random.default_rng(seed)
    source = rng.uniform(0, 500, (60, 2))
    target = homography.transform(H, source) + rng.uniform(-0.3, 0.3, (60, 2))
    plain, tuned = homography.fit_homography(source, target), vision.fit_homography(source, target)
    assert vision.transform(plain, source) == pytest.approx(vision.transform(tuned, source), abs=1e-3)
    target[:25] += rng.uniform(20, 90, (25, 2))
    plain, tuned = ransac.ransac_homography(source, target, 2, rng), vision.ransac_homography(source, target, 2, rng)
    assert plain.inliers.tolist() == tuned.inliers.tolist() == [False] * 25 + [True] * 35
    assert vision.transform(plain.H, source) == pytest.approx(vision.transform(tuned.homography, source), abs=1e-2)


def test_kcf(seed):
    """The filter is the same. The features differ, so the tracks agree to a pixel."""
    rng = np.random.default_rng(seed)
    x, z, y = rng.random((3, 6, 8))
    x_f, z_f, y_f = np.fft.rfft2(x[None]), np.fft.rfft2(z[None]), np.fft.rfft2(y)
    plain = kcf.detect(kcf.train(x, y, tuned_kcf.SIGMA, tuned_kcf.LAMBDA), x, z, tuned_kcf.SIGMA)
    assert plain == pytest.approx(tuned_kcf.respond(tuned_kcf.train(x_f, y_f), x_f, z_f))
    picture = gaussian_filter(rng.random((100, 100)), 1.5)
    frames = np.array([np.roll(picture, (t, -2 * t), axis=(0, 1)) for t in range(8)])
    tracker = vision.Tracker(frames[0], vision.Box(50, 50, 24, 24))
    tuned = [tracker.update(frame).box[:2] for frame in frames]
    assert kcf.track(frames, [50, 50], [24, 24]).centres == pytest.approx(np.array(tuned), abs=1)


def test_cca(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(80, 4))
    Y = X[:, :3] @ rng.normal(size=(3, 3)) + rng.normal(size=(80, 3))
    plain, tuned = cca.fit_cca(X, Y, 3, 0), learning.fit_cca(X, Y)
    assert plain.correlations == pytest.approx(tuned.correlations)
    assert np.abs(plain.A) == pytest.approx(np.abs(tuned.A) * np.sqrt(79 / 80))  # the tuned covariance divides by n


def test_viterbi(seed):
    rng = np.random.default_rng(seed)
    unary, pairwise, stop = rng.normal(size=(6, 4)), rng.normal(size=(4, 4)), np.full((1, 6, 4), -np.inf)
    stop[:, -1] = 0
    plain, tuned = viterbi(unary, pairwise), learning.viterbi(unary[None], pairwise, np.zeros(4), stop)
    assert plain.labels == tuned.paths[0] and fill_trellis(unary, pairwise)[0] == pytest.approx(tuned.best[0])


def test_ssvm(seed):
    rng = np.random.default_rng(seed)
    inputs, outputs = rng.normal(size=(15, 2)), rng.integers(3, size=15)

    def phi(x, y):
        return np.kron(np.eye(3)[y], x)

    def most_violated(w, x, y_true):
        return int((w.reshape(3, 2) @ x + (np.arange(3) != y_true)).argmax())

    class Classes:
        truth = outputs

        def features(self, ys):
            return np.array(list(map(phi, inputs, ys)))

        def losses(self, ys):
            return np.not_equal(ys, outputs) * 1.0

        def most_violating(self, w):
            return [most_violated(w, x, y) for x, y in zip(inputs, outputs)]

    plain = ssvm.train_ssvm(inputs, outputs, phi, np.not_equal, most_violated, 5, 1e-6)
    tuned = learning.train_ssvm(Classes(), 5, 1e-6)
    assert plain.converged and plain.objective == pytest.approx(tuned.history[-1].primal, rel=1e-5)
    assert plain.w == pytest.approx(tuned.w, abs=0.01)


def test_lstm(seed):
    rng = np.random.default_rng(seed)
    W, U, b, u, dh = (rng.normal(size=size) for size in ((8, 3), (8, 2), 8, (5, 3), (5, 2)))
    (h, cache), trace = lstm.lstm_forward(W, U, b, u), learning.lstm_forward(W.T, U.T, b, u[:, None])
    dW, dU, db, du = learning.lstm_backward(W.T, U.T, trace, dh[:, None])
    for plain, tuned in zip((h, *lstm.lstm_backward(dh, cache)), (trace.h[1:, 0], dW.T, dU.T, db, du[:, 0])):
        assert plain == pytest.approx(tuned)


def test_embedding_loss(seed):
    rng = np.random.default_rng(seed)
    scores, z, Z = rng.normal(size=5), rng.normal(size=3), rng.normal(size=(5, 3))
    for plain, tuned in zip(
        embedding_loss.euclidean_loss(scores, z, Z), losses.euclidean_loss(scores[None], z[None], Z)
    ):
        assert plain == pytest.approx(tuned[0])
