"""The linear SVM beside liblinear, through scikit-learn: the same matrix of event features, loss and C."""

import numpy as np

from minicomm.files.samples import sample_path
from minicomm.learning.sequence.tagger import design_matrix
from minicomm.learning.svm.linear import train_classifier
from minicomm.soccer import read_corpus
from minicomm.soccer.languages import load_language
from minicomm.soccer.tagging.spans import categories, event_features, event_labels
from minicomm.soccer.tagging.words import learn_vocabulary

from . import Case

SIZE = "32,000 tokens, 7 classes"
TOKENS = 40_000
C = 1.0  # the default of both


def problem(language, paths, tokens):
    """The corpus is repeated if it has too few tokens."""
    corpus = [commentary for path in paths for commentary in read_corpus(path)]
    texts = [commentary.text for commentary in corpus]
    sentences = learn_vocabulary(load_language(language), texts).read(texts)
    features, labels = event_features(sentences), categories(event_labels(sentences, corpus))
    rows = np.arange(tokens) % len(labels)
    return design_matrix(features.keys[rows], features.values)[1], labels[rows]


def samples(tokens):
    return problem("it", [sample_path(f"soccer/it_{part}.jsonl") for part in ("train", "test", "broadcast")], tokens)


def beside_peer(data):
    from sklearn.svm import LinearSVC

    X, y = problem("en", [data / "soccer/en_train.jsonl"], TOKENS) if data else samples(TOKENS)
    signs = np.where(y[:, None] == np.unique(y), 1, -1)

    def objective(weights, bias):
        slack = np.maximum(0, 1 - signs * (X @ weights + bias))
        return (np.sum(weights**2) + np.sum(bias**2)) / 2 + C * np.sum(slack**2)

    def liblinear():  # its dual solver is the quicker here, and 0.1 is that solver's own default tolerance
        return LinearSVC(C=C, dual=True, tol=0.1, random_state=0).fit(X, y)

    def check(ours, theirs):
        assert abs(objective(ours.weights, ours.bias) / objective(theirs.coef_.T, theirs.intercept_) - 1) < 1e-3

    return Case(lambda: train_classifier(X, y, C), {"liblinear": liblinear}, check, repeats=5)


def workload(scale):
    X, y = samples(round(32_000 * scale))
    return lambda: train_classifier(X, y, 0.05 / scale)  # the cost of all the rows together stays the same
