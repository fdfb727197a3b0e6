"""Two plain baselines, which pick a whole training commentary and write nothing new."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from minicomm.learning.arrays import Floats
from minicomm.tennis.point import Attributes
from minicomm.tennis.tell.clauses import split_clauses
from minicomm.tennis.tell.embedding import correlate
from minicomm.tennis.tell.table import PointRow
from minicomm.tennis.tell.training import Corpus, Settings


class NearestNeighbour:
    """Says what was said of the training point with the nearest x. A commentary fits by its TF-IDF cosine to that."""

    def __init__(self, rows: Sequence[PointRow], features: str) -> None:
        self.rows, self.corpus = rows, Corpus(rows, Settings(embedding="tfidf", features=features))

    def clauses(self, attributes: Attributes) -> list[str]:
        distances = np.linalg.norm(self.corpus.x - self.corpus.encoder.encode([attributes]), axis=1)
        return self.rows[int(distances.argmin())].clauses

    def affinities(self, points: Sequence[Attributes], commentaries: Sequence[str]) -> Floats:
        said, given = list(map(self.clauses, points)), list(map(split_clauses, commentaries))
        return _cosines(self.corpus.embedding.sums(said), self.corpus.embedding.sums(given))


class CCAAlone:
    """A commentary fits a point by their cosine in CCA's shared space. Says the training commentary that fits best."""

    def __init__(self, rows: Sequence[PointRow], features: str) -> None:
        corpus, commentaries = Corpus(rows, Settings(features=features)), [row.clauses for row in rows]
        tfidf, (A, B, correlations) = correlate(corpus.x, commentaries)
        self.rows, self.encoder, self.A = rows, corpus.encoder, A * correlations**2
        self.embedding = replace(tfidf, projection=B * correlations**2)
        self.known, self.x_mean = self.embedding.sums(commentaries), corpus.x.mean(axis=0)

    def clauses(self, attributes: Attributes) -> list[str]:
        return self.rows[int(self._fits([attributes], self.known).argmax())].clauses

    def affinities(self, points: Sequence[Attributes], commentaries: Sequence[str]) -> Floats:
        return self._fits(points, self.embedding.sums(list(map(split_clauses, commentaries))))

    def _fits(self, points: Sequence[Attributes], sums: Floats) -> Floats:
        return _cosines((self.encoder.encode(points) - self.x_mean) @ self.A, sums - self.known.mean(axis=0))


def _cosines(a: Floats, b: Floats) -> Floats:
    lengths = np.outer(np.linalg.norm(a, axis=1), np.linalg.norm(b, axis=1))
    return a @ b.T / np.where(lengths > 0, lengths, 1.0)
