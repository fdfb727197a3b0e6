"""The embedding loss and its captioner, against hand sums, finite differences and sequences to learn by heart."""

from functools import partial
from typing import Any

import numpy as np

from minicomm.exercises.checks import Mismatch, equal, expect
from minicomm.exercises.checks.lstm import by_hand
from minicomm.learning.neural.gradcheck import check_gradients

Z = np.array([[0.0, 0.0], [2.0, 0.0], [1.0, 3.0]])


def check_euclidean_loss(module: Any) -> None:
    scores, z = np.log([1.0, 2.0, 5.0]), np.array([1.0, -1.0])  # p = [1, 2, 5] / 8, so e = [9, 15] / 8
    given = "scores = log([1, 2, 5]), z = [1, -1], Z = [[0, 0], [2, 0], [1, 3]]"
    loss, gradient = module.euclidean_loss(scores, z, Z)
    slips = {"the squared distance is halved": 530 / 64}
    expect(given, 265 / 64, loss, "the loss compares p Z with z", slips=slips)
    got = module.euclidean_loss(scores + 1000, z, Z)[0]
    expect(f"{given}, with 1000 added", 265 / 64, got, "exp overflows: use `softmax`, or subtract the highest score")
    check = check_gradients(lambda: module.euclidean_loss(scores, z, Z)[0], {"scores": scores}, {"scores": gradient})
    if check.bugs:
        raise Mismatch(f"given {given}\nthe gradient of {check}\nlikely cause: dscores = p (dp - p . dp)")


def random_model(module: Any, seed: int = 0) -> Any:
    rng = np.random.default_rng(seed)
    return module.Weights(*(rng.normal(size=size) for size in ((2, 3), (2, 2), (8, 2), (8, 2), 8, (3, 2), 3)))


def predicted(model: Any, x: np.ndarray, tokens: list[int]) -> np.ndarray:
    """p for the token that follows these."""
    h = by_hand(model.W, model.U, model.b, np.array([model.Wx @ x, [0, 0], *(model.Wz @ Z[k] for k in tokens)]))
    odds = np.exp(model.Wp @ h[-1] + model.bp)
    return np.asarray(odds / odds.sum())


def check_loss_and_gradients(module: Any) -> None:
    model, x, given = random_model(module), np.array([0.5, -1.0, 2.0]), "random weights, and the tokens [2, 1]"
    losses = [np.sum((predicted(model, x, [2, 1][:t]) @ Z - Z[k]) ** 2) / 2 for t, k in enumerate([2, 1, 0])]
    slips = {"the stop, token 0, is predicted too": sum(losses[:2]), "it is a sum, not a mean": np.mean(losses)}
    forward = partial(module.loss_and_gradients, model, x, [2, 1], Z)
    loss, gradients = forward()
    expect(f"{given}; the loss", sum(losses), loss, "h[1], not h[0], predicts the first token", slips=slips)
    check = check_gradients(lambda: forward()[0], model._asdict(), dict(zip(model._fields, gradients)))
    if check.bugs:
        raise Mismatch(f"given {given}\nthe gradient of {check}\nlikely cause: input 0 is x, and input 1 is zero")


def check_generate(module: Any) -> None:
    for seed in range(30):
        model, x, tokens = random_model(module, seed), np.array([0.5, -1.0, 2.0]), list[int]()
        model = model._replace(Wp=4 * model.Wp)
        while len(tokens) < 3 and (k := np.linalg.norm(Z - predicted(model, x, tokens) @ Z, axis=1).argmin()):
            tokens.append(int(k))
        got = list(module.generate(model, x, Z, 3))
        cause = "score the last h, with bp; take the token nearest to p Z, which need not be the likeliest"
        cause = "stop at token 0, and leave it out; or stop at `longest`" if 0 in got or len(got) > 3 else cause
        equal("random weights, Z = [[0, 0], [2, 0], [1, 3]], longest = 3", tokens, got, cause)


def check_train_captioner(module: Any) -> None:
    X, sequences, embeddings = np.eye(3), [[1, 2], [2], [3, 2, 1]], np.eye(4)[:, :3]
    model = module.train_captioner(X, sequences, embeddings, np.random.default_rng(0), units=16, epochs=150)
    got = [list(module.generate(model, x, embeddings)) for x in X]
    cause = "a step goes up the gradient, or does not change the weights in place"
    equal("three sequences to learn by heart in 150 epochs", sequences, got, cause)
