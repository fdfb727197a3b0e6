"""A token tagger: a linear SVM labels each token from its window and the labels just given to the tokens before it.

This is the scheme of YamCha (Kudo and Matsumoto 2001), with explicit conjunctions in place of its quadratic kernel.
Training sees the true earlier labels. Tagging runs left to right, through all the sentences at once.

Shapes: n tokens in all the sentences, k labels; scores and probabilities (n, k).

>>> from minicomm.learning.sequence.features import window_features
>>> def features(*sentences):
...     words = " ".join(sentences).split()
...     return window_features({"word": words}, [len(s.split()) for s in sentences], ["word", "label[-1] word"])
>>> tagger = fit_tagger(features("we can", "the can"), ["pronoun", "verb", "article", "noun"])
>>> tagger.tag(features("the can")).labels.tolist()
['article', 'noun']
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import softmax

from minicomm.learning.arrays import Floats
from minicomm.learning.sequence.features import Features, hash_strings, mix
from minicomm.learning.svm.hashed import HashedSVM, train_hashed
from minicomm.learning.svm.linear import fit_inverse_temperature
from minicomm.learning.svm.newton import TrainSVM, train_svm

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
        scores = self.classifier.scores(np.delete(features.keys, late, axis=1), np.delete(features.values, late))
        class_keys = hash_strings(self.classes.tolist())
        given = np.zeros(len(scores), np.uint32)  # the keys of the labels so far
        starts = features.starts
        for position in range(features.lengths.max(initial=0)):
            rows = starts[features.lengths > position] + position
            keys = features.keys[rows]
            for back, columns in features.looks_back.items():
                earlier = given[rows - back] if back <= position else np.zeros(len(rows), np.uint32)
                keys[:, columns] = mix(keys[:, columns], earlier[:, None])
            scores[rows] += self.classifier.scores(keys[:, late], features.values[late]) - self.classifier.svm.bias
            given[rows] = class_keys[scores[rows].argmax(axis=1)]
        probabilities = softmax(self.classifier.svm.inverse_temperature * scores, axis=1)
        return Tagging(self.classes[scores.argmax(axis=1)], probabilities, scores)


def fit_tagger(
    features: Features, labels: ArrayLike, C: float = 0.1, start: Tagger | None = None, train_svm: TrainSVM = train_svm
) -> Tagger:
    """Learn a label for each token.

    `start`, a tagger trained on some of the same sentences, saves time: it lends its weights and its calibration.
    """
    labels = np.asarray(labels, dtype=str)
    if labels.shape != (len(features.keys),) or not len(labels):
        raise ValueError(f"expected some tokens and a label for each, but got {len(features.keys)} and {labels.size}")
    keys, label_keys, positions = features.keys.copy(), hash_strings(labels.tolist()), features.positions
    for back, columns in features.looks_back.items():
        keys[:, columns] = mix(keys[:, columns], (np.roll(label_keys, back) * (positions >= back))[:, None])
    classifier = train_hashed(keys, features.values, labels, C, start.classifier if start else None, train_svm)

    # On its own sentences a tagger is hardly ever wrong, so a small pilot is calibrated on some that it has not seen.
    sample = np.arange(0, len(features.lengths), 1 + len(labels) // PILOT_TOKENS)
    seen, unseen = np.split(sample, [2 * len(sample) // 3])
    scale = start.classifier.svm.inverse_temperature if start else USUAL_INVERSE_TEMPERATURE
    if not start and min(features.lengths[seen].sum(), features.lengths[unseen].sum()) >= MIN_PILOT_TOKENS / 3:
        rows = features.rows(seen)
        pilot = Tagger(train_hashed(keys[rows], features.values, labels[rows], C, train_svm=train_svm))
        truth = labels[features.rows(unseen), None] == pilot.classes
        scale = fit_inverse_temperature(pilot.tag(features.take(unseen)).scores, truth)
    return Tagger(replace(classifier, svm=replace(classifier.svm, inverse_temperature=scale)))
