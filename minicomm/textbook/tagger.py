"""A token tagger made of linear SVMs, as in YamCha (Kudo and Matsumoto 2001).

Tagging becomes classification: describe each token by the words in a window round it and by the labels of the tokens
before it, as one-hot features. Train one SVM for each label against the rest, and give a token the label whose SVM
scores highest. Training sees the true previous labels. Tagging goes from left to right, and sees its own.

>>> model = train_tagger([["we", "can"], ["the", "can"]], [["pronoun", "verb"], ["article", "noun"]], C=1)
>>> tag(model, ["The", "can"])
['article', 'noun']
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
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


def one_hot(names: list[str], columns: dict[str, int]) -> np.ndarray:
    """A vector with 1 in the column of each name. A name with no column is left out."""
    x = np.zeros(len(columns))
    x[[columns[name] for name in names if name in columns]] = 1
    return x


def train_tagger(sentences: Sequence[Words], labels: Sequence[Labels], C: float, tolerance: float = 0.01) -> Tagger:
    """One SVM for each label, against the rest, each to this relative duality gap."""
    tokens = [features(words, t, truth) for words, truth in zip(sentences, labels) for t in range(len(words))]
    columns = {name: column for column, name in enumerate(sorted(set().union(*tokens)))}
    X = np.array([one_hot(names, columns) for names in tokens])
    y = np.array([label for truth in labels for label in truth])
    classes = sorted(set(y.tolist()))
    svms = [train_svm(X, np.where(y == label, 1, -1), C, tolerance) for label in classes]
    return Tagger(columns, classes, np.array([svm.w for svm in svms]), np.array([svm.b for svm in svms]))


def tag_with_confidence(model: Tagger, words: Words) -> tuple[list[str], list[float]]:
    """Each token's label, and that label's share of the softmax of the SVMs' scores."""
    labels: list[str] = []
    confidences = []
    for t in range(len(words)):
        scores = model.W @ one_hot(features(words, t, labels), model.columns) + model.b
        labels.append(model.classes[scores.argmax()])
        confidences.append(softmax(scores).max())
    return labels, confidences


def tag(model: Tagger, words: Words) -> list[str]:
    """Each token's label."""
    return tag_with_confidence(model, words)[0]
