"""TF-IDF: a text as a vector of its terms, in which rare terms weigh more (Spärck Jones 1972; Salton and Buckley 1988).

A document is a list of terms, such as its words. A term that is in every document tells none of them apart, so each
count is weighted by the term's inverse document frequency. With n documents, and V terms in the vocabulary:

    tf[i, t] = how often document i holds term t                 term frequency
    df[t]    = how many documents hold term t                    document frequency
    idf[t]   = 1 + log((1 + n) / (1 + df[t]))                    as if one more document held every term
    v[i]     = tf[i] * idf, scaled to unit length                so that v[i] . v[j] is a cosine

>>> vocabulary, idf = fit_tfidf([["good", "serve"], ["good", "rally"]])
>>> vocabulary, idf.round(2)
(('good', 'rally', 'serve'), array([1.  , 1.41, 1.41]))
>>> tfidf_vectors([["good", "serve"], ["lob"]], vocabulary, idf).round(2).tolist()
[[0.58, 0.0, 0.81], [0.0, 0.0, 0.0]]
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Tfidf(NamedTuple):
    vocabulary: tuple[str, ...]  # (V,), sorted
    idf: np.ndarray  # (V,)


def as_terms(documents: Sequence[Sequence[str]]) -> Sequence[Sequence[str]]:
    """A string would pass for a list of one-letter terms."""
    if any(isinstance(document, str) for document in documents):
        raise ValueError("expected each document as a list of terms, but got a string; split it into words")
    return documents


def fit_tfidf(documents: Sequence[Sequence[str]], min_documents: int = 1) -> Tfidf:
    """The terms that at least `min_documents` documents hold, and their weights."""
    df = Counter(term for document in as_terms(documents) for term in set(document))
    vocabulary = tuple(sorted(term for term in df if df[term] >= min_documents))
    return Tfidf(vocabulary, np.array([1 + np.log((1 + len(documents)) / (1 + df[term])) for term in vocabulary]))


def tfidf_vectors(documents: Sequence[Sequence[str]], vocabulary: Sequence[str], idf: np.ndarray) -> np.ndarray:
    """(n, V): a row of unit length for each document, or of zeros if none of its terms is in the vocabulary."""
    columns = {term: t for t, term in enumerate(vocabulary)}
    tf = np.zeros((len(documents), len(vocabulary)))
    for i, document in enumerate(as_terms(documents)):
        for term in document:
            if term in columns:
                tf[i, columns[term]] += 1
    v = tf * idf
    lengths = np.linalg.norm(v, axis=1, keepdims=True)
    return v / np.where(lengths > 0, lengths, 1)
