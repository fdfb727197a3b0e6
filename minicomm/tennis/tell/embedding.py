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
from dataclasses import dataclass, replace

import numpy as np

from minicomm.arrays import Floats
from minicomm.methods import DEFAULT, Methods
from minicomm.tennis.tell.clauses import terms, words
from minicomm.textbook.cca import CCA

EMBEDDINGS = ("cca", "tfidf", "onehot")
RIDGE = 0.5  # of the mean variance: there are about as many terms as commentaries, so plain CCA would fit noise
MIN_USES = 3  # a term in fewer clauses cannot show what it goes with
MAX_TERMS = 1000  # the commonest, for CCA, whose time grows with their cube
LEAST_CORRELATION = 1e-4  # a pair of directions that agrees less is rounding error: it lies beyond the rank of a view


@dataclass(frozen=True, repr=False)
class Embedding:
    kind: str
    vocabulary: tuple[str, ...]
    idf: Floats
    projection: Floats | None = None  # (V, K - 1), for "cca"
    methods: Methods = DEFAULT

    def embed(self, clauses: Sequence[str]) -> Floats:
        """(len(clauses), K). A clause need not be one of those trained on."""
        vectors = self.methods.tfidf_vectors(_bags(clauses, self.kind), self.vocabulary, self.idf)
        return np.pad(vectors if self.projection is None else vectors @ self.projection, ((0, 0), (1, 0)))

    def embed_each(self, commentaries: Sequence[Sequence[str]]) -> list[Floats]:
        """One array (clauses, K) for each commentary."""
        distinct = sorted({clause for clauses in commentaries for clause in clauses})
        z = dict(zip(distinct, self.embed(distinct)))
        return [np.array([z[clause] for clause in clauses]) for clauses in commentaries]

    def sums(self, commentaries: Sequence[Sequence[str]]) -> Floats:
        """A row for each commentary: the sum of its clauses' embeddings."""
        return np.array([z[:, 1:].sum(axis=0) for z in self.embed_each(commentaries)])


def fit_embedding(kind: str, x: Floats, commentaries: Sequence[Sequence[str]], methods: Methods = DEFAULT) -> Embedding:
    """Learn from the clauses of each commentary, and for "cca" from the features x of its point."""
    if kind != "cca":
        bags = _bags([clause for clauses in commentaries for clause in clauses], kind)
        vocabulary, idf, *_ = methods.fit_tfidf(bags, 1)
        return Embedding(kind, tuple(vocabulary), np.asarray(idf), methods=methods)
    tfidf, (_, B, correlations) = correlate(x, commentaries, methods)
    projection = B * correlations**2  # each direction counts by the share of it that the attributes explain
    z = np.concatenate(replace(tfidf, projection=projection).embed_each(commentaries))
    return replace(tfidf, projection=projection / np.sqrt((z**2).sum(axis=1).mean()))  # to about unit length


def correlate(x: Floats, commentaries: Sequence[Sequence[str]], methods: Methods = DEFAULT) -> tuple[Embedding, CCA]:
    """The commentaries' TF-IDF, and CCA between the points' features and those vectors' sums."""
    bags = _bags([clause for clauses in commentaries for clause in clauses], "cca")
    vocabulary, idf, *_ = methods.fit_tfidf(bags, MIN_USES)
    commonest = np.sort(np.argsort(idf, kind="stable")[:MAX_TERMS])
    tfidf = Embedding("cca", tuple(vocabulary[t] for t in commonest), np.asarray(idf)[commonest], methods=methods)
    views = x, tfidf.sums(commentaries)
    if not all(np.ptp(view, axis=0).any() for view in views):
        raise ValueError("the words do not vary with the attributes, so CCA has nothing to learn; add more points")
    X, Y = (view / np.sqrt(view.var(axis=0).mean()) for view in views)  # so that one ridge suits both
    A, B, correlations, *_ = methods.fit_cca(X, Y, min(X.shape[1], Y.shape[1]), RIDGE)
    kept = np.asarray(correlations) > LEAST_CORRELATION
    return tfidf, CCA(A[:, kept], B[:, kept], np.asarray(correlations)[kept])


def _bags(clauses: Sequence[str], kind: str) -> list[list[str]]:
    """The paper's bag is of words. CCA adds pairs, as a sum of clauses would lose which stroke was the return."""
    return [[clause] if kind == "onehot" else terms(clause) if kind == "cca" else words(clause) for clause in clauses]
