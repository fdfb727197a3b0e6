"""The long short-term memory (LSTM), and backpropagation through time (Hochreiter and Schmidhuber 1997; Gers 2000).

At each time step t, the input u_t and the last hidden state give four vectors of H numbers:

    a   = W u_t + U h_(t-1) + b
    i   = sigmoid(a_i)                    input gate: how much to write
    f   = sigmoid(a_f)                    forget gate: how much to keep
    o   = sigmoid(a_o)                    output gate: how much to show
    g   = tanh(a_g)                       candidate: what to write
    c_t = f c_(t-1) + i g                 cell state
    h_t = o tanh(c_t)                     hidden state

u is (T, D), W (4H, D), U (4H, H) and b (4H,), with the gates in the order i, f, o, g. `dx` means dLoss/dx.

>>> W, U, b = np.zeros((4, 1)), np.zeros((4, 1)), np.full(4, 50.0)  # every gate wide open, so the cell counts
>>> h, cache = lstm_forward(W, U, b, np.zeros((3, 1)))
>>> np.arctanh(h).round(6).ravel()
array([1., 2., 3.])
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit as sigmoid


class Cache(NamedTuple):
    """What the backward pass needs of the forward pass."""

    W: np.ndarray
    U: np.ndarray
    u: np.ndarray
    steps: Sequence[tuple[np.ndarray, ...]]  # at each time step: h_previous, c_previous, i, f, o, g, c


class Forward(NamedTuple):
    h: np.ndarray  # (T, H)
    cache: Cache


class Gradients(NamedTuple):
    dW: np.ndarray
    dU: np.ndarray
    db: np.ndarray
    du: np.ndarray


def lstm_forward(W: np.ndarray, U: np.ndarray, b: np.ndarray, u: np.ndarray) -> Forward:
    """The hidden state at each time step, starting from h = c = 0."""
    h = c = np.zeros(U.shape[1])
    hidden_states, steps = [], []
    for u_t in u:
        h_previous, c_previous = h, c
        a_i, a_f, a_o, a_g = (W @ u_t + U @ h_previous + b).reshape(4, len(h))
        i = sigmoid(a_i)
        f = sigmoid(a_f)
        o = sigmoid(a_o)
        g = np.tanh(a_g)
        c = f * c_previous + i * g
        h = o * np.tanh(c)
        hidden_states.append(h)
        steps.append((h_previous, c_previous, i, f, o, g, c))
    return Forward(np.array(hidden_states), Cache(W, U, u, steps))


def lstm_backward(dh: np.ndarray, cache: Cache) -> Gradients:
    """The chain rule, from the last time step to the first. `dh` (T, H) is the gradient that reaches h from outside."""
    W, U, u, steps = cache
    dW, dU, db, du = np.zeros(W.shape), np.zeros(U.shape), np.zeros(len(W)), np.zeros(u.shape)
    dh_next = dc_next = np.zeros(U.shape[1])  # what the next time step sends back
    for t in reversed(range(len(u))):
        h_previous, c_previous, i, f, o, g, c = steps[t]
        dh_t = dh[t] + dh_next
        dc = dh_t * o * (1 - np.tanh(c) ** 2) + dc_next  # h = o tanh(c)

        da_i = dc * g * i * (1 - i)  # c = f c_previous + i g, and sigmoid' = s (1 - s)
        da_f = dc * c_previous * f * (1 - f)
        da_o = dh_t * np.tanh(c) * o * (1 - o)
        da_g = dc * i * (1 - g**2)  # tanh' = 1 - tanh^2
        da = np.concatenate([da_i, da_f, da_o, da_g])

        dW += np.outer(da, u[t])  # a = W u + U h_previous + b; the steps share the weights, so their gradients add
        dU += np.outer(da, h_previous)
        db += da
        du[t] = W.T @ da
        dh_next = U.T @ da
        dc_next = dc * f  # no matrix and no squashing on this path: with f near 1, the gradient does not vanish
    return Gradients(dW, dU, db, du)
