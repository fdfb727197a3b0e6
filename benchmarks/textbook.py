"""How much faster each tuned method is than its textbook twin, on one synthetic problem: the lessons' ratios.

python benchmarks/textbook.py
"""

import timeit

import numpy as np
from scipy.ndimage import gaussian_filter

from minicomm import learning, vision
from minicomm.learning.neural import losses
from minicomm.textbook import cca, embedding_loss, homography, hough, kcf, lstm, ransac, svm, tagger
from minicomm.textbook.viterbi import viterbi

rng = np.random.default_rng(0)
mask = rng.random((360, 640)) < 0.01
mask[::60], mask[:, ::160] = True, True
source = rng.uniform(0, 1000, (500, 2))
target = np.where(rng.random((500, 1)) < 0.5, rng.uniform(0, 1000, (500, 2)), 0.9 * source + 30)
frames = np.array([np.roll(gaussian_filter(np.random.default_rng(1).random((240, 320)), 2), t, 1) for t in range(30)])
X, Y = rng.normal(size=(2, 2000, 50))
y = np.sign(X[:, 0] + rng.normal(size=2000))
unary, pairwise = rng.normal(size=(200, 6, 30)), rng.normal(size=(30, 30))
W, U, b, u = *rng.normal(0, 0.1, (2, 256, 64)), np.zeros(256), rng.normal(size=(8, 32, 64))
scores, Z = rng.normal(size=(256, 900)), rng.normal(size=(900, 50))
sentences = [[f"w{k}" for k in rng.integers(100, size=10)] for _ in range(100)]
labels = [["Kick" if word.endswith("0") else "O" for word in words] for words in sentences]


def tuned_tracker():
    tracker = vision.Tracker(frames[0], vision.Box(160, 120, 40, 80))
    return [tracker.update(frame) for frame in frames]


CASES = {
    "hough": (lambda: hough.hough_lines(mask, 10), lambda: vision.hough_lines(mask, 100)),
    "homography": (lambda: homography.fit_homography(source, target), lambda: vision.fit_homography(source, target)),
    "ransac": (
        lambda: ransac.ransac_homography(source, target, 2, rng),
        lambda: vision.ransac_homography(source, target, 2, rng),
    ),
    "kcf": (lambda: kcf.track(frames, [160, 120], [40, 80]), tuned_tracker),
    "svm": (lambda: svm.train_svm(X, y, 0.1), lambda: learning.train_svm(X, y, 0.1)),
    "cca": (lambda: cca.fit_cca(X, Y, 50, 0), lambda: learning.fit_cca(X, Y)),
    "viterbi": (
        lambda: [viterbi(chain, pairwise) for chain in unary],
        lambda: learning.viterbi(unary, pairwise, np.zeros(30), np.zeros(unary.shape)),
    ),
    "lstm": (
        lambda: [lstm.lstm_backward(u[:, k], lstm.lstm_forward(W, U, b, u[:, k]).cache) for k in range(32)],
        lambda: learning.lstm_backward(W.T, U.T, learning.lstm_forward(W.T, U.T, b, u), u),
    ),
    "embedding_loss": (
        lambda: [embedding_loss.euclidean_loss(row, Z[0], Z) for row in scores],
        lambda: losses.euclidean_loss(scores, Z[np.zeros(256, int)], Z),
    ),
    "tagger": (lambda: tagger.train_tagger(sentences, labels, 1), lambda: learning.train_tagger(sentences, labels, 1)),
}

if __name__ == "__main__":
    for name, twins in CASES.items():
        plain, tuned = (min(timeit.repeat(run, number=1, repeat=3)) for run in twins)
        print(f"{name:16} textbook {1000 * plain:8.1f} ms   tuned {1000 * tuned:7.1f} ms   {plain / tuned:6.1f} times")
