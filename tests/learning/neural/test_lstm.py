import numpy as np
import pytest

from minicomm.learning import check_gradients, lstm_backward, lstm_forward
from minicomm.textbook import lstm as textbook


def layer(rng, rows, D=3, H=2):
    return {name: rng.normal(size=s) for name, s in zip("WUbu", ((4 * H, D), (4 * H, H), 4 * H, (rows, D)))}


def test_a_packed_batch_is_its_sequences_one_at_a_time(rng):
    (W, U, b, u), dh, owners = layer(rng, 8).values(), rng.normal(size=(8, 2)), np.array([0, 1, 2, 0, 1, 0, 1, 0])
    h, cache = lstm_forward(W, U, b, u, batch_sizes=[3, 2, 2, 1])
    *shared, du = lstm_backward(dh, cache)
    for rows in owners == np.c_[:3]:
        own_h, own_cache = textbook.lstm_forward(W, U, b, u[rows])
        *own, own_du = textbook.lstm_backward(dh[rows], own_cache)
        assert own_h == pytest.approx(h[rows]) and own_du == pytest.approx(du[rows])
        shared = [total - part for total, part in zip(shared, own)]
    assert max(np.abs(rest).max() for rest in shared) < 1e-12


@pytest.mark.parametrize("T", [1, 2, 6])
@pytest.mark.parametrize("forward", [lstm_forward, textbook.lstm_forward])
@pytest.mark.parametrize("backward", [lstm_backward, textbook.lstm_backward])
def test_either_backward_pass_after_either_forward_pass_matches_finite_differences(rng, T, forward, backward):
    tensors, dh = layer(rng, T), rng.normal(size=(T, 2))
    gradients = dict(zip(tensors, backward(dh, forward(**tensors).cache)))
    assert check_gradients(lambda: (forward(**tensors).h * dh).sum(), tensors, gradients).passed


def test_huge_inputs_stay_finite_and_float32_stays_float32(rng):
    W, U, b, u = (tensor.astype(np.float32) for tensor in layer(rng, 3).values())
    with np.errstate(over="raise"):
        h, cache = lstm_forward(W, U, b, 1e6 * u)
    assert np.abs(h).max() <= 1
    assert {gradient.dtype for gradient in lstm_backward(h, cache)} == {np.dtype(np.float32)}


def test_lists_of_integers_are_taken_and_wrong_shapes_are_named():
    W, U, b, u = np.ones((4, 2)), np.ones((4, 1)), np.ones(4), np.ones((3, 2))
    h, cache = lstm_forward(*(array.astype(int).tolist() for array in (W, U, b, u)))
    assert (h == lstm_forward(W, U, b, u).h).all()
    for call in (
        lambda: lstm_forward(W.T, U, b, u),
        lambda: lstm_forward(W, U, b, u[0]),
        lambda: lstm_backward(u, cache),
    ):
        with pytest.raises(ValueError, match="^expected"):
            call()
