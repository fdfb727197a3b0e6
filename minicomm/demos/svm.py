"""A linear SVM parts two slanted clouds that the nearest mean confuses."""

import numpy as np

from minicomm.figures.canvas import panels
from minicomm.learning import train_svm

MEAN, COVARIANCE = np.array([1.0, 0.0]), np.array([[3.0, 2.6], [2.6, 2.6]])  # the other class has minus this mean
TRAINING, TEST = 200, 5000  # rows

labels = np.resize([-1, 1], TRAINING + TEST)
points = np.random.default_rng(0).multivariate_normal([0, 0], COVARIANCE, len(labels)) + np.outer(labels, MEAN)
(X, X_test), (y, y_test) = np.split(points, [TRAINING]), np.split(labels, [TRAINING])
w, b, alpha = train_svm(X, y, C=1)
rules = {"SVM": (w, b), "nearest mean": (y @ X, 0), "best possible": (np.linalg.solve(COVARIANCE, MEAN), 0)}

figure, [plane] = panels("A linear SVM (synthetic points)", 1, 1, (6, 4.5))
plane.plot(*X[y < 0].T, "o", *X[y > 0].T, "s", markersize=3)
plane.plot(*X[alpha > 0].T, "ko", markerfacecolor="none", markeredgewidth=0.6, label="support vectors")
for (name, ((w1, w2), bias)), style in zip(rules.items(), ("k-", "k:", "k--")):
    plane.plot([(5 * w2 - bias) / w1, (-5 * w2 - bias) / w1], [-5, 5], style, label=name)
plane.legend()
results = {f"accuracy, {name}": float(np.mean(y_test * (X_test @ w + b) > 0)) for name, (w, b) in rules.items()}
