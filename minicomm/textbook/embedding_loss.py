"""The Euclidean embedding loss, and an LSTM captioner that trains with it (Yan, Mikolajczyk and Kittler 2016).

Cross-entropy counts every wrong token as equally wrong. Here each of the N tokens has an embedding, a row of Z (N, K),
and the loss is a distance between embeddings. So a token that means nearly the same is nearly right:

    p    = softmax(scores)
    e    = p Z                        the expected embedding; the paper's Z is the transpose of ours
    loss = |e - z|^2 / 2              z is the true token's embedding                            (Eq. 3)

The captioner's LSTM reads the features x (F,), then a zero, then each token so far, and predicts the next one.
Token 0 stops a sequence.

    inputs:     Wx x,   0,     Wz z_1,   ...,   Wz z_n
    predicts:           z_1,   z_2,      ...,   the stop       through scores = Wp h + bp

>>> Z, X = np.eye(3), np.array([[1.0], [-1.0]])
>>> model = train_captioner(X, [[1, 2], [2]], Z, np.random.default_rng(0), units=8, epochs=200)
>>> [generate(model, x, Z) for x in X]
[[1, 2], [2]]
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import softmax

from minicomm.textbook.lstm import lstm_backward, lstm_forward

Pass = Callable[..., Any]  # an LSTM's forward or backward pass: the textbook's, or your own


class Weights(NamedTuple):
    Wx: np.ndarray  # (H, F), from the features to the LSTM's input
    Wz: np.ndarray  # (H, K), from an embedding to the LSTM's input
    W: np.ndarray  # (4H, H), the LSTM's
    U: np.ndarray  # (4H, H)
    b: np.ndarray  # (4H,)
    Wp: np.ndarray  # (N, H), from a hidden state to the scores
    bp: np.ndarray  # (N,)


def euclidean_loss(scores: np.ndarray, z: np.ndarray, Z: np.ndarray) -> tuple[Any, np.ndarray]:
    """The loss of one prediction, and its gradient by the scores (N,). Rows of scores and of z would give rows."""
    p = softmax(scores, axis=-1)
    error = p @ Z - z
    dp = error @ Z.T  # Eq. 4 and 5
    dscores = p * (dp - np.vecdot(p, dp)[..., None])  # the softmax's Jacobian is diag(p) - p p'
    return np.vecdot(error, error) / 2, dscores


def inputs(model: Weights, x: np.ndarray, z: np.ndarray) -> np.ndarray:
    """What the LSTM reads, (n + 2, H), of x and the embeddings z (n, K) of the tokens so far."""
    return np.vstack([model.Wx @ x, np.zeros(len(model.Wx)), z @ model.Wz.T])


def loss_and_gradients(
    model: Weights,
    x: np.ndarray,
    tokens: Sequence[int],
    Z: np.ndarray,
    lstm_forward: Pass = lstm_forward,
    lstm_backward: Pass = lstm_backward,
) -> tuple[float, Weights]:
    """The summed loss of the tokens and the stop, each predicted from the true ones before it (teacher forcing)."""
    z = Z[list(tokens)]
    h, cache = lstm_forward(model.W, model.U, model.b, inputs(model, x, z))
    total, dh, dWp, dbp = 0.0, np.zeros(h.shape), np.zeros(model.Wp.shape), np.zeros(len(Z))
    for t, token in enumerate([*tokens, 0], start=1):
        loss, dscores = euclidean_loss(model.Wp @ h[t] + model.bp, Z[token], Z)
        total += loss
        dWp += np.outer(dscores, h[t])
        dbp += dscores
        dh[t] = model.Wp.T @ dscores
    dW, dU, db, du = lstm_backward(dh, cache)
    return total, Weights(np.outer(du[0], x), du[2:].T @ z, dW, dU, db, dWp, dbp)


def train_captioner(
    X: np.ndarray,
    sequences: Sequence[Sequence[int]],
    Z: np.ndarray,
    rng: np.random.Generator,
    units: int = 32,
    epochs: int = 30,
    learning_rate: float = 0.1,
    lstm_forward: Pass = lstm_forward,
    lstm_backward: Pass = lstm_backward,
) -> Weights:
    """AdaGrad, whose step shrinks for each weight as its gradients add up. The paper adds batches and dropout."""
    (N, K), F, H = Z.shape, X.shape[1], units
    shapes = (H, F), (H, K), (4 * H, H), (4 * H, H), (4 * H,), (N, H), (N,)
    model = Weights(*(rng.standard_normal(shape) / np.sqrt(shape[-1]) for shape in shapes))
    sums_of_squares = [np.full(shape, 1e-8) for shape in shapes]
    for _ in range(epochs):
        for i in rng.permutation(len(X)):
            _, gradients = loss_and_gradients(model, X[i], sequences[i], Z, lstm_forward, lstm_backward)
            for weights, gradient, squares in zip(model, gradients, sums_of_squares):
                squares += gradient**2
                weights -= learning_rate * gradient / np.sqrt(squares)
    return model


def generate(
    model: Weights, x: np.ndarray, Z: np.ndarray, longest: int = 10, lstm_forward: Pass = lstm_forward
) -> list[int]:
    """Greedy decoding. The loss trains only the expected embedding, so take the token nearest to that."""
    tokens: list[int] = []
    while len(tokens) < longest:
        h, _ = lstm_forward(model.W, model.U, model.b, inputs(model, x, Z[tokens]))
        expected = softmax(model.Wp @ h[-1] + model.bp) @ Z
        token = int(np.linalg.norm(Z - expected, axis=1).argmin())
        if token == 0:
            break
        tokens.append(token)
    return tokens
