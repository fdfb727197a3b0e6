import numpy as np

from minicomm.learning.svm import hashed
from minicomm.learning.svm.hashed import HashedSVM, design_matrix, train_hashed
from minicomm.learning.svm.linear import train_classifier

VALUES = np.array([1.0, 0.5, 0.5])


def problem(rng, n=200, features=12):
    ids = rng.integers(0, features, (n, 3))
    return ids, (ids << 20).astype(np.uint32), (ids[:, 0] + (ids[:, 1] > 8)) % 3


def test_it_is_the_svm_of_the_dense_counts(rng):
    ids, keys, y = problem(rng)
    X = VALUES @ np.eye(12)[ids]
    model = train_hashed(keys, VALUES, y)
    np.testing.assert_allclose(design_matrix(keys, VALUES)[1].toarray(), X)
    np.testing.assert_allclose(model.scores(keys, VALUES), train_classifier(X, y).scores(X), atol=0.03)


def test_unseen_features_add_nothing(rng):
    _, keys, y = problem(rng)
    model = train_hashed(keys, VALUES, y)
    assert np.array_equal(model.scores(np.full((1, 3), 99 << 20, np.uint32), VALUES)[0], model.svm.bias)


def test_a_start_with_fewer_features_is_carried_over_by_slot(rng, monkeypatch):
    ids, keys, y = problem(rng)
    early = (ids % 4 > 0).all(axis=1)
    start = train_hashed(keys[early], VALUES, y[early])
    monkeypatch.setattr(hashed, "train_classifier", lambda X, y, C, start, train_svm: start)
    carried = train_hashed(keys, VALUES, y, start=start)
    assert len(carried.slots) > len(start.slots)
    np.testing.assert_allclose(carried.scores(keys, VALUES), start.scores(keys, VALUES))


def test_past_the_limit_the_rarest_features_go(monkeypatch):
    monkeypatch.setattr(hashed, "MAX_FEATURES", 2)
    keys = np.array([[1], [2], [2], [3], [3], [3], [4]], np.uint32) << 10
    assert design_matrix(keys, np.ones(1))[0].tolist() == [2, 3]


def test_a_compact_model_is_close_and_is_stored_exactly(rng):
    _, keys, y = problem(rng)
    model = train_hashed(keys, VALUES, y)
    compact = model.compact()
    np.testing.assert_allclose(compact.scores(keys, VALUES), model.scores(keys, VALUES), atol=0.01)
    copy = HashedSVM.from_arrays(compact.arrays("a_"), "a_")
    np.testing.assert_array_equal(copy.scores(keys, VALUES), compact.scores(keys, VALUES))
