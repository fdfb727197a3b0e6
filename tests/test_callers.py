"""The public methods take what users of NumPy, SciPy and scikit-learn pass, or say what they expected."""

import numpy as np
import pytest

from minicomm import learning, vision

LINE = np.zeros((40, 40), np.uint8)
LINE[20] = 255
POINTS = np.random.default_rng(0).uniform(0, 500, (30, 2))
W, U, b, u = np.ones((4, 2)), np.ones((4, 1)), np.ones(4), np.ones((3, 2))


@pytest.mark.parametrize("picture", [LINE / 255, LINE / 1, LINE.tolist(), LINE > 0, LINE * np.uint16(257)])
@pytest.mark.parametrize("contrast", [20, 0.1])
def test_a_picture_of_any_type_has_the_same_ridges(picture, contrast):
    assert set(np.nonzero(vision.ridge_mask(picture, 4, contrast))[0]) == {20}


def test_dark_lines_get_a_warning():
    with pytest.warns(UserWarning, match="dark"):
        vision.ridge_mask(255 - LINE, 4, 20)


@pytest.mark.parametrize("mask", [LINE, LINE / 255, (LINE > 0).tolist(), (LINE > 0) & (np.arange(40) % 3 == 0)])
def test_hough_takes_a_mask(mask):
    lines = vision.hough_lines(mask, 10)
    assert lines.rho == pytest.approx([20]) and lines.theta == pytest.approx([np.pi / 2])


@pytest.mark.parametrize("far", [1e6, 1e9, 1e15])
@pytest.mark.parametrize("rng", [0, None])
def test_far_outliers_do_not_hide_the_consensus(far, rng):
    source, target = POINTS.copy(), 2 * POINTS + 5
    source[0], target[1:4] = far, -far
    assert vision.ransac_homography(source, target, 1, rng).inliers.tolist() == [False] * 4 + [True] * 26


def test_cca_refuses_what_it_cannot_whiten_and_a_ridge_takes_a_constant_column(rng):
    X = rng.normal(size=(50, 2))
    Y = X[:, :1] + rng.normal(size=(50, 1))
    for odd in X * [1e-7, 1e7], (constant := np.c_[X, np.full(50, 0.1)]):
        with pytest.raises(ValueError, match="add a ridge"):
            learning.fit_cca(odd, Y, 1, 0)
    assert learning.fit_cca(constant, Y, 1, 1e-9).correlations == pytest.approx(
        learning.fit_cca(X, Y, 1, 0).correlations
    )


def test_integers_and_lists_give_what_floats_give():
    trace = learning.lstm_forward(W, U, b, u)
    whole = learning.lstm_forward(*(array.astype(int).tolist() for array in (W, U, b, u)))
    assert (whole.h == trace.h).all()
    gradients = (learning.lstm_backward(np.ones((3, 1), kind), trace.cache)[0] for kind in (int, float))
    assert np.array_equal(*gradients)
    assert learning.viterbi([[1, 0], [0, 2]], [[0, 0], [0, 0]]).labels == [0, 1]
    assert (vision.hog(LINE.tolist()) == vision.hog(LINE)).all()
    listed, plain = (vision.track([image] * 2, (20, 20), (8, 8)) for image in (LINE.tolist(), LINE))
    assert listed.peaks[1] == plain.peaks[1] > 0
    background = vision.median_background([LINE / 255] * 3, [np.eye(3)] * 3, (40, 40))
    assert (background == LINE).all()


@pytest.mark.parametrize(
    "call",
    [
        lambda: vision.ridge_mask(np.zeros((9, 9, 3)), 4, 20),
        lambda: vision.ridge_mask(LINE, 0, 20),
        lambda: vision.hough_lines(np.arange(400).reshape(20, 20), 5),
        lambda: vision.hog(np.full((8, 8), np.nan)),
        lambda: vision.hog3d(np.zeros((8, 8))),
        lambda: vision.transform(np.eye(2), POINTS),
        lambda: vision.transform(np.eye(3), POINTS.T),
        lambda: vision.track([LINE], (20, 20), 8),
        lambda: vision.associate([2, 1], np.zeros((2, 1, 2)), np.zeros((2, 1))),
        lambda: vision.median_background([LINE], [], (40, 40)),
        lambda: learning.lstm_forward(W.T, U, b, u),
        lambda: learning.lstm_forward(W, U, b, u[:, 0]),
        lambda: learning.lstm_backward(np.ones((2, 1)), learning.lstm_forward(W, U, b, u).cache),
        lambda: learning.viterbi([[[1, 0]]], [[0, 0], [0, 0]]),
        lambda: learning.fit_tfidf(["good serve"]),
        lambda: learning.tfidf_vectors(["good"], *learning.fit_tfidf([["good"]])),
        lambda: learning.fit_cca(POINTS[:, [0, 0]], POINTS, 1, 0),
        lambda: learning.train_classifier([[0], [1]], [0.3, 0.7]),
        lambda: learning.train_captioner([[1.0]], [[1, 2, 1]], np.eye(3), 0),
        lambda: learning.window_features({"word": "abc"}, [3], ["word"]),
        lambda: learning.train_tagger([["we", "can"]], ["A", "B"], 1),
        lambda: next(learning.active_learning(["Neri tira"], print, print, 0)),
        lambda: next(learning.active_learning([["Neri"]], print, print, 0, "random")),
    ],
)
def test_a_wrong_call_is_told_what_was_expected(call):
    with pytest.raises(ValueError, match="^expected"):
        call()


def test_a_weight_for_no_class_is_refused():
    with pytest.raises(ValueError, match="names 'Out'"):
        learning.train_classifier([[0], [1]], ["in", "out"], class_weight={"Out": 5})
