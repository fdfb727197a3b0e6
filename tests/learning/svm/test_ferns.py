import numpy as np
import pytest

from minicomm.learning.svm.ferns import BINS, DAMPING, Ferns, grow_ferns, split_gains
from minicomm.learning.svm.linear import train_classifier


def test_leaves_match_a_walk_down_each_fern(rng):
    X, ferns = rng.normal(size=(30, 5)), Ferns(rng.integers(5, size=(4, 3)), rng.normal(size=(4, 3)))
    expected = np.zeros((30, 4, 8))
    for i, row in enumerate(X):
        for fern, questions in enumerate(zip(ferns.features, ferns.thresholds)):
            answers = "".join("1" if row[feature] > threshold else "0" for feature, threshold in zip(*questions))
            expected[i, fern, int(answers, 2)] = 1
    assert np.array_equal(ferns.leaves(X).toarray(), expected.reshape(30, -1))


def test_split_gains_match_splitting_the_rows(rng):
    leaf, bins, slack = rng.integers(4, size=200), rng.integers(BINS, size=200), rng.normal(size=(3, 200))
    for cut, gain in enumerate(split_gains(leaf, bins, slack, 4)):
        groups = [(leaf == number) & side for number in range(4) for side in (bins <= cut, bins > cut)]
        assert gain == pytest.approx(sum((slack[:, g].sum(axis=1) ** 2).sum() / (g.sum() + DAMPING) for g in groups))


def test_ferns_let_a_linear_svm_learn_rings_among_useless_features(rng):
    X = np.column_stack([rng.uniform(-1, 1, (4000, 6)), np.ones(4000)])
    y = np.array(["core", "ring", "rim"])[np.digitize(np.hypot(X[:, 0], X[:, 1]), [0.6, 0.9])]
    leaves = grow_ferns(X[:3000], y[:3000], rng, count=30, depth=4).leaves(X)
    assert np.mean(train_classifier(leaves[:3000], y[:3000], C=0.03).predict(leaves[3000:]) == y[3000:]) > 0.88
    assert np.mean(train_classifier(X[:3000], y[:3000]).predict(X[3000:]) == y[3000:]) < 0.5


@pytest.mark.parametrize("X, y", [([[0], [np.nan]], [0, 1]), ([[0], [1]], [0]), ([0, 1], [0, 1])])
def test_bad_rows_are_refused(X, y, rng):
    with pytest.raises(ValueError, match="expected finite features"):
        grow_ferns(X, y, rng)
