"""A token tagger: a linear SVM labels each token from its window and the labels just given to the tokens before it.

This is the scheme of YamCha (Kudo and Matsumoto 2001), with explicit conjunctions in place of its quadratic kernel.
Training sees the true earlier labels. Tagging runs left to right, through all the sentences at once.

Shapes: n tokens in all the sentences, k labels; scores and probabilities (n, k).

>>> from minicomm.learning.sequence.features import window_features
>>> def features(*sentences):
...     words = " ".join(sentences).split()
...     return window_features({"word": words}, [len(s.split()) for s in sentences], ["word", "label[-1] word"])
>>> tagger = train_tagger(features("we can", "the can"), ["pronoun", "verb", "article", "noun"])
>>> tagger.tag(features("the can")).labels.tolist()
['article', 'noun']
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from minicomm.learning.arrays import Floats
from minicomm.learning.sequence.features import Features, hash_strings, mix
from minicomm.learning.softmax import softmax
from minicomm.learning.svm.hashed import HashedSVM, train_hashed
from minicomm.learning.svm.linear import fit_inverse_temperature

PILOT_TOKENS = 20_000  # a pilot tagger learns from two thirds of this many, and is calibrated on the rest
MIN_PILOT_TOKENS = 2000  # fewer hold too few mistakes to calibrate on
USUAL_INVERSE_TEMPERATURE = 2.2  # used then; pilots on names, chunks and events give 2 to 3


@dataclass(frozen=True)
class Tagging:
    """A label for each token, with the probabilities that it was chosen from."""

    labels: NDArray[np.str_]
    probabilities: Floats  # columns in the order of `Tagger.classes`
    scores: Floats

    @cached_property
    def confidence(self) -> Floats:
        """The probability of each token's label."""
        return np.asarray(self.probabilities.max(axis=1))


@dataclass(frozen=True, repr=False)
class Tagger:
    """A trained tagger. It must be given features from the templates that it was trained on."""

    classifier: HashedSVM

    @property
    def classes(self) -> NDArray[np.str_]:
        """The labels seen in training, sorted."""
        return self.classifier.svm.classes

    def tag(self, features: Features) -> Tagging:
        """Label every token."""
        late = sorted({j for columns in features.looks_back.values() for j in columns})
        scores = self.classifier.svm.bias + self.classifier.scores(
            np.delete(features.keys, late, axis=1), np.delete(features.values, late)
        )
        class_keys = hash_strings(self.classes.tolist())
        given = np.zeros(len(scores), np.uint32)  # the keys of the labels so far
        starts = features.starts
        for position in range(features.lengths.max(initial=0)):
            rows = starts[features.lengths > position] + position
            keys = features.keys[rows]
            for back, columns in features.looks_back.items():
                earlier = given[rows - back] if back <= position else np.zeros(len(rows), np.uint32)
                keys[:, columns] = mix(keys[:, columns], earlier[:, None])
            scores[rows] += self.classifier.scores(keys[:, late], features.values[late])
            given[rows] = class_keys[scores[rows].argmax(axis=1)]
        return Tagging(self.classes[scores.argmax(axis=1)], softmax(self.classifier.svm.sharpness * scores), scores)


def train_tagger(features: Features, labels: ArrayLike, C: float = 0.1, start: Tagger | None = None) -> Tagger:
    """Learn a label for each token.

    `start`, a tagger trained on some of the same sentences, saves time: it lends its weights and its calibration.
    """
    if not isinstance(features, Features):
        raise ValueError(f"expected the result of window_features, but got a {type(features).__name__}")
    labels = np.asarray(labels, dtype=str)
    if labels.shape != (len(features.keys),) or not len(labels):
        raise ValueError(f"expected some tokens and a label for each, but got {len(features.keys)} and {labels.size}")
    classifier = _fit(features, labels, C, start.classifier if start else None)
    sharpness = start.classifier.svm.sharpness if start else _held_out_inverse_temperature(features, labels, C)
    return Tagger(replace(classifier, svm=replace(classifier.svm, sharpness=sharpness)))


def _fit(features: Features, labels: NDArray[np.str_], C: float, start: HashedSVM | None = None) -> HashedSVM:
    keys, label_keys, positions = features.keys.copy(), hash_strings(labels.tolist()), features.positions
    for back, columns in features.looks_back.items():
        earlier = np.roll(label_keys, back) * (positions >= back)
        keys[:, columns] = mix(keys[:, columns], earlier[:, None])
    return train_hashed(keys, features.values, labels, C, start)


def _held_out_inverse_temperature(features: Features, labels: NDArray[np.str_], C: float) -> float:
    """The softmax's scale, fitted on sentences that a small pilot has not seen: on its own it is hardly ever wrong."""
    sample = np.arange(0, len(features.lengths), 1 + len(labels) // PILOT_TOKENS)
    seen, unseen = np.split(sample, [2 * len(sample) // 3])
    if min(features.lengths[seen].sum(), features.lengths[unseen].sum()) < MIN_PILOT_TOKENS / 3:
        return USUAL_INVERSE_TEMPERATURE
    pilot = Tagger(_fit(features.take(seen), labels[features.rows(seen)], C))
    truth = labels[features.rows(unseen), None] == pilot.classes
    return fit_inverse_temperature(pilot.tag(features.take(unseen)).scores, truth)
