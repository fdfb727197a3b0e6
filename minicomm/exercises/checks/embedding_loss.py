"""The embedding loss and its captioner, against hand sums, finite differences and sequences to learn by heart."""

from typing import Any

import numpy as np

from minicomm.exercises.expect import Mismatch, expect, require
from minicomm.learning.neural.gradcheck import check_gradients

Z = np.array([[0.0, 0.0], [2.0, 0.0], [1.0, 3.0]])


def check_euclidean_loss(module: Any) -> None:
    scores, z = np.log([1.0, 2.0, 5.0]), np.array([1.0, -1.0])  # p = [1, 2, 5] / 8, so e = [9, 15] / 8
    given = "scores = log([1, 2, 5]), z = [1, -1], Z = [[0, 0], [2, 0], [1, 3]]"
    loss, gradient = module.euclidean_loss(scores, z, Z)
    slips = {"the squared distance is halved": 530 / 64}
    expect(given, 265 / 64, loss, "the loss compares p Z with z", slips=slips)
    check = check_gradients(lambda: module.euclidean_loss(scores, z, Z)[0], {"scores": scores}, {"scores": gradient})
    if check.bugs:
        raise Mismatch(f"given {given}\nthe gradient of {check}\nlikely cause: dscores = p (dp - p . dp)")


def random_model(module: Any) -> Any:
    rng = np.random.default_rng(0)
    return module.Weights(*(rng.normal(size=size) for size in ((2, 3), (2, 2), (8, 2), (8, 2), 8, (3, 2), 3)))


def check_loss_and_gradients(module: Any) -> None:
    model, x, given = random_model(module), np.array([0.5, -1.0, 2.0]), "random weights, and the tokens [2, 1]"
    blind = model._replace(Wp=0 * model.Wp, bp=0 * model.bp)  # p is uniform, so e = [1, 1]
    loss = module.loss_and_gradients(blind, x, [2, 1], Z)[0]
    expect(f"{given}, with Wp = 0; the loss", 2 + 1 + 1, loss, "sum over both tokens and the stop, token 0")
    gradients = module.loss_and_gradients(model, x, [2, 1], Z)[1]
    tensors = model._asdict()
    check = check_gradients(
        lambda: module.loss_and_gradients(model, x, [2, 1], Z)[0], tensors, dict(zip(tensors, gradients))
    )
    if check.bugs:
        raise Mismatch(f"given {given}\nthe gradient of {check}\nlikely cause: input 0 is x, and input 1 is zero")


def check_generate(module: Any) -> None:
    """With every gate open and no weights, the hidden state is positive, and Wp alone sets the scores."""
    model = module.Weights(*(0 * weights for weights in random_model(module)))._replace(b=np.full(8, 20.0))
    x, line = np.zeros(3), np.array([[-9.0, 0.0], [-1.0, 0.0], [2.0, 0.0]])
    for scores, tokens, cause in (
        ([0, 0, 9], [2, 2, 2], "stop at `longest` tokens"),
        ([9, 0, 0], [], "stop at token 0, and leave it out"),
        ([8.5, 0, 9], [1, 1, 1], "take the token nearest to the expected embedding, which need not be the likeliest"),
    ):
        got = module.generate(model._replace(Wp=np.column_stack([scores, scores])), x, line, 3)
        require(list(got) == tokens, f"scores near {scores}, Z = [-9, -1, 2], longest = 3", tokens, got, cause)


def check_train_captioner(module: Any) -> None:
    X, sequences, embeddings = np.eye(3), [[1, 2], [2], [3, 2, 1]], np.eye(4)[:, :3]
    model = module.train_captioner(X, sequences, embeddings, np.random.default_rng(0), units=16, epochs=150)
    got = [list(module.generate(model, x, embeddings)) for x in X]
    cause = "a step goes up the gradient, or does not change the weights in place"
    require(got == sequences, "three sequences to learn by heart in 150 epochs", sequences, got, cause)
