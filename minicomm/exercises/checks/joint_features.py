"""The joint feature map and its loss, against sums made by hand; their decoder, against a list of every output."""

import math
from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any

import numpy as np

from minicomm.exercises.checks import expect, require, show

X, Z = np.array([2.0, -1.0, 0.5]), np.array([[1.0, 1.0], [4.0, 5.0], [1.0, -1.0]])


def score(w: np.ndarray, y: Sequence[int], Z: np.ndarray) -> float:
    """w . phi(X, y), without phi."""
    Wx, Wz = np.split(w.reshape(5, 2), [3])
    return float(sum(X @ Wx @ Z[k] for k in y) + sum(Z[a] @ Wz @ Z[b] for a, b in pairwise([0, *y, 0])))


def check_joint_features(module: Any) -> None:
    for y in [1], [1, 2], [2, 2, 1], []:
        phi, got = np.array([score(w, y, Z) for w in np.eye(10)]), module.joint_features(X, y, Z)
        given = f"x = {show(X)}, y = {y}, Z = {show(Z)}"
        expect(f"{given}; phi's shape", [10], np.shape(got), "flatten the (F + K, K) matrix")
        slips = {"each term is x z', of shape (F, K)": phi[:6].reshape(3, 2).T.ravel()}
        expect(f"{given}; the first F K numbers", phi[:6], got[:6], "sum x z' over y, with no stop", slips=slips)
        slips = {"the earlier token gives the row": phi[6:].reshape(2, 2).T.ravel()}
        expect(f"{given}; the last K K", phi[6:], got[6:], "a stop stands before y and after it", slips=slips)


def check_sequence_loss(module: Any) -> None:
    for y_true, y, loss, cause in (
        ([1, 2], [1, 2], 0, "compare each position with the same one"),
        ([1, 2], [2, 1], 2 * math.hypot(3, 6), "sum a Euclidean distance for each position, and do not square it"),
        ([1], [1, 2, 1], 2 + 5, "the shorter output is padded with the stop, whose embedding is Z[0]"),
        ([2, 1], [2], 5, "either output may be the shorter"),
    ):
        expect(f"y_true = {y_true}, y = {y}, Z = {show(Z)}", loss, module.sequence_loss(y_true, y, Z), cause)


def check_chain_scores(module: Any) -> None:
    w, allowed = np.arange(10.0) - 4, np.array([[1, 1, 1], [1, 1, 1], [1, 1, 0]], dtype=bool)
    unary, pairs = module.chain_scores(w, X, Z, allowed, 2)
    for path in product(range(3), repeat=3):
        y, got = [k for k in path if k], unary[range(3), path].sum() + pairs[path[:2], path[1:]].sum()
        possible = len(y) < 3 and path[: len(y)] == tuple(y) and y != [2, 2]
        given = f"w = {show(w)}, x = {show(X)}, Z = {show(Z)}, and 2 barred after 2; the score of {path}"
        expect(given, score(w, y, Z) if possible else -np.inf, got, "padding scores 0, and only padding follows it")


def check_loss_augmented_viterbi(module: Any) -> None:
    rng = np.random.default_rng(0)
    for y_true in [[1], [2, 1], [3, 1, 2], []] * 10:
        w, Z, allowed = rng.normal(0, 0.3, 10).round(2), rng.normal(size=(4, 2)).round(1), rng.random((4, 4)) < 0.8
        allowed[0, 0] = True
        values = {
            y: score(w, y, Z) + sum(math.dist(Z[a], Z[b]) for a, b in zip([*y_true, 0, 0, 0], [*y, 0, 0, 0][:3]))
            for length in range(4)
            for y in product([1, 2, 3], repeat=length)
            if all(allowed[pair] for pair in pairwise([0, *y, 0]))
        }
        best, got = max(values, key=values.__getitem__), module.loss_augmented_viterbi(w, X, y_true, Z, allowed, 3)
        given = f"w = {show(w)}, x = {show(X)}, y_true = {y_true}, Z = {show(Z)}, allowed = {show(1 * allowed)}"
        cause = "leave the stops out" if 0 in got else "add each token's distance to unary, at the padded positions too"
        require(np.isclose(values.get(tuple(got), -np.inf), values[best]), given, list(best), got, cause)
