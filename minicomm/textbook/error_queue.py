"""Active learning with an error queue (Minard, Speranza, Magnini and Qwaider 2016, Section 5.2).

Labels cost an annotator's time, so choose what to ask. The model pre-annotates a sentence and the annotator corrects
it. Each word that was wrong joins a queue, with the confidence that the model had. The next sentence is one that holds
the least confident word in the queue, or a random one while the queue is empty. After each batch, retrain.

>>> pool = [["Neri", "shoots"], ["rain", "again"], ["more", "rain"], ["Galli", "shoots"]]
>>> def annotate(i, suggestion):
...     return ["Kick" if word == "shoots" else "O" for word in pool[i]]
>>> run = active_learning(pool, annotate, budget=2, rng=np.random.default_rng(11))
>>> list(run.labelled), run.reasons  # the first is random, and its error fetches the second
([0, 3], [None, 'shoots'])
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from minicomm.textbook.tagger import Labels, Tagger, Words, tag_with_confidence, train_tagger

Queue = dict[str, float]  # each wrong word, with the lowest confidence that the model had in a wrong label for it


class Run(NamedTuple):
    model: Tagger | None  # None if nothing was labelled
    labelled: dict[int, Labels]  # by the sentence's index, in the order asked
    reasons: list[str | None]  # the word that fetched each sentence, or None for a random one


def add_errors(queue: Queue, words: Words, suggestion: Labels, confidences: Sequence[float], truth: Labels) -> None:
    """Put each word whose label the annotator changed in the queue."""
    for word, suggested, confidence, label in zip(words, suggestion, confidences, truth):
        if suggested != label:
            queue[word] = min(confidence, queue.get(word, np.inf))


def select(queue: Queue, pool: Sequence[Words], unseen: list[int], rng: np.random.Generator) -> tuple[int, str | None]:
    """An unseen sentence, and the word that fetched it. A word leaves the queue once it has been tried."""
    while queue:
        word = min(queue, key=lambda word: queue[word])
        del queue[word]
        if holders := [i for i in unseen if word in pool[i]]:
            return int(rng.choice(holders)), word
    return int(rng.choice(unseen)), None


def batch_ends(labelled: int) -> bool:
    """The paper retrains after every 2 sentences up to 24, while each changes much, and then after every 10 more."""
    return labelled % 2 == 0 if labelled <= 24 else (labelled - 24) % 10 == 0


def active_learning(
    pool: Sequence[Words],
    annotate: Callable[[int, Labels], Labels],
    budget: int,
    rng: np.random.Generator,
    C: float = 1,
) -> Run:
    """Have `budget` sentences labelled, or all. `annotate` takes a sentence's index and suggestion, and corrects it."""
    budget = min(budget, len(pool))
    queue: Queue = {}
    labelled: dict[int, Labels] = {}
    model, reasons = None, []
    while len(labelled) < budget:
        i, reason = select(queue, pool, [i for i in range(len(pool)) if i not in labelled], rng)
        words = pool[i]
        suggestion, confidences = (
            tag_with_confidence(model, words) if model else (["O"] * len(words), [0.0] * len(words))
        )
        labelled[i] = annotate(i, suggestion)
        reasons.append(reason)
        add_errors(queue, words, suggestion, confidences, labelled[i])
        if batch_ends(len(labelled)) or len(labelled) == budget:
            model = train_tagger([pool[i] for i in labelled], list(labelled.values()), C)
    return Run(model, labelled, reasons)
