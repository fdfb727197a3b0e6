"""A token tagger made of linear SVMs, as in YamCha (Kudo and Matsumoto 2001).

Tagging becomes classification: describe each token by the words in a window round it and by the labels of the tokens
before it, as one-hot features. Train one SVM for each label against the rest, and give a token the label whose SVM
scores highest. Training sees the true previous labels. Tagging goes from left to right, and sees its own.
YamCha's default kernel is quadratic. These SVMs are linear, so that each is one weight for each feature.

>>> model = train_tagger([["we", "can"], ["the", "can"]], [["pronoun", "verb"], ["article", "noun"]], C=1)
>>> tag(model, ["The", "can"])
['article', 'noun']
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import softmax

from minicomm.textbook.svm import train_svm

Words = Sequence[str]
Labels = Sequence[str]


class Tagger(NamedTuple):
    columns: dict[str, int]  # of each feature seen in training
    classes: list[str]
    W: np.ndarray  # (classes, features)
    b: np.ndarray  # (classes,)


def features(words: Words, t: int, labels: Labels) -> list[str]:
    """The names of token t's features: the words from t - 2 to t + 2, in lower case, and the labels at t - 2 and t - 1.

    A name holds the offset as well as the value. Beyond the sentence, the value is empty.
    """
    window = [f"word[{k}]={words[t + k].lower() if 0 <= t + k < len(words) else ''}" for k in (-2, -1, 0, 1, 2)]
    history = [f"label[{k}]={labels[t + k] if t + k >= 0 else ''}" for k in (-2, -1)]
    return window + history


def known(names: list[str], columns: dict[str, int]) -> list[int]:
    """The columns in which a token's one-hot vector is 1. A name that training never saw has none."""
    return [columns[name] for name in names if name in columns]


def one_hot(tokens: list[list[str]], columns: dict[str, int]) -> sparse.csr_array:
    """A row for each token. It is sparse, since it has seven ones among many thousands of columns."""
    ones = [(row, column) for row, names in enumerate(tokens) for column in known(names, columns)]
    return sparse.csr_array((np.ones(len(ones)), np.transpose(ones)), shape=(len(tokens), len(columns)))


def train_tagger(
    sentences: Sequence[Words], labels: Sequence[Labels], C: float, train_svm: Callable[..., Any] = train_svm
) -> Tagger:
    """One SVM for each label, against the rest."""
    tokens = [features(words, t, truth) for words, truth in zip(sentences, labels) for t in range(len(words))]
    columns = {name: column for column, name in enumerate(sorted(set().union(*tokens)))}
    X = one_hot(tokens, columns)
    y = np.array([label for truth in labels for label in truth])
    classes = sorted(set(y.tolist()))
    W, b = np.zeros((len(classes), len(columns))), np.zeros(len(classes))
    for k, label in enumerate(classes):
        W[k], b[k], *_ = train_svm(X, np.where(y == label, 1, -1), C)
    return Tagger(columns, classes, W, b)


def tag_with_confidence(model: Tagger, words: Words) -> tuple[list[str], list[float]]:
    """Each token's label, and that label's share of the softmax of the SVMs' scores."""
    labels: list[str] = []
    confidences = []
    for t in range(len(words)):
        ones = known(features(words, t, labels), model.columns)
        scores = model.W[:, ones].sum(axis=1) + model.b  # W x + b, for a one-hot x
        labels.append(model.classes[scores.argmax()])
        confidences.append(softmax(scores).max())
    return labels, confidences


def tag(model: Tagger, words: Words) -> list[str]:
    """Each token's label."""
    return tag_with_confidence(model, words)[0]
