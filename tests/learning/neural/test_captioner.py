import numpy as np
import pytest
from scipy.special import softmax

from minicomm.learning.neural.captioner import PATIENCE, Captioner, initial_weights, make_batch, train_captioner
from minicomm.methods import load_methods
from minicomm.textbook import embedding_loss
from minicomm.textbook.embedding_loss import Weights
from minicomm.textbook.lstm import lstm_forward

ANY = np.ones((4, 4), bool)


@pytest.fixture
def model(rng):
    Z = rng.normal(size=(4, 3))
    return Captioner(Weights(*(rng.normal(size=w.shape) for w in initial_weights(2, 5, Z, rng))), Z, "euclidean")


def plain_loss(model, x, sequence):
    """The paper's description, on one sequence with no padding."""
    Wx, Wz, W, U, b, Wp, bp = model.weights
    inputs = np.array([Wx @ x, np.zeros(len(Wx)), *(Wz @ z for z in sequence)])
    outputs = lstm_forward(W, U, b, inputs).h[1:]
    targets = [*sequence, model.Z[0]]
    return np.mean([np.sum((softmax(Wp @ h + bp) @ model.Z - z) ** 2) / 2 for h, z in zip(outputs, targets)])


def test_affinities_and_batch_loss_match_one_pair_at_a_time(model, rng):
    x, sequences = rng.normal(size=(3, 2)), [rng.normal(size=(length, 3)) for length in (3, 1, 2)]
    expected = np.array([[plain_loss(model, row, sequence) for sequence in sequences] for row in x])
    np.testing.assert_allclose(model.affinities(x, sequences), -expected)
    batch, keep = make_batch(x, sequences, model.Z), np.ones((2, 12, 5))
    assert model.loss_and_gradients(batch, keep)[0] == pytest.approx(expected.diagonal().mean())


def test_the_textbooks_captioner_takes_the_same_weights(model, rng):
    x, tokens = rng.normal(size=2), [2, 1, 3]
    loss, gradients = model.loss_and_gradients(make_batch([x], [model.Z[tokens]], model.Z), np.ones((2, 5, 5)))
    summed, plain = embedding_loss.loss_and_gradients(model.weights, x, tokens, model.Z)
    assert summed == pytest.approx(4 * loss) and all(np.allclose(a, 4 * b) for a, b in zip(plain, gradients))
    assert embedding_loss.generate(model.weights, x, model.Z, 5) == model.generate(x, ANY, 5)


def test_functions_that_take_one_item_at_a_time_give_the_same_gradients(model, rng):
    methods = load_methods("textbook")
    looped = Captioner(
        model.weights, model.Z, "euclidean", methods.lstm_forward, methods.lstm_backward, methods.euclidean_loss
    )
    batch = make_batch(rng.normal(size=(3, 2)), [rng.normal(size=(length, 3)) for length in (1, 3, 2)], model.Z)
    keep = rng.random((2, 12, 5))
    for ours, theirs in zip(model.loss_and_gradients(batch, keep)[1], looped.loss_and_gradients(batch, keep)[1]):
        np.testing.assert_allclose(ours, theirs)
    assert (methods.lstm_forward.calls, methods.lstm_backward.calls, methods.euclidean_loss.calls) == (3, 3, 9)


def test_decoding_takes_the_token_nearest_the_mean_not_the_likeliest(model):
    Z = np.array([[9.0, 0, 0], [0, -1, 0], [0, 0, 0], [0, 1, 0]])
    weights = model.weights._replace(Wp=0 * model.weights.Wp, bp=np.log([1e-9, 0.5, 0.05, 0.45]))
    assert Captioner(weights, Z, "euclidean").generate(np.zeros(2), ANY, longest=1) == [2]
    assert Captioner(weights, Z, "nll").generate(np.zeros(2), ANY, longest=1) == [1]


def test_sampling_follows_the_probabilities_among_the_allowed(model, rng):
    weights = model.weights._replace(Wp=0 * model.weights.Wp, bp=np.log([0.3, 0.4, 0.225, 0.075]))
    allowed = np.tile([False, False, True, True], (4, 1))
    draws = [Captioner(weights, model.Z, "nll").generate(np.zeros(2), allowed, 1, rng)[0] for _ in range(400)]
    assert set(draws) == {2, 3} and draws.count(2) / 400 == pytest.approx(0.75, abs=0.07)


@pytest.mark.parametrize("loss", ["euclidean", "nll"])
def test_learns_sequences_of_uneven_length(rng, loss):
    Z, x, truth = np.eye(4), np.eye(3), [[1, 2, 3], [3], [2, 1]]
    fit = train_captioner(x, [Z[y] for y in truth], Z, rng, loss=loss, units=16, dropout=0.1)
    assert [fit.captioner.generate(row, ANY, longest=9) for row in x] == truth


def test_early_stopping_keeps_the_best_epoch(rng):
    Z, x = np.eye(4), np.eye(2)
    contrary = x, [Z[[2]], Z[[1]]]
    fit = train_captioner(x, [Z[[1]], Z[[2]]], Z, rng, units=8, validation=contrary)
    assert len(fit.validation_losses) == fit.epochs + PATIENCE
    kept = fit.captioner.losses(make_batch(*contrary, fit.captioner.Z)).mean()
    assert kept == pytest.approx(min(fit.validation_losses)) and kept < fit.validation_losses[-1]


@pytest.mark.parametrize(("x", "dropout"), [([[np.nan]], 0), ([[1], [2]], 0), ([[1]], 1)])
def test_refusals(rng, x, dropout):
    with pytest.raises(ValueError, match="finite|dropout"):
        train_captioner(np.array(x), [np.eye(2)], np.eye(2), rng, dropout=dropout)
