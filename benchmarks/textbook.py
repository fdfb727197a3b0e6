"""How much faster each tuned method is than its textbook twin, on one synthetic problem: the lessons' ratios.

python benchmarks/textbook.py
"""

import time
import timeit

import numpy as np
from scipy.ndimage import gaussian_filter

from minicomm import Methods, load_methods

rng = np.random.default_rng(0)
mask = rng.random((360, 640)) < 0.01
mask[::60], mask[:, ::160] = True, True
source = rng.uniform(0, 1000, (500, 2))
target = np.where(rng.random((500, 1)) < 0.5, rng.uniform(0, 1000, (500, 2)), 0.9 * source + 30)
frames = np.array([np.roll(gaussian_filter(np.random.default_rng(1).random((240, 320)), 2), t, 1) for t in range(30)])
X = rng.normal(size=(2000, 50))
y = np.sign(X[:, 0] + rng.normal(size=2000))
W, U, b, u = *rng.normal(0, 0.1, (2, 256, 64)), np.zeros(256), rng.normal(size=(8, 32, 64))
sentences = [[f"w{k}" for k in rng.integers(100, size=10)] for _ in range(100)]
labels = [["Kick" if word.endswith("0") else "O" for word in words] for words in sentences]


def both_passes(methods):
    """Only the twin takes a batch."""
    if not methods.user_functions():
        rows = u.reshape(-1, 64)
        return methods.lstm_backward(rows, methods.lstm_forward(W, U, b, rows, [32] * 8).cache)
    return [methods.lstm_backward(u[:, k], methods.lstm_forward(W, U, b, u[:, k]).cache) for k in range(32)]


CASES = {
    "hough": lambda methods: methods.hough_lines(mask, 10),
    "ransac": lambda methods: methods.ransac_homography(source, target, 2, np.random.default_rng(0)),
    "kcf": lambda methods: methods.track(frames, [160, 120], [40, 80]),
    "svm": lambda methods: methods.train_svm(X, y, 0.1),
    "tagger": lambda methods: methods.train_tagger(sentences, labels, 1),
    "lstm": both_passes,
}


def seconds(case, methods):
    return min(timeit.repeat(lambda: case(methods), timer=time.process_time, number=1, repeat=5))


if __name__ == "__main__":
    for name, case in CASES.items():
        plain, tuned = seconds(case, load_methods("textbook")), seconds(case, Methods())
        print(f"{name:8} textbook {1000 * plain:8.1f} ms   tuned {1000 * tuned:7.1f} ms   {plain / tuned:6.1f} times")
