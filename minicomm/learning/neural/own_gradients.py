"""Every hand-written gradient of the learners, each checked on a small random problem.

Nothing is left at a convenient value. Zero biases would hide swapped gates, an upstream gradient of ones would hide a
wrong order of steps, and equal lengths would hide a leak from the padding.

>>> all(check.passed for check in check_own_gradients(np.random.default_rng(0)).values())
True
"""

import numpy as np

from minicomm.learning.neural.captioner import Weights, initial_weights, loss_and_gradients, make_batch
from minicomm.learning.neural.gradcheck import GradientCheck, check_gradients
from minicomm.learning.neural.losses import Loss, euclidean_loss, likelihood_loss
from minicomm.learning.neural.lstm import lstm_backward, lstm_forward
from minicomm.learning.sequence.chain import ChainProblem
from minicomm.learning.svm.newton import Quadratic, local_quadratic


def check_own_gradients(rng: np.random.Generator) -> dict[str, GradientCheck]:
    return {
        "LSTM layer": _lstm_layer(rng),
        "Euclidean loss": _loss(euclidean_loss, rng),
        "likelihood loss": _loss(likelihood_loss, rng),
        "captioner, Euclidean loss": _captioner(euclidean_loss, rng),
        "captioner, likelihood loss": _captioner(likelihood_loss, rng),
        "structured SVM's slacks": _slacks(rng),
        "linear SVM's objective": _hinge(rng),
    }


def _lstm_layer(rng: np.random.Generator) -> GradientCheck:
    T, B, D, H = 4, 2, 3, 2
    W, U, b, u, upstream = (rng.normal(size=size) for size in ((D, 4 * H), (H, 4 * H), 4 * H, (T, B, D), (T, B, H)))
    tensors = {"W": W, "U": U, "b": b, "u": u}
    gradients = dict(zip(tensors, lstm_backward(W, U, lstm_forward(W, U, b, u), upstream)))
    return check_gradients(lambda: (lstm_forward(W, U, b, u).h[1:] * upstream).sum(), tensors, gradients)


def _loss(loss: Loss, rng: np.random.Generator) -> GradientCheck:
    scores, z, Z = (rng.normal(size=size) for size in ((4, 5), (4, 3), (5, 3)))
    return check_gradients(lambda: loss(scores, z, Z)[0].sum(), {"scores": scores}, {"scores": loss(scores, z, Z)[1]})


def _captioner(loss: Loss, rng: np.random.Generator) -> GradientCheck:
    F, H, Z = 2, 3, rng.normal(size=(5, 3))
    weights = Weights(*(rng.normal(0, 0.7, w.shape) for w in initial_weights(F, H, Z, rng)))
    batch = make_batch(rng.normal(size=(3, F)), [Z[[1, 2, 3]], Z[[4]], Z[[2, 1]]], Z)
    keep = (rng.random((2, len(batch.z) + 1, len(batch.x), H)) > 0.25) / 0.75  # dropout, drawn once
    gradients = loss_and_gradients(weights, batch, Z, loss, keep)[1]
    return check_gradients(
        lambda: loss_and_gradients(weights, batch, Z, loss, keep)[0], weights._asdict(), gradients._asdict()
    )


def _slacks(rng: np.random.Generator) -> GradientCheck:
    """A cutting plane's slope, a difference of feature maps, is the gradient of the slacks that the model scores."""
    F, K, N = 2, 3, 5
    problem = ChainProblem(rng.normal(size=(2, F)), [[1, 2, 3], [4]], rng.normal(size=(N, K)), np.ones((N, N), bool))
    w = rng.normal(size=(F + K) * K)

    def slacks() -> float:
        violating, chain = problem.most_violating(w), problem.chain(w)
        found, true = (chain.affinities(problem.x, [problem.Z[y] for y in ys]) for ys in (violating, problem.truth))
        return float(problem.losses(violating).sum() + np.trace(found - true))

    slope = (problem.features(problem.most_violating(w)) - problem.features(problem.truth)).sum(axis=0)
    return check_gradients(slacks, {"w": w}, {"w": slope})


def _hinge(rng: np.random.Generator) -> GradientCheck:
    X, t, c, w = rng.normal(size=(20, 4)), rng.choice([-1.0, 1.0], 20), rng.uniform(0.5, 2, 20), rng.normal(size=4)

    def at_w() -> Quadratic:
        return local_quadratic(X, t, c, w, slack=1 - t * (X @ w))

    return check_gradients(lambda: at_w().objective, {"w": w}, {"w": at_w().gradient})
