"""Pool-based active learning for any tagger: choose a sentence, have it corrected, and retrain after each batch.

The error queue (Minard, Speranza, Magnini and Qwaider 2016) is that of `textbook/error_queue.py`. Beside it stand
random selection, and uncertainty sampling (Lewis and Gale 1994) weighted by density (Settles and Craven 2008).

Shapes: s sentences in the pool, with n tokens in all; word_ids, owners and a prediction's arrays (n,); unseen (s,).

>>> pool = Pool(["Neri shoots".split(), "rain again".split(), "Galli shoots wide".split()])
>>> pool.unseen[0], pool.queue["shoots"] = False, 0.0  # the first is labelled, and the model had missed its verb
>>> by_error_queue(pool, pool.blank_prediction(), np.random.default_rng(0))
Choice(sentence=2, reason='error-queue', word='shoots')
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from minicomm.arrays import Floats, Seed, check_tokens
from minicomm.textbook.error_queue import Queue, add_errors, batch_ends, select

OPENING_COST = 5.0  # tokens' worth of time that any sentence takes, however short

Select: TypeAlias = Callable[..., tuple[int, str | None]]


class Prediction(NamedTuple):
    """A model's label for every token of the pool, or of one sentence, and its confidence in each, from 0 to 1."""

    labels: NDArray[np.str_]
    confidence: Floats


@dataclass(frozen=True)
class Choice:
    """A sentence to label, the strategy that found it, and the word that it was chosen for."""

    sentence: int
    reason: str = "random"
    word: str | None = None


@dataclass(frozen=True)
class Correction:
    """The annotator's labels, and each word that the model had wrong with its confidence at the time."""

    choice: Choice
    labels: Sequence[str]
    errors: Sequence[tuple[str, float]]


class Pool:
    """The sentences to choose from, as lists of words; which are still unseen; and the error queue."""

    def __init__(self, sentences: Sequence[Sequence[str]], select: Select = select) -> None:
        check_tokens("sentences", sentences)
        self.sentences, self.select = sentences, select
        self.lengths = np.array([len(words) for words in sentences], np.intp)
        self.owners = np.repeat(np.arange(len(sentences)), self.lengths)
        self._ids: dict[str, int] = {}
        self.word_ids = np.array([self._ids.setdefault(w, len(self._ids)) for own in sentences for w in own], np.intp)
        self.unseen = self.lengths > 0
        self.queue: Queue = {}

    def tokens(self, sentence: int) -> slice:
        """Where a sentence lies in a prediction."""
        return slice(*np.searchsorted(self.owners, [sentence, sentence + 1]))

    def blank_prediction(self) -> Prediction:
        """The prediction before any training: nothing labelled, with no confidence."""
        return Prediction(np.full(len(self.owners), "O"), np.zeros(len(self.owners)))

    def waiting(self) -> Queue:
        """The entries that can still fetch a sentence: the least confident first, and of equals the oldest."""
        left = np.bincount(self.word_ids, self.unseen[self.owners])
        entries = sorted(self.queue.items(), key=lambda entry: entry[1])
        return {word: confidence for word, confidence in entries if word in self._ids and left[self._ids[word]]}

    def errors(self, sentence: int, shown: Prediction, labels: Sequence[str]) -> list[tuple[str, float]]:
        """The words that were missed, labelled in vain or given the wrong label, each with its confidence."""
        words = self.sentences[sentence]
        if len(labels) != len(words):
            raise ValueError(f"expected {len(words)} labels for sentence {sentence}, but got {len(labels)}")
        return [(word, float(c)) for word, was, c, label in zip(words, *shown, labels) if was != label]


Strategy: TypeAlias = Callable[[Pool, Prediction, np.random.Generator], Choice]


def at_random(pool: Pool, prediction: Prediction, rng: np.random.Generator) -> Choice:
    """Any unseen sentence."""
    return Choice(int(rng.choice(np.flatnonzero(pool.unseen))))


