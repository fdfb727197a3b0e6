"""Word classes from unlabelled text: words that keep the same company fall in the same class.

Count each word's left and right neighbours, keep the positive pointwise mutual information, reduce it by a truncated
SVD (Levy and Goldberg 2014), and group the directions by spherical k-means.

Shapes: v words; counts and information (v, 2 v); vectors (v, DIMENSIONS).

>>> sentences = [[who, does] for who in ("Neri", "Galli") for does in ("tira", "passa")]
>>> classes = learn_word_classes(sentences, 2, np.random.default_rng(0))
>>> classes["Neri"] == classes["Galli"] != classes["tira"] == classes["passa"]
True
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from minicomm.learning.arrays import Floats, Indices

MIN_COUNT = 2
DIMENSIONS = 50
ROUNDS = 15  # of k-means; later ones move few words


def learn_word_classes(sentences: Sequence[Sequence[str]], count: int, rng: np.random.Generator) -> dict[str, int]:
    """The class, below `count`, of each word that occurs at least twice."""
    frequency = Counter(word for sentence in sentences for word in sentence)
    words = sorted(word for word, seen in frequency.items() if seen >= MIN_COUNT)
    if not words:
        return {}
    vectors = _leading_directions(_information(sentences, words), rng)
    return dict(zip(words, _k_means(vectors, min(count, len(words)), rng).tolist()))


def _information(sentences: Sequence[Sequence[str]], words: list[str]) -> "sparse.csr_array[np.float64]":
    """max(0, log P(word, neighbour) / (P(word) P(neighbour))), for right neighbours and then left ones."""
    index = {word: i for i, word in enumerate(words)}
    other = len(words)  # stands for rare words and for the edge of a sentence
    stream = np.array([other] + [index.get(word, other) for sentence in sentences for word in [*sentence, ""]])
    follows = sparse.csr_array((np.ones(len(stream) - 1), (stream[:-1], stream[1:])), shape=(other + 1, other + 1))
    counts = sparse.hstack([follows, follows.T], format="csr")[:other].tocoo()
    neighbours = counts.sum(axis=0) ** 0.75  # the power tempers rare neighbours, whose information is mostly chance
    expected = counts.sum(axis=1)[counts.row] * neighbours[counts.col] / neighbours.sum()
    return sparse.csr_array((np.log(counts.data / expected).clip(0), (counts.row, counts.col)), shape=counts.shape)


def _leading_directions(M: "sparse.csr_array[np.float64]", rng: np.random.Generator) -> Floats:
    """Each row of M in the span of its leading singular vectors, found by subspace iteration, at unit length."""
    basis = rng.normal(size=(M.shape[1], DIMENSIONS))
    for _ in range(5):
        basis = np.linalg.qr(np.asarray(M.T @ (M @ basis)))[0]
    return _unit(np.asarray(M @ basis))


def _k_means(vectors: Floats, count: int, rng: np.random.Generator) -> Indices:
    centres, distance = np.zeros((count, vectors.shape[1])), np.ones(len(vectors))
    for k in range(count):  # k-means++: each centre is likely to start far from those before it
        centres[k] = rng.choice(vectors, p=distance / distance.sum())
        distance = np.minimum(distance, 1 - vectors @ centres[k]).clip(1e-12)
    for _ in range(ROUNDS):
        nearest: Indices = (vectors @ centres.T).argmax(axis=1)
        centres = np.zeros_like(centres)
        np.add.at(centres, nearest, vectors)
        centres = _unit(centres)
    return nearest


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-12))
