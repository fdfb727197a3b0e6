"""Active learning with an error queue (Minard, Speranza, Magnini and Qwaider 2016, Section 5.2 and Figure 1).

An annotator's corrections show which words the model gets wrong, so fetch more sentences with those words. Each
wrong word waits in a queue with the confidence that the model had in its label, and the lowest goes first. Random
selection and uncertainty sampling (Lewis and Gale 1994, weighted by density after Settles and Craven 2008)
stand beside it.

Shapes: s sentences in the pool, with n tokens in all; word_ids, and a guess's labels and confidence (n,); unseen (s,).

>>> words = ["Neri shoots".split(), "rain again".split(), "Galli shoots wide".split()]
>>> pool = Pool(words)
>>> shown = pool.part(pool.blank_guess(), 0)
>>> pool.record(pool.compare(Choice(0), shown, ["O", "Kick"]))
>>> pool.queue
{'shoots': 0.0}
>>> by_error_queue(pool, pool.blank_guess(), np.random.default_rng(0))
Choice(sentence=2, reason='error-queue', word='shoots')
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from minicomm.learning.arrays import Floats, Reals, Seed, check_tokens

EARLY_SENTENCES, EARLY_BATCH, LATE_BATCH = 24, 2, 10  # the paper's: retrain often while each sentence changes much
OPENING_COST = 5.0  # tokens' worth of time that any sentence takes, however short


class Guess(Protocol):
    """What a model makes of every token of the pool, or of one sentence. Any tagger that can say this will do."""

    @property
    def labels(self) -> NDArray[np.str_]: ...

    @property
    def confidence(self) -> Floats: ...  # in each label, from 0 to 1


@dataclass(frozen=True)
class PlainGuess:
    """The plainest `Guess`."""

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
    """The sentences to choose from, as lists of words, and what the corrections so far have shown."""

    def __init__(self, sentences: Sequence[Sequence[str]], keys: Sequence[Hashable] | None = None) -> None:
        check_tokens("sentences", sentences)
        self.sentences = sentences
        self.lengths = np.array([len(words) for words in sentences], np.intp)
        self.ends = np.cumsum(self.lengths)
        ids: dict[str, int] = {}
        self.word_ids = np.array([ids.setdefault(word, len(ids)) for words in sentences for word in words], np.intp)
        first: dict[Hashable, int] = {}
        keys = keys or [tuple(words) for words in sentences]  # two sentences with one key are copies
        self._first_copy = np.array([first.setdefault(key, i) for i, key in enumerate(keys)], np.intp)
        self._containing: dict[str, list[int]] = defaultdict(list)
        for i in first.values():
            for word in set(sentences[i]):
                self._containing[word].append(i)
        self.reset()

    def reset(self) -> None:
        """Forget every correction. Empty sentences and second copies are never unseen, so never offered."""
        self.unseen = (self._first_copy == np.arange(len(self.sentences))) & (self.lengths > 0)
        self.queue: dict[str, float] = {}  # word -> confidence, oldest first

    def tokens(self, sentence: int) -> slice:
        """Where a sentence lies in a guess."""
        return slice(self.ends[sentence] - self.lengths[sentence], self.ends[sentence])

    def part(self, guess: Guess, sentence: int) -> PlainGuess:
        """One sentence's part of a guess."""
        return PlainGuess(guess.labels[self.tokens(sentence)], guess.confidence[self.tokens(sentence)])

    def sums(self, values: Floats) -> Floats:
        """Each sentence's sum of a value for each token."""
        running = np.append(0.0, np.cumsum(values))
        return np.asarray(running[self.ends] - running[self.ends - self.lengths])

    def blank_guess(self) -> PlainGuess:
        """The guess before any training: nothing labelled, with no confidence."""
        return PlainGuess(np.full(self.lengths.sum(), "O"), np.zeros(self.lengths.sum()))

    def unseen_with(self, word: str) -> list[int]:
        """The sentences that this word could still fetch."""
        return [i for i in self._containing.get(word, []) if self.unseen[i]]

    def waiting(self) -> Iterator[str]:
        """The queue's words that can fetch a sentence: the least confident first, and of equals the oldest."""
        return filter(self.unseen_with, sorted(self.queue, key=self.queue.__getitem__))

    def compare(self, choice: Choice, shown: Guess, labels: Sequence[str]) -> Correction:
        """Find the errors in the guess for one sentence: words missed, labelled in vain, or given the wrong label."""
        words = self.sentences[choice.sentence]
        if len(labels) != len(words):
            raise ValueError(f"expected {len(words)} labels for sentence {choice.sentence}, but got {len(labels)}")
        wrong = np.flatnonzero(shown.labels != np.asarray(labels, dtype=str)).tolist()
        return Correction(choice, labels, [(words[j], float(shown.confidence[j])) for j in wrong])

    def record(self, correction: Correction) -> None:
        """A word leaves the queue once it has fetched a sentence, and joins again whenever it is wrong again."""
        self.skip(correction.choice.sentence)
        if correction.choice.reason == "error-queue":
            self.queue.pop(correction.choice.word or "", None)
        for word, confidence in correction.errors:
            self.queue[word] = min(confidence, self.queue.get(word, confidence))

    def skip(self, sentence: int) -> None:
        """Do not offer this sentence again."""
        self.unseen[self._first_copy[sentence]] = False


