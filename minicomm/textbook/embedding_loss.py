"""The Euclidean embedding loss, and an LSTM captioner that trains with it (Yan, Mikolajczyk and Kittler 2016).

Cross-entropy counts every wrong token as equally wrong. Here each of the N tokens has an embedding, a row of Z (N, K),
and the loss is a distance between embeddings. So a token that means nearly the same is nearly right:

    p    = softmax(scores)
    e    = p Z                        the expected embedding
    loss = |e - z|^2 / 2              z is the true token's embedding                            (Eq. 3)

The captioner's LSTM reads a feature vector x, then token 0, then each token so far, and predicts the next one. Token 0
both starts and stops a sequence.

>>> Z, X = np.eye(3), np.array([[1.0], [-1.0]])
>>> model = train_captioner(X, [[1, 2], [2]], Z, np.random.default_rng(0), units=8, epochs=200)
>>> [generate(model, x, Z) for x in X]
[[1, 2], [2]]
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from minicomm.textbook.lstm import Forward, lstm_backward, lstm_forward


class Captioner(NamedTuple):
    Wx: np.ndarray  # (H, F), from the features to the LSTM's input
    Wz: np.ndarray  # (H, K), from an embedding to the LSTM's input
    W: np.ndarray  # (4H, H), the LSTM's
    U: np.ndarray  # (4H, H)
    b: np.ndarray  # (4H,)
    Wp: np.ndarray  # (N, H), from a hidden state to the scores


def euclidean_loss(scores: np.ndarray, z: np.ndarray, Z: np.ndarray) -> tuple[float, np.ndarray]:
    """The loss of one prediction, and its gradient by the scores (N,)."""
    p = softmax(scores)
    error = p @ Z - z
    dp = Z @ error  # Eq. 4 and 5
    dscores = p * (dp - p @ dp)  # the softmax's Jacobian is diag(p) - p p'
    return error @ error / 2, dscores


def read(model: Captioner, x: np.ndarray, tokens: Sequence[int], Z: np.ndarray) -> Forward:
    """Run the LSTM over x, token 0 and the tokens. Hidden state t + 1 predicts token t."""
    return lstm_forward(model.W, model.U, model.b, np.vstack([model.Wx @ x, Z[[0, *tokens]] @ model.Wz.T]))


def loss_and_gradients(
    model: Captioner, x: np.ndarray, tokens: Sequence[int], Z: np.ndarray
) -> tuple[float, Captioner]:
    """The summed loss of the tokens and the stop, each predicted from the true ones before it (teacher forcing)."""
    h, cache = read(model, x, tokens, Z)
    total, dh, dWp = 0.0, np.zeros(h.shape), np.zeros(model.Wp.shape)
    for t, token in enumerate([*tokens, 0], start=1):
        loss, dscores = euclidean_loss(model.Wp @ h[t], Z[token], Z)
        total += loss
        dWp += np.outer(dscores, h[t])
        dh[t] = model.Wp.T @ dscores
    dW, dU, db, du = lstm_backward(dh, cache)
    return total, Captioner(np.outer(du[0], x), du[1:].T @ Z[[0, *tokens]], dW, dU, db, dWp)


def train_captioner(
    X: np.ndarray,
    sequences: Sequence[Sequence[int]],
    Z: np.ndarray,
    rng: np.random.Generator,
    units: int = 32,
    epochs: int = 30,
    learning_rate: float = 0.1,
) -> Captioner:
    """Stochastic gradient descent by AdaGrad, whose step shrinks for each weight as its gradients add up."""
    (N, K), F, H = Z.shape, X.shape[1], units
    shapes = (H, F), (H, K), (4 * H, H), (4 * H, H), (4 * H,), (N, H)
    model = Captioner(*(rng.standard_normal(shape) / np.sqrt(shape[-1]) for shape in shapes))
    sums_of_squares = [np.full(shape, 1e-8) for shape in shapes]
    for _ in range(epochs):
        for i in rng.permutation(len(X)):
            _, gradients = loss_and_gradients(model, X[i], sequences[i], Z)
            for weights, gradient, squares in zip(model, gradients, sums_of_squares):
                squares += gradient**2
                weights -= learning_rate * gradient / np.sqrt(squares)
    return model


def generate(model: Captioner, x: np.ndarray, Z: np.ndarray, longest: int = 10) -> list[int]:
    """Greedy decoding. The loss trains only the expected embedding, so take the token nearest to that."""
    tokens: list[int] = []
    while len(tokens) < longest:
        expected = softmax(model.Wp @ read(model, x, tokens, Z).h[-1]) @ Z
        token = int(np.linalg.norm(Z - expected, axis=1).argmin())
        if token == 0:
            break
        tokens.append(token)
    return tokens
