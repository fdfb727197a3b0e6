"""An annotation session: active learning with a person who answers when ready, and a model that learns meanwhile.

>>> from tempfile import TemporaryDirectory
>>> with TemporaryDirectory() as folder, Session([Commentary("Neri tira")], "it", folder) as session:
...     session.accept(session.offer.commentary)
...     session.offer is None, session.state()["accepted"]
(True, 1)
"""

import itertools
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from minicomm.learning.active.loop import STRATEGIES, Choice, Correction, Guess, at_random, batch_ends, by_error_queue
from minicomm.learning.sequence.metrics import Score, count_confusions
from minicomm.soccer.annotate.decisions import Decision, Decisions
from minicomm.soccer.annotate.suggestions import Suggester
from minicomm.soccer.doccano import to_record
from minicomm.soccer.languages import load_language
from minicomm.soccer.schema import Commentary
from minicomm.soccer.tagging.extractor import Extractor
from minicomm.soccer.tagging.words import covered

MAX_POOL = 50_000  # commentaries; the features of so many take about a gigabyte
RECENT = 50  # commentaries in the running F1
QUEUE_SHOWN = 10  # words
HISTORY_SHOWN = 200  # commentaries


class OutOfDate(ValueError):
    """The request came from a page that has fallen behind the session."""


@dataclass(frozen=True)
class Offer:
    """A pre-annotated commentary, and the guess that its correction will be compared with."""

    commentary: Commentary
    choice: Choice
    guess: Guess


