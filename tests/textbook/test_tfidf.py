import math

import numpy as np

from minicomm.learning import fit_tfidf, tfidf_vectors

DOCUMENTS = [["a", "b", "b"], ["a", "c"], ["a"], ["c", "d"]]


def test_matches_the_formula_term_by_term():
    tfidf = fit_tfidf(DOCUMENTS)
    for document, vector in zip(DOCUMENTS, tfidf_vectors(DOCUMENTS, *tfidf)):
        weights = [document.count(t) * (1 + math.log(5 / (1 + sum(t in d for d in DOCUMENTS)))) for t in "abcd"]
        np.testing.assert_allclose(vector, np.divide(weights, math.hypot(*weights)))


def test_rare_and_unknown_terms_are_left_out():
    tfidf = fit_tfidf(DOCUMENTS, min_documents=2)
    assert tfidf.vocabulary == ("a", "c")
    assert tfidf_vectors([["a", "z"], ["z"], []], *tfidf).tolist() == [[1, 0], [0, 0], [0, 0]]
