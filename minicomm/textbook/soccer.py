"""The soccer paper (Minard et al. 2016) from the textbook modules: teach the tagger its events by the error queue.

Borrowed from the tuned side: the bundled corpus, and its reader. The corpus's labels stand in for the annotator, and
each is read only when the loop asks for its sentence.
"""

import re
from typing import NamedTuple

import numpy as np

from minicomm.soccer.schema import Commentary
from minicomm.textbook.error_queue import Run, active_learning
from minicomm.textbook.tagger import Tagger, tag


class Sentence(NamedTuple):
    words: list[str]
    labels: list[str]  # one of the paper's six categories of event, or "O"


def label_words(commentary: Commentary) -> Sentence:
    """Split the text into words, cut to four letters as a rough stem. An event's category goes to its first word."""
    found = list(re.finditer(r"\w+|[^\w\s]", commentary.text))
    starts = {event.start: event.category for event in commentary.events}
    return Sentence([word[0].lower()[:4] for word in found], [starts.get(word.start(), "O") for word in found])


def teach(pool: list[Sentence], budget: int, rng: np.random.Generator) -> Run:
    """The paper's loop, for `budget` sentences."""
    return active_learning([words for words, _ in pool], lambda i, suggestion: pool[i].labels, budget, rng)


def f1(model: Tagger, test: list[Sentence]) -> float:
    """The harmonic mean of precision and recall, over the events of sentences that the model has not seen."""
    true = np.concatenate([labels for _, labels in test])
    found = np.concatenate([tag(model, words) for words, _ in test])
    return float(2 * np.sum((found == true) & (true != "O")) / (np.sum(true != "O") + np.sum(found != "O")))
