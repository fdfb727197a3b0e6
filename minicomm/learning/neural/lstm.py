"""The twin of `minicomm.textbook.lstm`, which has the equations. It also runs many sequences at once, without padding.

A batch is packed, as in cuDNN. Its sequences are sorted, the longest first. The rows of u are step 0 of them all, then
step 1 of those that have one, and so on, and `batch_sizes` counts the rows of each step. Work is done in u's dtype.

>>> W, U, b = np.zeros((4, 1)), np.zeros((4, 1)), np.full(4, 50.0)  # every gate wide open, so the cell counts
>>> h, cache = lstm_forward(W, U, b, np.zeros((5, 1)), batch_sizes=[2, 2, 1])  # sequences of 3 steps and of 2
>>> np.arctanh(h).round(6).ravel()
array([1., 1., 2., 2., 3.])
"""

from collections.abc import Sequence

import numpy as np

from minicomm.arrays import Reals, reals
from minicomm.textbook.lstm import Cache, Forward, Gradients


def lstm_forward(W: Reals, U: Reals, b: Reals, u: Reals, batch_sizes: Sequence[int] | None = None) -> Forward:
    """The hidden state for each row of u: one sequence, or with `batch_sizes` a packed batch."""
    if batch_sizes is None:
        W, U, b, u = reals("W", W, "4H, D"), reals("U", U, "4H, H"), reals("b", b, "4H"), reals("u", u, "T, D")
        if W.shape != (len(b), u.shape[1]) or U.shape != (len(b), len(b) / 4):
            raise ValueError(f"expected W (4H, D), U (4H, H) and u (T, D), not {W.shape}, {U.shape} and {u.shape}")
        h, cache = lstm_forward(W, U, b, u, [1] * len(u))
        return Forward(h, cache._replace(steps=[tuple(rows[0] for rows in step) for step in cache.steps]))

    H = U.shape[1]
    from_inputs = u @ W.T  # what needs no state is one product for all steps
    from_inputs += b
    h = c = np.zeros((batch_sizes[0], H), u.dtype)
    hidden_states, steps = [], []
    for t, a in enumerate(np.split(from_inputs, np.cumsum(batch_sizes)[:-1])):
        h_previous, c_previous = h[: len(a)], c[: len(a)]
        if t > 0:  # at first, h is zero
            a += h_previous @ U.T
        gates = a.reshape(-1, 4, H).swapaxes(0, 1)
        with np.errstate(over="ignore"):  # the sigmoid by NumPy's exp, which is three times as quick as SciPy's expit
            i, f, o = 1 / (1 + np.exp(-gates[:3], order="C"))
        g = np.tanh(gates[3])
        c = f * c_previous + i * g
        h = o * np.tanh(c)
        hidden_states.append(h)
        steps.append((h_previous, c_previous, i, f, o, g, c))
    return Forward(np.concatenate(hidden_states), Cache(W, U, u, steps))


def lstm_backward(dh: Reals, cache: Cache) -> Gradients:
    """`dh` has a row for each row of h."""
    W, U, u, steps = cache
    H, B = U.shape[1], len(np.atleast_2d(steps[0][0]))
    if np.shape(dh) != (len(u), H):
        raise ValueError(f"expected dh of the shape of h, {(len(u), H)}, not {np.shape(dh)}")
    da, end = np.empty((len(u), 4 * H), u.dtype), len(u)
    dh_next, dc_next = np.zeros((2, B, H), u.dtype)  # a sequence's rows stay zero until its last step is reached
    for t in reversed(range(len(steps))):
        _, c_previous, i, f, o, g, c = np.atleast_2d(*steps[t])
        n, tanh_c = len(c), np.tanh(c)
        rows, end = slice(end - n, end), end - n
        d_tanh_c = (dh[rows] + dh_next[:n]) * o
        dc = d_tanh_c * (1 - tanh_c**2) + dc_next[:n]
        dg, dc_next[:n] = dc * i, dc * f
        da[rows, :H] = dg * g * (1 - i)
        da[rows, H : 2 * H] = dc_next[:n] * c_previous * (1 - f)
        da[rows, 2 * H : 3 * H] = d_tanh_c * tanh_c * (1 - o)
        da[rows, 3 * H :] = dg * (1 - g**2)
        if t > 0:
            dh_next[:n] = da[rows] @ U

    # The steps share the weights, so their gradients are sums over all rows: one product each.
    h_previous = np.vstack([step[0] for step in steps])
    return Gradients(da.T @ u, da[B:].T @ h_previous[B:], da.sum(axis=0), da @ W)
