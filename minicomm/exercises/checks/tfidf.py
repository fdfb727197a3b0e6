"""TF-IDF, against counts made by hand."""

from typing import Any

import numpy as np

from minicomm.exercises.checks import equal, expect


def check_fit_tfidf(module: Any) -> None:
    documents = [["wide", "ace", "ace", "ace"], ["wide", "lob"], ["net", "wide", "lob"], []]
    vocabulary, idf = module.fit_tfidf(documents)[:2]
    given, terms, df = f"the documents {documents}", ["ace", "lob", "net", "wide"], np.array([1, 2, 1, 3])
    equal(given, terms, list(vocabulary), "each term stands once, in sorted order")
    slips = {
        "df counts documents, so a term counts once in each": 1 + np.log(5 / (1 + np.array([3, 2, 1, 3]))),
        "n and df each have 1 added": 1 + np.log(4 / df),
        "1 is added to the logarithm": np.log(5 / (1 + df)),
    }
    expect(f"{given}; idf", 1 + np.log(5 / (1 + df)), idf, "it is 1 + log((1 + n) / (1 + df))", slips=slips)
    vocabulary, idf = module.fit_tfidf(documents, 2)[:2]
    given, cause = f"{given}, and min_documents = 2", "keep a term whose df is at least that"
    equal(given, ["lob", "wide"], list(vocabulary), cause)
    expect(f"{given}; idf", 1 + np.log([5 / 3, 5 / 4]), idf, "idf has an entry for each term that is kept")


def check_tfidf_vectors(module: Any) -> None:
    for documents, rows, cause in (
        ([["ace", "lob", "ace"], ["net"]], [[0.6, 0.8, 0], [0, 0, 1]], "multiply counts by idf, then scale each row"),
        ([["new", "lob"], ["new"], []], [[0, 1, 0], [0] * 3, [0] * 3], "skip an unknown term, and never divide by 0"),
    ):
        got = module.tfidf_vectors(documents, ("ace", "lob", "net"), np.array([1.5, 4.0, 2.0]))
        expect(f"the documents {documents}, and the idf 1.5, 4, 2 for ace, lob, net", rows, got, cause)
