"""A linear SVM parts two slanted clouds that the nearest mean confuses, and its duality gap proves it has finished."""

from pathlib import Path

import numpy as np

from minicomm.figures.canvas import BLUE, GREY, ORANGE, panels, save
from minicomm.learning.svm.linear import train_classifier
from minicomm.learning.svm.newton import minimise_hinge

MEAN = np.array([1.0, 0.0])  # of class 1; class 0 has minus this
COVARIANCE = np.array([[3.0, 2.6], [2.6, 2.6]])
TRAINING, TEST = 200, 5000  # rows


def run(out: Path) -> dict[str, float]:
    rng = np.random.default_rng(0)
    labels = np.arange(TRAINING + TEST) % 2
    points = rng.multivariate_normal([0, 0], COVARIANCE, len(labels)) + np.outer(2 * labels - 1, MEAN)
    (X, X_test), (y, y_test) = np.split(points, [TRAINING]), np.split(labels, [TRAINING])

    svm = train_classifier(X, y)
    best = 2 * np.linalg.solve(COVARIANCE, MEAN)  # the true log odds of class 1 are best.x
    between_means = X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0)

    figure, (plane, gaps, odds) = panels("A linear SVM (synthetic points)", 1, 3)
    plane.plot(*X[y == 0].T, "o", *X[y == 1].T, "s", markersize=3)
    active = svm.scores(X)[np.arange(TRAINING), y] < 1
    plane.plot(*X[active].T, "ko", markerfacecolor="none", markeredgewidth=0.6, label="inside the margin")
    (w1, w2), bias, height = svm.weights[:, 1], svm.bias[1], np.array([-5, 5])
    plane.plot(-best[1] / best[0] * height, height, color=GREY, linewidth=5, alpha=0.4, label="truth")
    plane.plot(-between_means[1] / between_means[0] * height, height, "k:", label="nearest mean")
    plane.plot(-(w2 * height + bias) / w1, height, "k", linewidth=1, label="SVM")
    plane.set(title="Only the ringed rows shape the line", xlabel="$x_1$", ylabel="$x_2$", xlim=(-6, 6), ylim=(-5, 5))

    X1, t, costs = np.c_[X, np.ones(TRAINING)], 2.0 * y - 1, np.ones(TRAINING)
    stops = {minimise_hinge(X1, t, costs, np.zeros(3), tolerance)[1:] for tolerance in np.geomspace(1e4, 1e-4, 99)}
    gap, objective = np.array(sorted(stops, reverse=True)).T
    gaps.semilogy(gap, "o-", color=BLUE, label="duality gap")
    gaps.semilogy(
        objective - minimise_hinge(X1, t, costs, np.zeros(3), 1e-14)[2], "s-", color=ORANGE, label="true excess"
    )
    gaps.set(title="The gap bounds the excess", xlabel="Newton step", ylabel="objective")

    odds.plot(1 / (1 + np.exp(-X_test[:600] @ best)), svm.probabilities(X_test[:600])[:, 1], ".", label="new points")
    odds.plot([0, 1], [0, 1], color=GREY, label="truth")
    odds.set(title="Scores as probabilities", xlabel="true probability of class 1", ylabel="the SVM's probability")
    for panel in plane, gaps, odds:
        panel.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=2)
    save(figure, out / "svm.png")

    return {
        "SVM's accuracy": float(np.mean(svm.predict(X_test) == y_test)),
        "nearest mean's accuracy": float(np.mean(((X_test - X.mean(axis=0)) @ between_means > 0) == y_test)),
        "best possible accuracy": float(np.mean((X_test @ best > 0) == y_test)),
        "duality gap over objective": svm.gap,
    }