Strategy: TypeAlias = Callable[[Pool, Guess, np.random.Generator], Choice]  # called while some sentence is unseen


def at_random(pool: Pool, guess: Guess, rng: np.random.Generator) -> Choice:
    """Any unseen sentence."""
    return Choice(int(rng.choice(np.flatnonzero(pool.unseen))))


def by_error_queue(pool: Pool, guess: Guess, rng: np.random.Generator) -> Choice:
    """Any sentence with the queue's first word, or a random one while no word can fetch any."""
    if (word := next(pool.waiting(), None)) is None:
        return at_random(pool, guess, rng)
    return Choice(int(rng.choice(pool.unseen_with(word))), "error-queue", word)


def by_uncertainty(pool: Pool, guess: Guess, rng: np.random.Generator) -> Choice:
    """The sentence with the most doubt."""
    return _most_doubt(pool, guess, rng, costs=np.ones(len(pool.lengths)))


def by_uncertainty_per_token(pool: Pool, guess: Guess, rng: np.random.Generator) -> Choice:
    """The sentence with the most doubt for what it costs to read: cost-sensitive selection (Settles et al. 2008)."""
    return _most_doubt(pool, guess, rng, costs=pool.lengths + OPENING_COST)


def _most_doubt(pool: Pool, guess: Guess, rng: np.random.Generator, costs: Reals) -> Choice:
    """A word counts for more the more doubt it causes in the unseen sentences."""
    doubt = (1 - guess.confidence) ** 2  # squared, or many nearly sure tokens would outweigh one real doubt
    if np.ptp(doubt) == 0:  # a model that knows nothing yet would only ask for the longest sentence
        return at_random(pool, guess, rng)
    waiting = np.repeat(pool.unseen, pool.lengths)
    ahead, behind = (np.bincount(pool.word_ids, doubt * side) for side in (waiting, ~waiting))
    worth = doubt * np.sqrt(ahead / (1 + behind))[pool.word_ids]  # doubt that outlasts labelling is worth less
    unseen = np.flatnonzero(pool.unseen)
    sentence = int(unseen[(pool.sums(worth) / costs)[unseen].argmax()])
    return Choice(sentence, "uncertainty", pool.sentences[sentence][int(worth[pool.tokens(sentence)].argmax())])


STRATEGIES: dict[str, Strategy] = {
    "error-queue": by_error_queue,
    "random": at_random,
    "uncertainty": by_uncertainty,
    "default": by_uncertainty_per_token,
}


def batch_ends(labelled: int) -> bool:
    """Whether the paper retrains when this many sentences are labelled.

    >>> [labelled for labelled in range(19, 50) if batch_ends(labelled)]
    [20, 22, 24, 34, 44]
    """
    if labelled <= EARLY_SENTENCES:
        return labelled % EARLY_BATCH == 0
    return (labelled - EARLY_SENTENCES) % LATE_BATCH == 0


G = TypeVar("G", bound=Guess)


def active_learning(
    sentences: Sequence[Sequence[str]],
    train: Callable[[Sequence[Correction]], G],
    correct: Callable[[int, NDArray[np.str_]], Sequence[str]],
    rng: Seed = None,
    strategy: Strategy = by_error_queue,
    budget: int | None = None,
    retrain_at: Callable[[int], bool] = batch_ends,
) -> Iterator[tuple[Sequence[Correction], G]]:
    """Label `budget` sentences, or all. After each batch, yield the corrections so far and what `train` made of them.

    `train` learns from the corrections and guesses the whole pool. `correct` takes a sentence's index and its
    pre-annotation and returns the true labels: it is a person, or in a simulation a look-up.
    """
    if not callable(strategy):
        raise ValueError(f"expected a function as the strategy, such as STRATEGIES['error-queue'], not {strategy!r}")
    pool, rng = Pool(sentences), np.random.default_rng(rng)
    available = int(pool.unseen.sum())
    budget = available if budget is None else min(budget, available)
    guess: Guess = pool.blank_guess()
    corrections: list[Correction] = []
    for labelled in range(1, budget + 1):
        choice = strategy(pool, guess, rng)
        shown = pool.part(guess, choice.sentence)
        corrections.append(pool.compare(choice, shown, correct(choice.sentence, shown.labels.copy())))
        pool.record(corrections[-1])
        if retrain_at(labelled) or labelled == budget:
            guess = trained = train(corrections)
            yield tuple(corrections), trained
