"""Two losses on a softmax over N tokens, each with its gradient (Yan, Mikolajczyk and Kittler 2016, Eq. 3 to 5).

The likelihood loss counts every other token as equally wrong. The Euclidean loss compares embeddings, so a token that
means nearly the same is nearly right. Both take the target as an embedding, so it need not be one of the N.

S predictions, K dimensions. scores (S, N) enter the softmax; z (S, K) are the targets; Z (N, K) embeds the tokens, one
a row (the paper's Z is its transpose). Each loss returns its S values, and their gradients (S, N) by the scores.

>>> Z = np.array([[0.0], [0.1], [5.0]])  # two near synonyms and a stranger
>>> sure_of_second, sure_of_third = scores = np.array([[0.0, 20.0, 0.0], [0.0, 0.0, 20.0]])
>>> euclidean_loss(scores, Z[[0, 0]], Z)[0].round(3), likelihood_loss(scores, Z[[0, 0]], Z)[0].round(3)
(array([5.00e-03, 1.25e+01]), array([20., 20.]))
"""

from collections.abc import Callable

import numpy as np

from minicomm.learning.arrays import Reals
from minicomm.learning.softmax import log_softmax, softmax

Loss = Callable[[Reals, Reals, Reals], tuple[Reals, Reals]]

TIE = 1e-5  # squared distances that differ by less are equal: float32's rounding, for embeddings of about unit length


def euclidean_loss(scores: Reals, z: Reals, Z: Reals) -> tuple[Reals, Reals]:
    """Half the squared distance from the expected embedding to the target."""
    p = softmax(scores)
    e = p @ Z
    error = e - z
    losses = 0.5 * (error**2).sum(axis=1)  # Eq. 3
    dp = error @ Z.T  # Eq. 4 and 5
    dp -= (error * e).sum(axis=1, keepdims=True)  # through the softmax, d scores = p (dp - p.dp); and p.dp = error.e
    dp *= p
    return losses, dp


def likelihood_loss(scores: Reals, z: Reals, Z: Reals) -> tuple[Reals, Reals]:
    """Minus the log-probability of the token nearest to the target: the mean over them, if several tie."""
    distances = (Z**2).sum(axis=1) - 2 * z @ Z.T  # squared, less |z|^2, which is the same for every token
    nearest = distances <= distances.min(axis=1, keepdims=True) + TIE
    q = nearest / nearest.sum(axis=1, keepdims=True, dtype=scores.dtype)
    log_p = log_softmax(scores)
    return -(q * log_p).sum(axis=1), np.exp(log_p) - q