class Session:
    """Opens or resumes the session in `folder`. `start` suggests labels until it is overruled; see `Suggester`.

    `offer` is the commentary to correct, or None when none is left. Any thread may call the methods.
    """

    def __init__(
        self,
        pool: Sequence[Commentary],
        language: str,
        folder: str | Path,
        strategy: str = "error-queue",
        start: Extractor | None = None,
    ) -> None:
        if len(pool) > MAX_POOL:
            raise ValueError(f"a pool of {len(pool):,} commentaries is past the limit of {MAX_POOL:,}; split it")
        if strategy not in STRATEGIES:
            raise ValueError(f"no strategy {strategy!r}; there are {', '.join(STRATEGIES)}")
        self._language, self._strategy = load_language(language).code, STRATEGIES[strategy]
        self._lock, self._trainer = threading.RLock(), ThreadPoolExecutor(1)
        self._training: Future[None] = self._trainer.submit(lambda: None)
        self.decisions = Decisions(folder, language)
        try:
            self._resume(pool, start)
        except BaseException:
            self.close()
            raise

    def _resume(self, pool: Sequence[Commentary], start: Extractor | None) -> None:
        earlier = [decision.commentary for decision in (*self.decisions.made, *self.decisions.undone.values())]
        distinct: dict[str, Commentary] = {}
        for commentary in (*earlier, *pool):
            distinct.setdefault(commentary.text, replace(commentary, spans=(), links=()))
        self._index = {text: i for i, text in enumerate(distinct)}
        self._model = Suggester(list(distinct.values()), self._language, start)
        self._pool = self._model.pool
        self._guess: Guess = self._pool.blank_guess()
        self._dropped = len(pool) - int(self._pool.unseen[[*{self._index[item.text] for item in pool}]].sum())
        self._rebuild_queue()
        self._retrain()
        self.wait()
        self._move_on()

    def accept(self, corrected: Commentary) -> None:
        """Keep a commentary's spans and links. They are on disk when this returns; an OSError changes nothing."""
        with self._lock:
            if any(_labelling(decision.commentary) == _labelling(corrected) for decision in self.decisions.accepted):
                return  # sent again, because the answer was lost
            offer, reopened = self._offer_of(corrected.text), set(self.decisions.undone)
            index = offer.choice.sentence
            if not all(covered(self._model.sentences.tokens[index], span) for span in corrected.spans):
                raise ValueError("a span covers no word")
            spans = tuple(replace(span, confidence=None) for span in corrected.spans)
            commentary = replace(offer.commentary, spans=spans, links=corrected.links)
            labels = self._model.labels(index, commentary)
            errors = tuple(self._pool.compare(offer.choice, offer.guess, labels).errors)
            score = count_confusions(labels, offer.guess.labels).score()
            self._decide(Decision(True, commentary, offer.choice.reason, offer.choice.word, errors, score))
            if batch_ends(len(self.decisions.accepted)) or offer.commentary.text in reopened:
                self._retrain()

    def skip(self, text: str, edited: Commentary | None = None) -> None:
        """Leave a commentary out of the corpus, and do not offer it again. Its `edited` labels are kept for an undo."""
        with self._lock:
            offer = self._offer_of(text)
            left = replace(offer.commentary, spans=edited.spans, links=edited.links) if edited else offer.commentary
            self._decide(Decision(False, left, offer.choice.reason, offer.choice.word))

    def undo(self, text: str) -> None:
        """Take back the last accept or skip, which must be of this text, and offer it again as it was left."""
        with self._lock:
            if not self.decisions.made or self.decisions.made[-1].commentary.text != text:
                raise OutOfDate("Another tab has moved on, so nothing was undone. Here is the current commentary")
            self.reopen(text)

    def reopen(self, text: str) -> None:
        """Take back any one accept or skip, and offer that commentary again. Those after it stand."""
        with self._lock:
            if all(decision.commentary.text != text for decision in self.decisions.made):
                raise OutOfDate("That commentary is open already, perhaps in another tab. Here is the current one")
            self.decisions.undo(text)
            self._rebuild_queue()
            self._move_on()

    def state(self) -> dict[str, Any]:
        """All that the page shows, ready for JSON."""
        with self._lock:
            made, accepted = self.decisions.made, self.decisions.accepted
            done = next(n for n in itertools.count() if batch_ends(len(accepted) - n))
            to_come = next(n for n in itertools.count(1) if batch_ends(len(accepted) + n))
            failure = self._training.exception() if self._training.done() else None
            return {
                "language": self._language,
                "offer": self._describe(self.offer) if self.offer else None,
                "last": made[-1].commentary.text if made else None,
                "history": [(past.commentary.text, past.accepted) for past in made[: -HISTORY_SHOWN - 1 : -1]],
                "dropped": self._dropped,
                "accepted": len(accepted),
                "skipped": len(made) - len(accepted),
                "left": int(self._pool.unseen.sum()),
                "batch": {"done": done, "size": done + to_come},
                "training": not self._training.done(),
                "f1": {
                    "curve": running_f1([decision.score for decision in accepted]),
                    "over": min(len(accepted), RECENT),
                },
                "queue": [
                    (word, self._pool.queue[word]) for word in itertools.islice(self._pool.waiting(), QUEUE_SHOWN)
                ],
                "corpus": str(self.decisions.corpus_path),
                "warning": self.warning
                or (failure and f"The model could not learn ({failure!r}). Your work is saved."),
            }

    def wait(self) -> None:
        """Until the model has learned from the last batch."""
        self._training.result()

    def close(self) -> None:
        """Release the folder."""
        with self._lock:
            self._trainer.shutdown(cancel_futures=True)
            self.decisions.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _offer_of(self, text: str) -> Offer:
        """The offer that a page is answering. After a restart or in a second tab it may not be the current one."""
        if self.offer and self.offer.commentary.text == text:
            return self.offer
        if text not in self._index:
            raise OutOfDate("That commentary is not in this session's pool. Here is the current one")
        if any(decision.commentary.text == text for decision in self.decisions.made):
            raise OutOfDate("That commentary was already done, perhaps in another tab. Here is the current one")
        index = self._index[text]
        return Offer(self._model.commentaries[index], Choice(index), self._model.guess([index]))

    def _decide(self, decision: Decision) -> None:
        self.decisions.add(decision)
        self._record(decision)
        self._move_on()

    def _record(self, decision: Decision) -> None:
        if decision.accepted:
            self._pool.record(Correction(self._choice(decision), (), decision.errors))
        else:
            self._pool.skip(self._index[decision.commentary.text])

    def _choice(self, decision: Decision) -> Choice:
        return Choice(self._index[decision.commentary.text], decision.reason, decision.word)

    def _rebuild_queue(self) -> None:
        self._pool.reset()
        for decision in self.decisions.made:
            self._record(decision)

    def _move_on(self) -> None:
        """Bring the corpus up to date, and make the next offer."""
        self.warning: str | None = None
        try:
            self.decisions.write_corpus()
        except OSError as error:
            path = self.decisions.corpus_path
            self.warning = f"Your work is safe in the journal, but {path} is out of date: {error.strerror}."
        self.offer: Offer | None = None
        if self.decisions.undone:
            latest = next(reversed(self.decisions.undone.values()))
            choice = self._choice(latest)
            self.offer = Offer(latest.commentary, choice, self._model.guess([choice.sentence]))
        elif self._pool.unseen.any():
            choice = self._strategy(self._pool, self._guess, np.random.default_rng(len(self.decisions.made)))
            suggestion, guess = self._model.suggest(choice.sentence)
            self.offer = Offer(suggestion, choice, guess)

    def _retrain(self) -> None:
        """Learn in the background. Meanwhile the old model serves, and a batch still waiting its turn is dropped."""
        corrected = {self._index[d.commentary.text]: d.commentary for d in self.decisions.accepted}
        self._training.cancel()
        self._training = self._trainer.submit(self._learn, corrected)

    def _learn(self, corrected: dict[int, Commentary]) -> None:
        if corrected:
            self._model.learn(corrected)
        if self._strategy not in (
            at_random,
            by_error_queue,
        ):  # the others choose without a guess, which takes as long as training
            self._guess = self._model.guess(range(len(self._index)))

    def _describe(self, offer: Offer) -> dict[str, Any]:
        tokens = self._model.sentences.tokens[offer.choice.sentence]
        triggers = [i for i, token in enumerate(tokens) if token.word == offer.choice.word]
        undone = self.decisions.undone.get(offer.commentary.text)
        return {
            **to_record(offer.commentary),
            "tokens": [(token.start, token.end) for token in tokens],
            "reason": "undo" if undone else offer.choice.reason,
            "triggers": triggers,
            "was": undone and ("accepted" if undone.accepted else "skipped"),
        }


def _labelling(commentary: Commentary) -> object:
    return commentary.text, commentary.spans, commentary.links


def running_f1(scores: Sequence[Score]) -> list[float]:
    """F1 over the last `RECENT` commentaries, after each one that has an event among those."""
    totals = np.cumsum([(0, 0, 0), *((score.matched, score.true, score.found) for score in scores)], axis=0)
    recent = totals - totals[(np.arange(len(totals)) - RECENT).clip(0)]
    return [round(Score(*counts).f1, 3) for counts in recent.tolist() if any(counts)]
