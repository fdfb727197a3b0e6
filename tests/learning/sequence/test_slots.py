"""The tagger's hashed columns, on sentences of one token."""

import numpy as np

from minicomm.learning.sequence import tagger
from minicomm.learning.sequence.features import Features
from minicomm.learning.sequence.tagger import Tagger, design_matrix, fit_tagger
from minicomm.learning.svm.linear import train_classifier

VALUES = np.array([1.0, 0.5, 0.5])


def features_of(ids):
    return Features((ids << 20).astype(np.uint32), VALUES, np.ones(len(ids), int), {})


def problem(rng, n=200, features=12):
    ids = rng.integers(0, features, (n, 3))
    return ids, features_of(ids), (ids[:, 0] + (ids[:, 1] > 8)) % 3


def test_it_is_the_svm_of_the_dense_counts(rng):
    ids, features, y = problem(rng)
    X = VALUES @ np.eye(12)[ids]
    scores = fit_tagger(features, y, 1).tag(features).scores
    np.testing.assert_allclose(design_matrix(features.keys, VALUES)[1].toarray(), X)
    np.testing.assert_allclose(scores, train_classifier(X, y).scores(X), atol=0.03)


def test_unseen_features_add_nothing(rng):
    model = fit_tagger(*problem(rng)[1:])
    assert np.array_equal(model.tag(features_of(np.full((1, 3), 99))).scores[0], model.classifier.bias)


def test_a_start_with_fewer_features_is_carried_over_by_slot(rng, monkeypatch):
    ids, features, y = problem(rng)
    early = (ids % 4 > 0).all(axis=1)
    start = fit_tagger(features_of(ids[early]), y[early])
    monkeypatch.setattr(tagger, "train_classifier", lambda X, y, C, start, train_svm: start)
    carried = fit_tagger(features, y, start=start)
    assert len(carried.slots) > len(start.slots)
    np.testing.assert_allclose(carried.tag(features).scores, start.tag(features).scores)


def test_past_the_limit_the_rarest_features_go(monkeypatch):
    monkeypatch.setattr(tagger, "MAX_FEATURES", 2)
    keys = np.array([[1], [2], [2], [3], [3], [3], [4]], np.uint32) << 10
    assert design_matrix(keys, np.ones(1))[0].tolist() == [2, 3]


def test_a_compact_model_is_close_and_is_stored_exactly(rng):
    _, features, y = problem(rng)
    model = fit_tagger(features, y, 1)
    compact = model.compact()
    np.testing.assert_allclose(compact.tag(features).scores, model.tag(features).scores, atol=0.01)
    copy = Tagger.from_arrays(compact.arrays("a_"), "a_")
    np.testing.assert_array_equal(copy.tag(features).scores, compact.tag(features).scores)
