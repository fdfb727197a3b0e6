"""Learning curves: active learning replayed against known labels, with the token tagger as its model.

>>> from minicomm.learning.sequence.features import window_features
>>> words = [[f"player{i}", "shoots"] for i in range(30)]
>>> features = window_features({"word": sum(words, [])}, [2] * 30, ["word"])
>>> known = Labelled(words, features, [["O", "Kick"]] * 30)
>>> learning_curve(known, known, np.random.default_rng(0), budget=10)[-1]
CurvePoint(sentences=10, tokens=20, precision=1.0, recall=1.0, f1=1.0, corrections=2)
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from minicomm.learning.active.loop import Correction, PlainGuess, Strategy, active_learning, batch_ends, by_error_queue
from minicomm.learning.arrays import Floats
from minicomm.learning.sequence.features import Features
from minicomm.learning.sequence.metrics import chunk_score
from minicomm.learning.sequence.tagger import Tagger, Tagging, fit_tagger


@dataclass(frozen=True)
class Labelled:
    """Sentences with their features and true labels, and the SVM's C that suits those features."""

    words: Sequence[Sequence[str]]
    features: Features
    labels: Sequence[Sequence[str]]
    C: float = 0.1

    def take(self, sentences: Sequence[int]) -> Self:
        """The sentences with these indices."""
        words, labels = ([column[i] for i in sentences] for column in (self.words, self.labels))
        return type(self)(words, self.features.take(sentences), labels, self.C)


@dataclass(frozen=True)
class CurvePoint:
    """What has been labelled so far, and the scores on the test set of a tagger trained on it."""

    sentences: int
    tokens: int
    precision: float
    recall: float
    f1: float
    corrections: int = 0  # tokens whose suggested label had to be changed
    f1_by_label: Mapping[str, float] = field(default_factory=dict, repr=False, compare=False)  # counted in tokens


@dataclass(frozen=True)
class _Trained(PlainGuess):
    tagger: Tagger


def learning_curve(
    pool: Labelled,
    test: Labelled,
    rng: np.random.Generator,
    strategy: Strategy = by_error_queue,
    budget: int | None = None,
    retrain_at: Callable[[int], bool] = batch_ends,
    confidence: Callable[[Tagging], Floats] = lambda tagging: tagging.confidence,
) -> list[CurvePoint]:
    """A point for each batch. The pool's labels stand in for the annotator, and are read only once chosen."""
    tagger = None

    def train(corrections: Sequence[Correction]) -> _Trained:
        nonlocal tagger
        chosen = pool.features.take([correction.choice.sentence for correction in corrections])
        labels = [label for correction in corrections for label in correction.labels]
        tagger = fit_tagger(chosen, labels, pool.C, start=tagger)
        tagging = tagger.tag(pool.features)
        return _Trained(tagging.labels, confidence(tagging), tagger)

    curve, every = [], np.array([label for labels in test.labels for label in labels], dtype=str)
    truth = {name: every == name for name in np.unique(every).tolist()}
    rounds = active_learning(pool.words, train, lambda i, _: pool.labels[i], rng, strategy, budget, retrain_at)
    for corrections, trained in rounds:
        flat = trained.tagger.tag(test.features).labels
        found = np.split(flat, test.features.starts[1:])
        by_label = {
            name: 2 * (own & (flat == name)).sum() / (own.sum() + (flat == name).sum()) for name, own in truth.items()
        }
        changed = sum(len(correction.errors) for correction in corrections)
        score = chunk_score(test.labels, [labels.tolist() for labels in found])
        tokens = sum(len(correction.labels) for correction in corrections)
        curve.append(CurvePoint(len(corrections), tokens, score.precision, score.recall, score.f1, changed, by_label))
    return curve


def mean_f1(curves: Sequence[Sequence[CurvePoint]], sentences: int) -> float:
    """The mean over the curves of F1 at this many sentences, interpolated between batches."""
    return float(np.mean([np.interp(sentences, [p.sentences for p in c], [p.f1 for p in c]) for c in curves]))
