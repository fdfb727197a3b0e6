"""Each textbook method gives what a standard library gives. Needs the `peers` extra."""

import numpy as np
import pytest

from minicomm.textbook import cca, embedding_loss, homography, hough, lstm, ransac, svm, tagger


def test_hough_has_scikit_images_accumulator(rng):
    mask = rng.random((30, 40)) < 0.05
    theirs = pytest.importorskip("skimage.transform").hough_line(mask, hough.THETAS)[0].T
    rows = np.arange(180) % 30 != 0  # where no rho is a whole number and a half, which they round the other way
    assert (hough.hough_lines(mask, 1).accumulator[rows] == theirs[rows]).all()


def test_homography_and_ransac_are_opencvs(rng):
    cv2 = pytest.importorskip("cv2")
    source = rng.uniform(0, 500, (40, 2))
    target = homography.transform(np.array([[1.1, 0.2, 30], [-0.1, 0.9, 12], [4e-4, 8e-4, 1]]), source)
    assert homography.fit_homography(source, target) == pytest.approx(cv2.findHomography(source, target)[0], rel=1e-4)
    target[:15] += rng.uniform(20, 90, (15, 2))
    theirs = cv2.findHomography(source, target, cv2.RANSAC, 2.0)[1].ravel()
    assert (ransac.ransac_homography(source, target, 2.0, rng).inliers == theirs).all()


def test_svm_and_tagger_are_liblinears(rng):
    peer = pytest.importorskip("sklearn.svm").LinearSVC(C=0.7, loss="hinge", tol=1e-9, max_iter=10**6)
    X = rng.normal(size=(50, 3))
    y = np.where(X[:, 0] + rng.normal(size=50) > 0.3, 1, -1)
    w, b, _ = svm.train_svm(X, y, 0.7)
    assert [*w, b] == pytest.approx([*peer.fit(X, y).coef_[0], *peer.intercept_], abs=1e-3)

    words, labels = (rng.choice(list(letters), 30).tolist() for letters in ("abcd", "XYZ"))
    model = tagger.train_tagger([words], [labels], 0.7)
    X = tagger.one_hot([tagger.features(words, t, labels) for t in range(30)], model.columns).toarray()
    assert pytest.approx(peer.fit(X, labels).coef_, abs=1e-3) == model.W


def test_cca_is_scikit_learns(rng):
    peer = pytest.importorskip("sklearn.cross_decomposition").CCA(2, tol=1e-12, max_iter=10**4)
    X = rng.normal(size=(100, 4))
    Y = X[:, :3] * [2, 1, 0.2] + rng.normal(size=(100, 3))
    theirs = np.diag(np.corrcoef(*peer.fit_transform(X, Y), rowvar=False), 2)
    assert cca.fit_cca(X, Y, 2, 0).correlations == pytest.approx(theirs, abs=1e-5)


@pytest.mark.slow
def test_lstm_and_embedding_loss_are_pytorchs(rng):
    torch = pytest.importorskip("torch")
    W, U, b, u, z, Z = (rng.normal(size=size) for size in ((8, 3), (8, 2), 8, (5, 3), 4, (2, 4)))
    h, cache = lstm.lstm_forward(W, U, b, u)
    loss, dscores = embedding_loss.euclidean_loss(h[-1], z, Z)
    ours = lstm.lstm_backward(np.vstack([np.zeros((4, 2)), dscores]), cache)

    layer, order = torch.nn.LSTM(3, 2).double(), [0, 1, 2, 3, 6, 7, 4, 5]  # its gates are i, f, g, o
    for parameter, value in zip(layer.parameters(), (W, U, b, 0 * b)):
        parameter.data = torch.tensor(value[order])
    theirs = ((layer(torch.tensor(u))[0][-1].softmax(0) @ torch.tensor(Z) - torch.tensor(z)) ** 2).sum() / 2
    theirs.backward()
    assert loss == pytest.approx(theirs.item())
    for gradient, parameter in zip(ours[:3], layer.parameters()):
        assert gradient[order] == pytest.approx(parameter.grad.numpy())
