"""Viterbi, against a list of every path."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import Any

import numpy as np

from minicomm.exercises.checks import expect, require, show


def score(unary: np.ndarray, transitions: np.ndarray, path: Sequence[int]) -> float:
    return float(sum(unary[t, j] for t, j in enumerate(path)) + sum(transitions[i, j] for i, j in pairwise(path)))


def chains() -> Iterator[tuple[np.ndarray, np.ndarray, str]]:
    rng = np.random.default_rng(0)
    for hard, (L, N) in product((0, 0, 0, 1), ((1, 2), (2, 2), (3, 2), (2, 3), (4, 3), (5, 3))):
        unary, transitions = rng.uniform(-5, 5, (L, N)).round(2), rng.uniform(-5, 5, (N, N)).round(2)
        if hard:  # very low scores, and a forbidden pair
            unary, transitions[0, 1] = unary - 2000, -np.inf
        yield unary, transitions, f"unary = {show(unary)}, pairwise = {show(transitions)}"


def check_fill_trellis(module: Any) -> None:
    for unary, transitions, given in chains():
        (L, N), (delta, back) = unary.shape, module.fill_trellis(unary, transitions)
        for t, j in np.ndindex(L, N):
            best, path = max((score(unary, transitions, (*y, j)), y) for y in product(range(N), repeat=t))
            expect(f"{given}; delta[{t}, {j}]", best, delta[t][j], "pairwise[i, j] is from i to j: maximise over i")
            if t:
                expect(f"{given}; back[{t}, {j}]", path[-1], back[t][j], "it is the best label at t - 1")


def check_viterbi(module: Any) -> None:
    for unary, transitions, given in chains():
        L, N = unary.shape
        best, path = max((score(unary, transitions, y), y) for y in product(range(N), repeat=L))
        labels, value = module.viterbi(unary, transitions)[:2]
        right = len(labels) == L and abs(score(unary, transitions, labels) - best) < 1e-6
        cause = "the path is reversed" if tuple(labels)[::-1] == path else "follow the back-pointers from the last row"
        require(right, given, f"the labels {list(path)}", np.asarray(labels), cause)
        expect(f"{given}; the score", best, value, "it is the highest cell of the trellis's last row")
