"""The paper's experiment (Section 6 and Figure 2), with a labelled corpus standing in for the annotator."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from minicomm.learning.active.loop import STRATEGIES, strategy_named
from minicomm.learning.active.replay import CurvePoint, Labelled, learning_curve, mean_f1
from minicomm.methods import DEFAULT, Methods
from minicomm.progress import progress
from minicomm.soccer.languages import load_language
from minicomm.soccer.schema import Commentary
from minicomm.soccer.tagging.spans import C_CATEGORY, categories, event_features, event_labels
from minicomm.soccer.tagging.words import learn_vocabulary

MARKS = (24, 50, 100, 200, 400, 560, 800, 1600, 3200)  # commentaries; the paper reports on 200 and 800


@dataclass(frozen=True)
class Run:
    """One learning curve, whose sentences are commentaries and whose scores are those of the six event categories."""

    strategy: str
    seed: int
    curve: list[CurvePoint]

    def record(self) -> dict[str, Any]:
        """The run as an object for JSON."""
        curve = [
            {"commentaries": point.sentences, "tokens": point.tokens, "corrections": point.corrections}
            | {name: round(getattr(point, name), 4) for name in ("precision", "recall", "f1")}
            for point in self.curve
        ]
        return {"strategy": self.strategy, "seed": self.seed, "curve": curve}


def event_task(pool: Sequence[Commentary], test: Sequence[Commentary], language: str) -> tuple[Labelled, Labelled]:
    """Both corpora, ready for `learning_curve`. The vocabulary comes from the pool's text alone."""
    vocabulary = learn_vocabulary(load_language(language), [commentary.text for commentary in pool])

    def describe(corpus: Sequence[Commentary]) -> Labelled:
        sentences = vocabulary.read(commentary.text for commentary in corpus)
        features = event_features(sentences)
        labels = np.split(categories(event_labels(sentences, corpus)), features.starts[1:])
        words = [[token.word for token in tokens] for tokens in sentences.tokens]
        return Labelled(words, features, [own.tolist() for own in labels], C_CATEGORY)

    return describe(pool), describe(test)


def simulate(
    pool: Sequence[Commentary],
    test: Sequence[Commentary],
    language: str,
    strategies: Sequence[str] = tuple(STRATEGIES),
    budget: int | None = None,
    seeds: int = 1,
    methods: Methods = DEFAULT,
) -> Iterator[Run]:
    """Label `budget` commentaries of the pool, or all, with each strategy and each seed from 0."""
    runs = [(name, strategy_named(name), seed) for name in strategies for seed in range(seeds)]
    if shared := {commentary.match for commentary in pool} & {commentary.match for commentary in test} - {""}:
        warnings.warn(
            f"the pool and the test set share a match ({min(shared)}), which flatters the scores", stacklevel=2
        )
    task = event_task(pool, test, language)
    if not any(task[0].words):
        raise ValueError("the pool has no commentary with words in it")
    used: dict[str, Any] = {name: getattr(methods, name) for name in ("add_errors", "select", "train_svm")}
    for name, strategy, seed in progress(runs, "run"):
        yield Run(name, seed, learning_curve(*task, seed, strategy, budget, retrain_at=methods.batch_ends, **used))


def f1_table(curves: Mapping[str, Sequence[Sequence[CurvePoint]]]) -> str:
    """Each strategy's mean F1 over its seeds' curves, at some numbers of commentaries up to the last."""
    last = min(curve[-1].sentences for seeds in curves.values() for curve in seeds)
    marks = [mark for mark in MARKS if mark < last] + [last]
    width = max(map(len, [heading := "F1 at commentaries", *curves]))
    rows = [heading.ljust(width) + "".join(f"{mark:7}" for mark in marks) + "   tokens  corrections"]
    for name, seeds in curves.items():
        tokens, corrections = np.mean([(curve[-1].tokens, curve[-1].corrections) for curve in seeds], axis=0)
        scores = "".join(f"{mean_f1(seeds, n):7.3f}" for n in marks)
        rows.append(f"{name:{width}}{scores}{tokens:9,.0f}{corrections:13,.0f}")
    return "\n".join(rows)
