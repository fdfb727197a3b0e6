"""TF-IDF: a bag of terms in which rare terms weigh more (Spärck Jones 1972; Salton and Buckley 1988).

    idf[t] = 1 + log((1 + n) / (1 + documents that hold t))
    vector = counts * idf, scaled to unit length

n documents, V terms. The vectors are dense, (n, V): they are meant for short texts in a small vocabulary.

>>> tfidf = fit_tfidf([["good", "serve"], ["good", "rally"]])
>>> tfidf.vocabulary
('good', 'rally', 'serve')
>>> tfidf.transform([["good", "serve"], ["lob"]]).round(2).tolist()
[[0.58, 0.0, 0.81], [0.0, 0.0, 0.0]]
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from minicomm.learning.arrays import Floats, check_tokens


@dataclass(frozen=True)
class Tfidf:
    vocabulary: tuple[str, ...] = field(repr=False)
    idf: Floats = field(repr=False)  # (V,)

    def transform(self, documents: Sequence[Sequence[str]]) -> Floats:
        """One row of unit length for each document; a row of zeros if none of its terms is known."""
        check_tokens("documents", documents)
        columns = {term: column for column, term in enumerate(self.vocabulary)}
        counts = np.zeros((len(documents), len(columns)))
        for row, document in enumerate(documents):
            for term in document:
                if term in columns:
                    counts[row, columns[term]] += 1
        vectors = counts * self.idf
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors / np.where(lengths > 0, lengths, 1.0)


def fit_tfidf(documents: Sequence[Sequence[str]], min_documents: int = 1) -> Tfidf:
    """Learn the weights of the terms that at least `min_documents` documents hold."""
    documents = list(documents)
    check_tokens("documents", documents)
    holders = Counter(term for document in documents for term in set(document))
    vocabulary = tuple(sorted(term for term, count in holders.items() if count >= min_documents))
    frequency = np.array([holders[term] for term in vocabulary], dtype=float)
    return Tfidf(vocabulary, 1 + np.log((1 + len(documents)) / (1 + frequency)))
