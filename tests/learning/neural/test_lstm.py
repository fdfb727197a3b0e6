import numpy as np
import pytest

from minicomm.learning.neural.gradcheck import check_gradients
from minicomm.learning.neural.lstm import lstm_backward, lstm_forward


def layer(rng, T, B=2, D=3, H=2):
    return {name: rng.normal(size=s) for name, s in zip("WUbu", ((D, 4 * H), (H, 4 * H), 4 * H, (T, B, D)))}


def plain_forward(W, U, b, sequence):
    h = c = np.zeros(len(U))
    for u in sequence:
        i, f, o, g = np.split(u @ W + h @ U + b, 4)
        c = c / (1 + np.exp(-f)) + np.tanh(g) / (1 + np.exp(-i))
        h = np.tanh(c) / (1 + np.exp(-o))
        yield h


def test_forward_matches_one_sequence_at_a_time(rng):
    W, U, b, u = layer(rng, T=5).values()
    for column, outputs in enumerate(lstm_forward(W, U, b, u).h[1:].swapaxes(0, 1)):
        np.testing.assert_allclose(outputs, list(plain_forward(W, U, b, u[:, column])))


@pytest.mark.parametrize("T", [1, 2, 6])
def test_backward_matches_finite_differences(rng, T):
    tensors, upstream = layer(rng, T), rng.normal(size=(T, 2, 2))
    gradients = dict(zip(tensors, lstm_backward(tensors["W"], tensors["U"], lstm_forward(**tensors), upstream)))
    assert check_gradients(lambda: (lstm_forward(**tensors).h[1:] * upstream).sum(), tensors, gradients).passed


def test_huge_inputs_stay_finite_and_float32_stays_float32(rng):
    W, U, b, u = (tensor.astype(np.float32) for tensor in layer(rng, T=3).values())
    with np.errstate(over="raise"):
        trace = lstm_forward(W, U, b, 1e6 * u)
    assert np.abs(trace.h).max() <= 1
    assert {gradient.dtype for gradient in lstm_backward(W, U, trace, trace.h[1:])} == {np.dtype(np.float32)}
