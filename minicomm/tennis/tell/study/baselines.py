"""Two plain baselines, which pick a whole training commentary and write nothing new."""

from collections.abc import Sequence

import numpy as np

from minicomm.learning.arrays import Floats
from minicomm.tennis.point import Attributes
from minicomm.tennis.tell.clauses import split_clauses
from minicomm.tennis.tell.embedding import correlate, summed_tfidf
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
        return _cosines(self._bags(list(map(self.clauses, points))), self._bags(list(map(split_clauses, commentaries))))

    def _bags(self, commentaries: Sequence[Sequence[str]]) -> Floats:
        return np.array([z.sum(axis=0) for z in self.corpus.embedding.embed_each(commentaries)])


class CCAAlone:
    """A commentary fits a point by their cosine in CCA's shared space. Says the training commentary that fits best."""

    def __init__(self, rows: Sequence[PointRow], features: str) -> None:
        corpus, commentaries = Corpus(rows, Settings(features=features)), [row.clauses for row in rows]
        self.rows, self.encoder = rows, corpus.encoder
        self.tfidf, self.cca = correlate(corpus.x, commentaries)
        self.known = self._project_words(commentaries)

    def clauses(self, attributes: Attributes) -> list[str]:
        return self.rows[int(_cosines(self._project_points([attributes]), self.known).argmax())].clauses

    def affinities(self, points: Sequence[Attributes], commentaries: Sequence[str]) -> Floats:
        return _cosines(self._project_points(points), self._project_words(list(map(split_clauses, commentaries))))

    def _project_points(self, points: Sequence[Attributes]) -> Floats:
        return self.cca.project_x(self.encoder.encode(points)) * self.cca.correlations**2

    def _project_words(self, commentaries: Sequence[Sequence[str]]) -> Floats:
        return self.cca.project_y(summed_tfidf(self.tfidf, commentaries)) * self.cca.correlations**2


def _cosines(a: Floats, b: Floats) -> Floats:
    lengths = np.outer(np.linalg.norm(a, axis=1), np.linalg.norm(b, axis=1))
    return a @ b.T / np.where(lengths > 0, lengths, 1.0)
