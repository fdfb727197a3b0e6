import numpy as np
import pytest
from scipy import optimize, sparse

from minicomm.learning.svm import newton
from minicomm.learning.svm.linear import LinearSVM, train_classifier
from minicomm.textbook import svm as textbook


def blobs(rng, n=120, d=5, k=3, spread=1.0):
    y = np.arange(n) % k
    return np.eye(k, d)[y] * 2 + spread * rng.normal(size=(n, d)), y


def objective(w, X, t, c):
    return w @ w / 2 + np.sum(c * np.maximum(0, 1 - t * (X @ w[:-1] + w[-1])) ** 2)


def column(svm, k):
    return np.append(svm.weights[:, k], svm.bias[k])


@pytest.mark.parametrize("seed", range(6))
def test_the_objective_is_a_general_optimisers_and_the_gap_bounds_the_excess(seed):
    rng = np.random.default_rng(seed)
    X, y = blobs(rng, k=2 + seed % 3)
    C = 10.0 ** rng.integers(-2, 2)
    svm = train_classifier(X, y, C, class_weight={0: 3.0})
    c = C * np.where(y == 0, 3.0, 1.0)
    ours = best = 0
    for k in svm.classes:
        t = np.where(y == k, 1, -1)
        ours += objective(column(svm, k), X, t, c)
        best += optimize.minimize(objective, np.zeros(6), (X, t, c)).fun
    assert svm.converged
    assert -1e-6 <= (ours - best) / ours <= svm.gap + 1e-9 <= 1e-3


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_features_of_one_row_alone_get_a_general_optimisers_weights(rng, form):
    X, y = blobs(rng, n=30, k=2, spread=2.0)
    own = np.eye(30)[:, rng.integers(0, 30, size=25)] * rng.normal(size=25)
    X, t = np.c_[X, own, np.zeros(30)], np.where(y == 0, 1, -1)
    best = optimize.minimize(objective, np.zeros(32), (X, t, 3.0))
    found = column(train_classifier(form(X), y, C=3.0), 0)
    assert objective(found, X, t, 3.0) == pytest.approx(best.fun, rel=1e-3)
    assert np.abs(best.x[5:30]).max() > 0.5
    np.testing.assert_allclose(found, best.x, atol=0.05)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_any_svm_gives_the_same_classifier_from_the_textbooks_arguments(rng, form):
    def yours(X, y, C):
        assert set(y) == {-1, 1} and isinstance(C, float) and X.has_canonical_format
        return tuple(textbook.train_svm(X, y, C))

    X, y = blobs(rng)
    ours, plain = (train_classifier(form(X), y, 0.5, {1: 4}, train_svm=train) for train in (newton.train_svm, yours))
    assert plain.converged
    np.testing.assert_allclose(plain.probabilities(X), ours.probabilities(X), atol=0.02)


def test_the_gap_shows_an_svm_that_stopped_too_soon(rng):
    X, y = blobs(rng)
    assert not train_classifier(X, y, train_svm=lambda X, y, C: textbook.train_svm(X, y, C, tolerance=0.9)).converged


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array])
def test_sparse_and_dense_input_agree(rng, form):
    X, y = blobs(rng)
    X[X < 0.5] = 0
    np.testing.assert_allclose(
        train_classifier(form(X), y).scores(form(X)), train_classifier(X, y).scores(X), atol=0.02
    )


def test_balancing_finds_a_rare_class(rng):
    y = np.arange(2000) < 60
    X = rng.normal(size=(2000, 1)) + 1.5 * y[:, None]
    assert train_classifier(X, y).predict(X[y]).mean() < 0.2
    assert train_classifier(X, y, class_weight="balanced").predict(X[y]).mean() > 0.65


def test_a_warm_start_reaches_the_same_optimum_even_if_it_lacks_a_class(rng):
    X, y = blobs(rng)
    warm = train_classifier(X, y, start=train_classifier(X[y > 0], y[y > 0]))
    np.testing.assert_allclose(warm.scores(X), train_classifier(X, y).scores(X), atol=0.05)


def test_a_start_at_the_optimum_takes_no_step(rng):
    X, y = blobs(rng)
    svm = train_classifier(X, y)
    np.testing.assert_array_equal(train_classifier(X, y, start=svm).weights, svm.weights)


def test_probabilities_match_the_true_posterior(rng):
    y = np.arange(4000) % 2
    X = rng.normal(size=(4000, 1)) + (2 * y[:, None] - 1)
    grid = np.linspace(-3, 3, 13)
    found = train_classifier(X, y).probabilities(grid[:, None])
    np.testing.assert_allclose(found[:, 1], 1 / (1 + np.exp(-2 * grid)), atol=0.03)


def test_held_out_rows_cure_overconfidence(rng):
    X, y = blobs(rng, n=900, d=100, spread=1.5)
    svm = train_classifier(X[:90], y[:90])
    right = np.mean(svm.predict(X[500:]) == y[500:])
    assert svm.probabilities(X[500:]).max(axis=1).mean() > right + 0.15
    calibrated = svm.calibrated(X[90:500], y[90:500])
    assert calibrated.probabilities(X[500:]).max(axis=1).mean() == pytest.approx(right, abs=0.07)


def test_arrays_round_trip(rng):
    X, y = blobs(rng)
    svm = train_classifier(X, np.array(["a", "b", "c"])[y])
    copy = LinearSVM.from_arrays(svm.arrays("ball_"), "ball_")
    np.testing.assert_array_equal(copy.probabilities(X), svm.probabilities(X))
    assert (copy.classes.tolist(), copy.gap, copy.converged) == (["a", "b", "c"], svm.gap, True)


@pytest.mark.parametrize(
    ("X", "y", "options", "message"),
    [
        ([[0], [1]], [1, 1], {}, "at least two classes"),
        ([0, 1], [0, 1], {}, r"shape \(rows, features\)"),
        ([[0], [1]], [0, 1, 1], {}, "one label for each of 2 rows"),
        ([[0], [np.nan]], [0, 1], {}, "finite features"),
        (sparse.csr_array([[0], [np.inf]]), [0, 1], {}, "finite features"),
        ([[0], [1]], [0, 1], {"C": 0}, "above 0"),
        ([[0], [1]], [0, 1], {"class_weight": "even"}, "'balanced'"),
    ],
)
def test_bad_input_is_refused_with_what_was_expected(X, y, options, message):
    with pytest.raises(ValueError, match=message):
        train_classifier(X, y, **options)


def test_another_number_of_features_is_refused(rng):
    X, y = blobs(rng)
    svm = train_classifier(X, y)
    with pytest.raises(ValueError, match="expected 5 features"):
        svm.predict(X[:, :4])
    with pytest.raises(ValueError, match="a start with 4 features"):
        train_classifier(X[:, :4], y, start=svm)
