"""CCA beside scikit-learn's: six attributes against the 300 commonest terms of about 600 commentaries."""

import warnings

import numpy as np

from minicomm.files.samples import sample_path
from minicomm.learning import fit_cca, fit_tfidf, tfidf_vectors
from minicomm.tennis.tell import read_points
from minicomm.tennis.tell.clauses import terms

from . import Case

SIZE = "600 samples, 6 features against 300"


def views(table):
    rows = read_points(table, commentaries=True)[:600]
    points, bags = [row.attributes for row in rows], [terms(row.commentary) for row in rows]
    X = [
        [a.first_stroke == "forehand", a.last_stroke == "forehand", a.serve_location or 0.5]
        + [a.last_bounce == "out", bool(a.net), a.frames / 100]
        for a in points
    ]
    tfidf = fit_tfidf(bags)
    return np.array(X, dtype=float), tfidf_vectors(bags, *tfidf)[:, np.argsort(tfidf.idf, kind="stable")[:300]]


def beside_peer(data):
    from sklearn.cross_decomposition import CCA

    X, Y = views(data / "tennis/points.csv" if data else sample_path("tennis/points.csv"))

    def scikit_learn():
        with warnings.catch_warnings(action="ignore"):  # at its defaults it may stop early, which only saves it time
            XA, YB = CCA(n_components=6).fit_transform(X, Y)
        return np.sort([np.corrcoef(a, b)[0, 1] for a, b in zip(XA.T, YB.T)])[::-1]

    def check(ours, theirs):
        np.testing.assert_allclose(ours, theirs, atol=1e-3)  # theirs is a power iteration, stopped at its own tolerance

    return Case(lambda: fit_cca(X, Y, 6, ridge=1e-12).correlations, {"scikit-learn": scikit_learn}, check, repeats=5)


def workload(scale):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(round(600 * scale), 6))
    Y = X @ rng.normal(size=(6, 300)) + 10 * rng.normal(size=(len(X), 300))
    return lambda: fit_cca(X, Y, 6, ridge=0.5)
