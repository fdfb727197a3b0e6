"""The LSTM: its forward pass against one number at a time, and its backward pass against finite differences."""

import math
from typing import Any

import numpy as np

from minicomm.exercises.checks import Mismatch, expect
from minicomm.learning.neural.gradcheck import check_gradients

T, D, H = 4, 3, 2
AXES = {"W": ("gate", "input"), "U": ("gate", "hidden unit"), "b": ("gate",), "u": ("time step", "input")}


def random_layer(steps: int) -> dict[str, np.ndarray]:
    """Zero biases would hide swapped gates, so nothing is zero."""
    rng = np.random.default_rng(0)
    return dict(zip("WUbu", (rng.normal(size=size) for size in ((4 * H, D), (4 * H, H), 4 * H, (steps, D)))))


def by_hand(W: np.ndarray, U: np.ndarray, b: np.ndarray, u: np.ndarray, order: str = "ifog") -> np.ndarray:
    h, c = np.zeros((len(u) + 1, H)), [0.0] * H
    for t, k in np.ndindex(len(u), H):
        a = {gate: W[n * H + k] @ u[t] + U[n * H + k] @ h[t] + b[n * H + k] for n, gate in enumerate(order)}
        c[k] = c[k] / (1 + math.exp(-a["f"])) + math.tanh(a["g"]) / (1 + math.exp(-a["i"]))
        h[t + 1, k] = math.tanh(c[k]) / (1 + math.exp(-a["o"]))
    return h[1:]


def check_lstm_forward(module: Any) -> None:
    first = "the input gate, the output gate or the candidate, since the state starts at zero"
    for steps, cause in (1, first), (T, "the first step is right, so look at U h_previous and at f c_previous"):
        W, U, b, u = random_layer(steps).values()
        slips = {
            f"the gates are in the order {order}, not ifog": by_hand(W, U, b, u, order) for order in ("ifgo", "fiog")
        }
        got = module.lstm_forward(W, U, b, u)[0]
        expect(f"random weights, T = {steps}, D = {D}, H = {H}", by_hand(W, U, b, u), got, cause, slips=slips)


def check_lstm_backward(module: Any) -> None:
    """One step has no recurrence, and two have it once. So the shortest that fails tells which line is wrong."""
    for steps, cause in (
        (1, "that gate's da, the line that adds to that gradient, or what lstm_forward keeps in its cache"),
        (2, "one step is right, so look at the forget gate, dU, and the gradients of h and c that a step sends back"),
        (T, "two steps are right, so something is overwritten that should add up"),
    ):
        if report := _report(module, steps):
            raise Mismatch(
                f"given random weights and dh, T = {steps}, D = {D}, H = {H}\n{report}\nlikely cause: {cause}"
            )


def _report(module: Any, steps: int) -> str:
    tensors, dh = random_layer(steps), np.random.default_rng(1).normal(size=(steps, H))
    gradients = dict(zip(tensors, module.lstm_backward(dh.copy(), module.lstm_forward(*tensors.values())[1])))
    check = check_gradients(lambda: (module.lstm_forward(*tensors.values())[0] * dh).sum(), tensors, gradients, AXES)
    return "\n".join(f"the gradient of {finding}" for finding in check.bugs)
