"""An LSTM layer and its backpropagation through time (Hochreiter and Schmidhuber 1997; forget gate: Gers et al. 2000).

    a = u W + h U + b, cut into four parts
    i, f, o = sigmoid of the first three;  g = tanh of the fourth
    c' = f c + i g                         the cell keeps some of the old and lets in some of the new
    h' = o tanh(c')                        and shows some of itself

T steps, B sequences, D inputs, H units. u (T, B, D); W (D, 4H); U (H, 4H); b (4H,); h and c (T + 1, B, H), where
index 0 is the state before the first step. Work is done in the dtype of the input.

>>> W, U, b = np.zeros((1, 4)), np.zeros((1, 4)), np.array([50.0, 50.0, 50.0, 50.0])  # every gate wide open
>>> lstm_forward(W, U, b, np.zeros((3, 1, 1))).c.ravel()  # so the cell counts
array([0., 1., 2., 3.])
"""

from dataclasses import dataclass

import numpy as np

from minicomm.learning.arrays import Reals, checked


@dataclass(frozen=True)
class Trace:
    """All that the forward pass computed, which the backward pass reads again."""

    u: Reals  # (T, B, D)
    gates: Reals  # (T, 4, B, H): i, f, o, g
    c: Reals  # (T + 1, B, H)
    tanh_c: Reals  # (T, B, H)
    h: Reals  # (T + 1, B, H)


def lstm_forward(W: Reals, U: Reals, b: Reals, u: Reals) -> Trace:
    """Run the layer over the inputs `u`, from a state of zeros. Its outputs are `h[1:]`."""
    W, U, b, u = checked("W", W, "D, 4H"), checked("U", U, "H, 4H"), checked("b", b, "4H"), checked("u", u, "T, B, D")
    (T, B, D), H = u.shape, len(U)
    if (W.shape, U.shape, b.shape) != ((D, 4 * H), (H, 4 * H), (4 * H,)):
        raise ValueError(f"expected W (D, 4H), U (H, 4H) and b (4H,) with D = {D}, not {W.shape}, {U.shape}, {b.shape}")
    gates, tanh_c = np.empty((T, 4, B, H), u.dtype), np.empty((T, B, H), u.dtype)
    c, h = np.zeros((2, T + 1, B, H), u.dtype)
    a = (u.reshape(T * B, D) @ W).reshape(T, B, 4 * H)  # what needs no state is one product for all steps
    a += b
    for t in range(T):
        if t > 0:  # h[0] is zero
            a[t] += h[t] @ U
        gates[t] = a[t].reshape(B, 4, H).swapaxes(0, 1)
        _sigmoid_in_place(gates[t, :3])
        np.tanh(gates[t, 3], out=gates[t, 3])
        i, f, o, g = gates[t]
        c[t + 1] = f * c[t] + i * g
        tanh_c[t] = np.tanh(c[t + 1])
        h[t + 1] = o * tanh_c[t]
    return Trace(u, gates, c, tanh_c, h)


def lstm_backward(W: Reals, U: Reals, trace: Trace, d_outputs: Reals) -> tuple[Reals, Reals, Reals, Reals]:
    """dW, dU, db and du, given the loss's gradient `d_outputs` (T, B, H) with respect to `h[1:]`."""
    W, U, d_outputs = np.asarray(W), np.asarray(U), np.asarray(d_outputs, trace.h.dtype)
    if d_outputs.shape != trace.tanh_c.shape:
        raise ValueError(f"expected d_outputs of the shape of h[1:], {trace.tanh_c.shape}, not {d_outputs.shape}")
    T, B, H = d_outputs.shape
    da = np.empty((T, B, 4, H), d_outputs.dtype)
    dh, dc = np.zeros((2, B, H), d_outputs.dtype)  # what later steps send back
    for t in reversed(range(T)):
        (i, f, o, g), tanh_c = trace.gates[t], trace.tanh_c[t]
        dh = dh + d_outputs[t]
        dc = dc + dh * o * (1 - tanh_c**2)  # h' = o tanh(c')
        da[t, :, 0] = dc * g * i * (1 - i)  # c' = f c + i g, and sigmoid' = s (1 - s)
        da[t, :, 1] = dc * trace.c[t] * f * (1 - f)
        da[t, :, 2] = dh * tanh_c * o * (1 - o)
        da[t, :, 3] = dc * i * (1 - g**2)  # tanh' = 1 - tanh^2
        if t > 0:
            dc = dc * f
            dh = da[t].reshape(B, 4 * H) @ U.T  # a = u W + h U + b

    # Every step shares the weights, so their gradients are sums over steps: one product each.
    da_rows = da.reshape(T * B, 4 * H)
    dW = trace.u.reshape(T * B, -1).T @ da_rows
    dU = trace.h[1:-1].reshape(-1, H).T @ da_rows[B:]
    return dW, dU, da_rows.sum(axis=0), (da_rows @ W.T).reshape(trace.u.shape)


def _sigmoid_in_place(a: Reals) -> None:
    """sigmoid(a) = (1 + tanh(a / 2)) / 2, a form that cannot overflow."""
    a *= 0.5
    np.tanh(a, out=a)
    a += 1
    a *= 0.5
