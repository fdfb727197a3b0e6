"""A commentary as a structured output: its joint feature map, its loss, and loss-augmented Viterbi (Yan et al. 2016).

x (F,) describes a point, and an output y is a list of tokens, its clauses. Token k is embedded as row k of Z (N, K),
and z_j is the embedding of y_j. The joint feature map pairs each clause with the point, and with the next clause:

    phi(x, y)       = [ sum_j x z_j' ,  sum_j z_j z_(j+1)' ]            flattened, row by row          (Eq. 2)
    w . phi(x, y)   = sum_j x' Wx z_j + sum_j z_j' Wz z_(j+1)           w is Wx (F, K) above Wz (K, K)
    loss(y_true, y) = sum_j |z_true_j - z_j|                            so a near synonym is nearly right

Score and loss are both sums over positions and neighbouring pairs. So Viterbi finds the y with the highest score, and
also the one with the highest score + loss, which is the most violated one that a structured SVM asks for.

The paper leaves open how outputs differ in length. Here token 0, the stop, stands before and after y in the sum over
pairs, and pads the shorter output in the loss. Token b may follow token a if `allowed[a, b]`.

>>> Z, x, allowed = np.eye(3), np.array([1.0]), np.ones((3, 3), bool)
>>> w = joint_features(x, [1, 2], Z) - 0.6  # rewards the features of [1, 2], and charges for all others
>>> viterbi(*chain_scores(w, x, Z, allowed, longest=2)).labels
[1, 2, 0]
>>> loss_augmented_viterbi(w / 2, x, [1, 2], Z, allowed, longest=2)  # it has less score, and far more loss
[2]
"""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np
import scipy

from minicomm.textbook.viterbi import viterbi

STOP = 0


def joint_features(x: np.ndarray, y: Sequence[int], Z: np.ndarray) -> np.ndarray:
    """phi(x, y), of (F + K) K numbers."""
    z = Z[[STOP, *y, STOP]]
    with_point = np.outer(x, z[1:-1].sum(axis=0))
    with_next = z[:-1].T @ z[1:]
    return np.concatenate([with_point, with_next]).ravel()


def sequence_loss(y_true: Sequence[int], y: Sequence[int], Z: np.ndarray) -> float:
    """The Euclidean distances between the two outputs' embeddings, summed over positions."""
    return float(sum(np.linalg.norm(Z[a] - Z[b]) for a, b in zip_longest(y_true, y, fillvalue=STOP)))


def chain_scores(
    w: np.ndarray, x: np.ndarray, Z: np.ndarray, allowed: np.ndarray, longest: int
) -> tuple[np.ndarray, np.ndarray]:
    """Viterbi's unary (longest + 1, N) and pairwise (N, N), in which y padded with stops scores w . phi(x, y)."""
    W = w.reshape(-1, Z.shape[1])
    Wx, Wz = W[: len(x)], W[len(x) :]
    unary = np.tile(x @ Wx @ Z.T, (longest + 1, 1))
    pairwise = np.where(allowed, Z @ Wz @ Z.T, -np.inf)

    unary[:, STOP] = 0  # padding scores nothing
    unary[0] += pairwise[STOP]  # the stop before y
    unary[-1, 1:] = -np.inf  # the stop after y
    pairwise[STOP] = -np.inf  # once y has stopped, only padding follows
    pairwise[STOP, STOP] = 0
    return unary, pairwise


def loss_augmented_viterbi(
    w: np.ndarray,
    x: np.ndarray,
    y_true: Sequence[int],
    Z: np.ndarray,
    allowed: np.ndarray,
    longest: int,
    viterbi: Callable[..., Any] = viterbi,
) -> list[int]:
    """The y of at most `longest` tokens with the highest loss(y_true, y) + w . phi(x, y). y_true is no longer."""
    unary, pairwise = chain_scores(w, x, Z, allowed, longest)
    padded = [*y_true] + [STOP] * (len(unary) - len(y_true))
    losses = scipy.spatial.distance.cdist(Z[padded], Z)  # [j, k]: the loss of token k at position j
    labels, *_ = viterbi(unary + losses, pairwise)
    return [token for token in labels if token != STOP]
