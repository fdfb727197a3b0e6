"""Every hand-written gradient of the learners, each checked on a small random problem.

Nothing is left at a convenient value. Zero biases would hide swapped gates, an upstream gradient of ones would hide a
wrong order of steps, and equal lengths would hide a leak between the sequences of a batch.

>>> all(check.passed for check in check_own_gradients(np.random.default_rng(0)).values())
True
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from minicomm.learning.neural.captioner import Captioner, initial_weights, likelihood_loss, make_batch
from minicomm.learning.neural.gradcheck import GradientCheck, check_gradients
from minicomm.learning.neural.lstm import lstm_backward, lstm_forward
from minicomm.learning.sequence.chain import ChainProblem
from minicomm.learning.svm.newton import Quadratic, local_quadratic
from minicomm.textbook.embedding_loss import Weights, euclidean_loss
from minicomm.textbook.ssvm import cutting_plane


def check_own_gradients(rng: np.random.Generator) -> dict[str, GradientCheck]:
    return {
        "LSTM layer": _lstm_layer(rng),
        "Euclidean loss": _loss(euclidean_loss, rng),
        "likelihood loss": _loss(likelihood_loss, rng),
        "captioner, Euclidean loss": _captioner("euclidean", rng),
        "captioner, likelihood loss": _captioner("nll", rng),
        "structured SVM's slacks": _slacks(rng),
        "linear SVM's objective": _hinge(rng),
    }


def _lstm_layer(rng: np.random.Generator) -> GradientCheck:
    sizes, D, H = [3, 2, 2, 1], 3, 2
    W, U, b, u, dh = (rng.normal(size=size) for size in ((4 * H, D), (4 * H, H), 4 * H, (8, D), (8, H)))
    tensors = {"W": W, "U": U, "b": b, "u": u}
    gradients = dict(zip(tensors, lstm_backward(dh, lstm_forward(W, U, b, u, sizes).cache)))
    return check_gradients(lambda: (lstm_forward(W, U, b, u, sizes).h * dh).sum(), tensors, gradients)


def _loss(loss: Callable[..., Any], rng: np.random.Generator) -> GradientCheck:
    scores, z, Z = (rng.normal(size=size) for size in ((4, 5), (4, 3), (5, 3)))
    return check_gradients(lambda: loss(scores, z, Z)[0].sum(), {"scores": scores}, {"scores": loss(scores, z, Z)[1]})


def _captioner(loss: str, rng: np.random.Generator) -> GradientCheck:
    F, H, Z = 2, 3, rng.normal(size=(5, 3))
    model = Captioner(Weights(*(rng.normal(0, 0.7, w.shape) for w in initial_weights(F, H, Z, rng))), Z, loss)
    batch = make_batch(rng.normal(size=(3, F)), [Z[[1, 2, 3]], Z[[4]], Z[[2, 1]]], Z)
    keep = (rng.random((2, len(batch.owners), H)) > 0.25) / 0.75  # dropout, drawn once
    gradients = model.loss_and_gradients(batch, keep)[1]._asdict()
    return check_gradients(lambda: model.loss_and_gradients(batch, keep)[0], model.weights._asdict(), gradients)


def _slacks(rng: np.random.Generator) -> GradientCheck:
    """A cutting plane's slope, a difference of feature maps, is the gradient of the mean slack that Viterbi finds."""
    F, K, N = 2, 3, 5
    problem = ChainProblem(rng.normal(size=(2, F)), [[1, 2, 3], [4]], rng.normal(size=(N, K)), np.ones((N, N), bool))
    w, arguments = rng.normal(size=(F + K) * K), problem.arguments

    def slack() -> float:
        g, b = cutting_plane(w, *arguments)
        return float(b - w @ g)

    return check_gradients(slack, {"w": w}, {"w": -cutting_plane(w, *arguments)[0]})


def _hinge(rng: np.random.Generator) -> GradientCheck:
    X, t, c, w = rng.normal(size=(20, 4)), rng.choice([-1.0, 1.0], 20), rng.uniform(0.5, 2, 20), rng.normal(size=4)

    def at_w() -> Quadratic:
        return local_quadratic(X, t, c, w, slack=1 - t * (X @ w))

    return check_gradients(lambda: at_w().objective, {"w": w}, {"w": at_w().gradient})