def by_error_queue(pool: Pool, prediction: Prediction, rng: np.random.Generator) -> Choice:
    """Any sentence with the queue's first word, or a random one while no word can fetch any."""
    unseen = np.flatnonzero(pool.unseen).tolist()
    sentence, word = pool.select(pool.queue, pool.sentences, unseen, rng)
    if sentence not in unseen:
        raise ValueError(f"select returned {sentence!r:.40}, which is not the index of an unseen sentence")
    return Choice(int(sentence), "random" if word is None else "error-queue", word)


def by_uncertainty(pool: Pool, prediction: Prediction, rng: np.random.Generator, per_token: bool = False) -> Choice:
    """The sentence with the most uncertainty: in all, or for what it costs to read (Settles et al. 2008).

    A word counts for more the more uncertainty it causes in the unseen sentences, and the less in those labelled.
    """
    uncertainty = (1 - prediction.confidence) ** 2  # squared, or many nearly sure tokens would outweigh an unsure one
    if np.ptp(uncertainty) == 0:  # a model that knows nothing yet would only ask for the longest sentence
        return at_random(pool, prediction, rng)
    waiting = pool.unseen[pool.owners]
    ahead, behind = (np.bincount(pool.word_ids, uncertainty * side) for side in (waiting, ~waiting))
    worth = uncertainty * np.sqrt(ahead / (1 + behind))[pool.word_ids]
    totals = np.bincount(pool.owners, worth, len(pool.lengths)) / (pool.lengths + OPENING_COST if per_token else 1)
    sentence = int(np.where(pool.unseen, totals, -1).argmax())
    return Choice(sentence, "uncertainty", pool.sentences[sentence][int(worth[pool.tokens(sentence)].argmax())])


STRATEGIES: dict[str, Strategy] = {
    "error-queue": by_error_queue,
    "random": at_random,
    "uncertainty": by_uncertainty,
    "default": partial(by_uncertainty, per_token=True),
}


def strategy_named(name: str) -> Strategy:
    if name not in STRATEGIES:
        raise ValueError(f"no strategy {name!r}; there are {', '.join(STRATEGIES)}")
    return STRATEGIES[name]


def active_learning(
    sentences: Sequence[Sequence[str]],
    train: Callable[[Sequence[Correction]], Prediction],
    correct: Callable[[int, NDArray[np.str_]], Sequence[str]],
    rng: Seed = None,
    strategy: Strategy = by_error_queue,
    budget: int | None = None,
    retrain_at: Callable[[int], bool] = batch_ends,
    add_errors: Callable[..., None] = add_errors,
    select: Select = select,
) -> Iterator[tuple[Sequence[Correction], Prediction]]:
    """Label `budget` sentences, or all. After each batch, yield the corrections so far and what `train` made of them.

    `train` learns from the corrections and predicts the whole pool. `correct` takes a sentence's index and its
    pre-annotation and returns the true labels: it is a person, or in a simulation a look-up. Copies are asked once.
    """
    if not callable(strategy):
        raise ValueError(f"expected a function as the strategy, such as STRATEGIES['error-queue'], not {strategy!r}")
    pool, rng = Pool(sentences, select), np.random.default_rng(rng)
    first: dict[tuple[str, ...], int] = {}
    pool.unseen &= np.array([first.setdefault(tuple(words), i) == i for i, words in enumerate(sentences)], bool)
    available = int(pool.unseen.sum())
    budget = available if budget is None else min(budget, available)
    prediction, corrections = pool.blank_prediction(), []
    for labelled in range(1, budget + 1):
        choice = strategy(pool, prediction, rng)
        i = choice.sentence
        shown = Prediction(prediction.labels[pool.tokens(i)], prediction.confidence[pool.tokens(i)])
        labels = correct(i, shown.labels.copy())
        corrections.append(Correction(choice, labels, pool.errors(i, shown, labels)))
        add_errors(pool.queue, sentences[i], shown.labels.tolist(), shown.confidence.tolist(), labels)
        pool.unseen[i] = False
        if retrain_at(labelled) or labelled == budget:
            prediction = train(corrections)
            yield tuple(corrections), prediction
