"""Clause embeddings z (Yan, Mikolajczyk and Kittler 2016, Sections III-B and III-C).

"onehot" makes all clauses strangers. "tfidf" brings together those that share words. "cca" brings together those
that go with the same attributes: it correlates x with the sum of a commentary's TF-IDF vectors, then projects each
clause by the text's side.

N training clauses, V terms, K dimensions. The first dimension belongs to the stop token alone.

>>> commentaries = [["P1 serves an ace"], ["P1 serves a fault"]]
>>> for kind in "onehot", "tfidf":
...     ace, fault = fit_embedding(kind, np.eye(2), commentaries).embed(["P1 serves an ace", "P1 serves a fault"])
...     print(kind, round(ace @ fault, 2))
onehot 0.0
tfidf 0.34
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from minicomm.learning.arrays import Floats
from minicomm.learning.text.cca import CCA, fit_cca
from minicomm.learning.text.tfidf import Tfidf, fit_tfidf
from minicomm.tennis.tell.clauses import terms, words

EMBEDDINGS = ("cca", "tfidf", "onehot")
RIDGE = 0.5  # of the mean variance: there are about as many terms as commentaries, so plain CCA would fit noise
MIN_USES = 3  # a term in fewer clauses cannot show what it goes with


@dataclass(frozen=True)
class Embedding:
    kind: str
    tfidf: Tfidf
    projection: Floats | None = None  # (V, K - 1), for "cca"

    def embed(self, clauses: Sequence[str]) -> Floats:
        """(len(clauses), K). A clause need not be one of those trained on."""
        vectors = self.tfidf.transform([_bag(clause, self.kind) for clause in clauses])
        if self.projection is not None:
            vectors = vectors @ self.projection
        return np.pad(vectors, ((0, 0), (1, 0)))

    def embed_each(self, commentaries: Sequence[Sequence[str]]) -> list[Floats]:
        """One array (clauses, K) for each commentary."""
        z = self.embed([clause for clauses in commentaries for clause in clauses])
        return np.split(z, np.cumsum([len(clauses) for clauses in commentaries])[:-1])

    def token_matrix(self, clauses: Sequence[str]) -> Floats:
        """Z (N + 1, K): the stop token, then the clauses."""
        Z = self.embed(["", *clauses])
        Z[0] = np.arange(Z.shape[1]) == 0
        return Z


def fit_embedding(kind: str, x: Floats, commentaries: Sequence[Sequence[str]]) -> Embedding:
    """Learn from the clauses of each commentary, and for "cca" from the features x of its point."""
    if kind != "cca":
        return Embedding(kind, fit_tfidf([_bag(clause, kind) for clauses in commentaries for clause in clauses]))
    tfidf, cca = correlate(x, commentaries)
    projection = cca.B * cca.correlations**2  # each direction counts by the share of it that the attributes explain
    z = Embedding(kind, tfidf, projection).embed([clause for clauses in commentaries for clause in clauses])
    return Embedding(kind, tfidf, projection / np.sqrt((z**2).sum(axis=1).mean()))  # about unit length, as the others


def correlate(x: Floats, commentaries: Sequence[Sequence[str]]) -> tuple[Tfidf, CCA]:
    """CCA between the points' features and their commentaries' summed TF-IDF vectors."""
    tfidf = fit_tfidf([_bag(clause, "cca") for clauses in commentaries for clause in clauses], MIN_USES)
    cca = fit_cca(x, summed_tfidf(tfidf, commentaries), ridge=RIDGE) if tfidf.vocabulary else None
    if cca is None or not cca.correlations.size:
        raise ValueError("the words do not vary with the attributes, so CCA has nothing to learn; add more points")
    return tfidf, cca


def summed_tfidf(tfidf: Tfidf, commentaries: Sequence[Sequence[str]]) -> Floats:
    vectors = tfidf.transform([_bag(clause, "cca") for clauses in commentaries for clause in clauses])
    return np.add.reduceat(vectors, np.cumsum([0, *map(len, commentaries[:-1])]))


def _bag(clause: str, kind: str) -> list[str]:
    """The paper's bag is of words. CCA adds pairs, as a sum of clauses would lose which stroke was the return."""
    if kind == "onehot":
        return [clause]
    return terms(clause) if kind == "cca" else words(clause)
