"""Learning curves: active learning replayed against known labels, with the token tagger as its model.

>>> from minicomm.learning.sequence.features import window_features
>>> words = [[f"player{i}", "shoots"] for i in range(30)]
>>> features = window_features({"word": sum(words, [])}, [2] * 30, ["word"])
>>> known = Labelled(words, features, [["O", "Kick"]] * 30)
>>> learning_curve(known, known, np.random.default_rng(0), budget=10)[-1]
CurvePoint(sentences=10, tokens=20, precision=1.0, recall=1.0, f1=1.0, corrections=2)
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from minicomm.arrays import Floats, Seed
from minicomm.learning.active.loop import Correction, Prediction, Strategy, active_learning, by_error_queue
from minicomm.learning.sequence.features import Features
from minicomm.learning.sequence.metrics import chunk_score
from minicomm.learning.sequence.tagger import Tagger, Tagging, fit_tagger
from minicomm.learning.svm.newton import TrainSVM, train_svm


@dataclass(frozen=True)
class Labelled:
    """Sentences with their features and true labels, and the SVM's C that suits those features."""

    words: Sequence[Sequence[str]]
    features: Features
    labels: Sequence[Sequence[str]]
    C: float = 0.1


@dataclass(frozen=True)
class CurvePoint:
    """What has been labelled so far, and the scores on the test set of a tagger trained on it."""

    sentences: int
    tokens: int
    precision: float
    recall: float
    f1: float
    corrections: int = 0  # tokens whose suggested label had to be changed


def learning_curve(
    pool: Labelled,
    test: Labelled,
    rng: Seed,
    strategy: Strategy = by_error_queue,
    budget: int | None = None,
    confidence: Callable[[Tagging], Floats] = lambda tagging: tagging.confidence,
    train_svm: TrainSVM = train_svm,
    **options: Any,
) -> list[CurvePoint]:
    """A point for each batch of `active_learning`, with its `options`. The pool's labels are read only once chosen."""
    tagger: Tagger | None = None
    curve = []

    def train(corrections: Sequence[Correction]) -> Prediction:
        nonlocal tagger
        chosen = pool.features.take([correction.choice.sentence for correction in corrections])
        labels = [label for correction in corrections for label in correction.labels]
        tagger = fit_tagger(chosen, labels, pool.C, tagger, train_svm)
        found = np.split(tagger.tag(test.features).labels, test.features.starts[1:])
        score = chunk_score(test.labels, [own.tolist() for own in found])
        changed = sum(len(correction.errors) for correction in corrections)
        curve.append(CurvePoint(len(corrections), len(labels), score.precision, score.recall, score.f1, changed))
        tagging = tagger.tag(pool.features)
        return Prediction(tagging.labels, confidence(tagging))

    for _ in active_learning(pool.words, train, lambda i, _: pool.labels[i], rng, strategy, budget, **options):
        pass
    return curve


def mean_f1(curves: Sequence[Sequence[CurvePoint]], sentences: int) -> float:
    """The mean over the curves of F1 at this many sentences, interpolated between batches."""
    return float(np.mean([np.interp(sentences, [p.sentences for p in c], [p.f1 for p in c]) for c in curves]))
