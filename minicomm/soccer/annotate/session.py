"""An annotation session: active learning with a person who answers when ready, and a model that learns meanwhile.

>>> from tempfile import TemporaryDirectory
>>> with TemporaryDirectory() as folder, Session([Commentary("Neri tira")], "it", folder) as session:
...     session.accept(session.offer.commentary)
...     session.offer is None, session.state()["accepted"]
(True, 1)
"""

import threading
import warnings
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from minicomm.learning.active.loop import Choice, Pool, Prediction, at_random, by_error_queue, strategy_named
from minicomm.learning.sequence.metrics import Score, count_confusions
from minicomm.methods import DEFAULT, Methods
from minicomm.soccer.annotate.decisions import Decision, Decisions
from minicomm.soccer.annotate.suggestions import Suggester
from minicomm.soccer.corpus import to_record
from minicomm.soccer.languages import guess_language, load_language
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
    """A pre-annotated commentary, and why it was chosen."""

    commentary: Commentary
    choice: Choice


class Session(AbstractContextManager["Session"]):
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
        methods: Methods = DEFAULT,
    ) -> None:
        if len(pool) > MAX_POOL:
            raise ValueError(f"a pool of {len(pool):,} commentaries is past the limit of {MAX_POOL:,}; split it")
        self._language, self._strategy, self._methods = load_language(language).code, strategy_named(strategy), methods
        self._notice = None
        if (found := guess_language([commentary.text for commentary in pool])) not in (None, self._language):
            self._notice = f"the pool looks like language {found!r}, but this session reads {self._language!r}"
            warnings.warn(self._notice, stacklevel=2)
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
        kept, self._dropped = _distinct(pool, self._language)
        known = {_plain(commentary.text) for commentary in earlier}
        bare = [replace(c, spans=(), links=()) for c in earlier + [c for c in kept if _plain(c.text) not in known]]
        self._index = {commentary.text: i for i, commentary in enumerate(bare)}
        self._model = Suggester(bare, self._language, start, self._methods)
        self._pool = Pool(self._model.words, self._methods.select)
        self._prediction = self._pool.blank_prediction()
        self._shown: dict[int, Prediction] = {}  # each one's first suggestion, to hold its corrections against
        self._retrain()
        self.wait()
        self._next: Offer | None = None  # the new commentary, which waits while an earlier one is open
        match self.decisions.bookmark.get("next"):
            case [str(text), str(reason), word] if text in self._index and not self.decisions.versions[text]:
                self._suggest(Choice(self._index[text], reason, word))
        self._move_on(str(self.decisions.bookmark.get("open")))

    def accept(self, corrected: Commentary, version: int | None = None) -> None:
        """Keep a commentary's spans and links. They are on disk when this returns; an OSError changes nothing.

        `version` is that of the offer which was edited. If another was saved since, that one stays.
        """
        with self._lock:
            text, earlier = corrected.text, self.decisions.latest(corrected.text)
            saved = earlier.commentary if earlier and earlier.accepted and text in self.decisions.standing else None
            if saved and (saved.spans, saved.links) == (corrected.spans, corrected.links):
                self._move_on()  # only looked at, or sent again because the answer was lost
                return
            offer = self._answered(text, version)
            i = offer.choice.sentence
            if not all(covered(self._model.sentences.tokens[i], span) for span in corrected.spans):
                raise ValueError("a span covers no word")
            spans = tuple(replace(span, confidence=None) for span in corrected.spans)
            commentary = replace(offer.commentary, spans=spans, links=corrected.links)
            if earlier and earlier.accepted and i not in self._shown:  # by now the model has learned the answer
                errors, score = earlier.errors, earlier.score
            else:
                shown, labels = self._shown.get(i) or self._model.suggest(i)[1], self._model.labels(i, commentary)
                errors, score = self._pool.errors(i, shown, labels), count_confusions(labels, shown.labels).score()
            self.decisions.add(Decision(True, commentary, offer.choice.reason, offer.choice.word, errors, score))
            self._move_on()
            if earlier or self._methods.batch_ends(len(self.decisions.accepted)):
                self._retrain()

    def skip(self, text: str, edited: Commentary | None = None, version: int | None = None) -> None:
        """Leave a commentary out of the corpus, and do not offer it again. Its `edited` labels are kept for an undo.

        One that was reopened stays as it was saved.
        """
        with self._lock:
            offer = self._answered(text, version)
            if text not in self.decisions.standing:
                left = replace(offer.commentary, spans=edited.spans, links=edited.links) if edited else offer.commentary
                self.decisions.add(Decision(False, left, offer.choice.reason, offer.choice.word))
            self._move_on()

    def undo(self, text: str) -> None:
        """Take back the last accept or skip, or the reopened one, and offer that commentary again as it was left."""
        with self._lock:
            standing = self.decisions.standing
            if text not in standing or not (self._is_open(text) or text == next(reversed(standing))):
                raise OutOfDate("Another tab has moved on, so nothing was undone. Here is the current commentary")
            self.decisions.undo(text)
            self._move_on()

    def reopen(self, text: str) -> None:
        """Offer an accepted or skipped commentary again. It stays as it was saved until a new version is accepted."""
        with self._lock:
            if text not in self.decisions.standing:
                raise OutOfDate("That commentary was taken back, perhaps in another tab. Here is the current one")
            self._move_on(text)

    def state(self) -> dict[str, Any]:
        """All that the page shows, ready for JSON."""
        with self._lock:
            made, accepted = self.decisions.made, self.decisions.accepted
            count, ends = len(accepted), self._methods.batch_ends
            began = next(filter(ends, range(count, 0, -1)), 0)
            until = next(filter(ends, range(count + 1, len(self._index))), len(self._index))
            failure = self._training.done() and self._training.exception()
            unlearned = f"The model could not learn ({failure!r}). Your work is saved." if failure else None
            return {
                "language": self._language,
                "offer": self._describe(self.offer) if self.offer else None,
                "last": made[-1].commentary.text if made else None,
                "history": [(past.commentary.text, past.accepted) for past in made[: -HISTORY_SHOWN - 1 : -1]],
                "dropped": {"count": len(self._dropped), "first": self._dropped[:HISTORY_SHOWN]},
                "notice": self._notice,
                "accepted": count,
                "skipped": len(made) - count,
                "left": int(self._pool.unseen.sum()),
                "batch": {"done": count - began, "size": until - began},
                "training": not self._training.done(),
                "f1": {"curve": running_f1([past.score for past in accepted]), "over": min(count, RECENT)},
                "queue": list(self._pool.waiting().items())[:QUEUE_SHOWN],
                "corpus": str(self.decisions.corpus_path),
                "warning": self.warning or unlearned,
            }

    def wait(self) -> None:
        """Until the model has learned from the last batch."""
        self._training.result()

    def close(self) -> None:
        """Release the folder."""
        with self._lock:
            self._trainer.shutdown(cancel_futures=True)
            self.decisions.close()

    def __exit__(self, *_: object) -> None:
        self.close()

    def _is_open(self, text: str) -> bool:
        return self.offer is not None and self.offer.commentary.text == text

    def _answered(self, text: str, version: int | None) -> Offer:
        """The offer that a page is answering. In a second tab it may not be the current one."""
        if text not in self._index:
            raise OutOfDate("That commentary is not in this session's pool. Here is the current one")
        unasked = version is None and text in self.decisions.standing and not self._is_open(text)
        if unasked or version not in (None, self.decisions.versions[text]):
            raise OutOfDate("That commentary was saved in another tab, and stays so. Here is the current one")
        return self._as_left(text)

    def _as_left(self, text: str) -> Offer:
        """A commentary as it was last decided on, or else suggested, or else bare."""
        i = self._index[text]
        if earlier := self.decisions.latest(text):
            return Offer(earlier.commentary, Choice(i, earlier.reason, earlier.word))
        if self._next and self._next.choice.sentence == i:
            return self._next
        return Offer(self._model.commentaries[i], Choice(i))

    def _move_on(self, reopened: str = "") -> None:
        """Offer the reopened commentary, or the last one taken back, or a new one. Bring the files up to date."""
        decisions = self.decisions
        if self._next and decisions.versions[self._next.commentary.text]:
            self._next = None
        self._replay()
        earlier = reopened if reopened in decisions.standing else next(reversed(decisions.undone), None)
        if not earlier and not self._next and self._pool.unseen.any():
            self._suggest(self._strategy(self._pool, self._prediction, np.random.default_rng(len(decisions.standing))))
        self.offer = self._as_left(earlier) if earlier else self._next
        self.warning: str | None = None
        new = self._next and (self._next.commentary.text, self._next.choice.reason, self._next.choice.word)
        try:
            decisions.write({"open": reopened, "next": new})
        except OSError as error:
            path = error.filename or decisions.corpus_path
            self.warning = f"Your work is safe in the journal, but {path} is out of date: {error.strerror}."
        except ValueError as error:
            self.warning = f"Your work is safe in the journal. {error}."

    def _replay(self) -> None:
        """Work out the error queue, and what is unseen, from the decisions. So an undo or a restart needs no more."""
        pool = self._pool
        pool.unseen, pool.queue = pool.lengths > 0, {}
        for decision in self.decisions.made:
            pool.unseen[self._index[decision.commentary.text]] = False
            if decision.reason == "error-queue":
                pool.queue.pop(decision.word or "", None)
            if decision.errors:  # it holds only the words that were wrong, so any two labels that differ will do
                words, confidences = map(list, zip(*decision.errors))
                self._methods.add_errors(pool.queue, words, ["O"] * len(words), confidences, ["event"] * len(words))
        if self._next and self._next.choice.reason == "error-queue":
            pool.queue.pop(self._next.choice.word or "", None)
        pool.queue = pool.waiting()

    def _suggest(self, choice: Choice) -> None:
        suggestion, self._shown[choice.sentence] = self._model.suggest(choice.sentence)
        self._next = Offer(suggestion, choice)

    def _retrain(self) -> None:
        """Learn in the background. Meanwhile the old model serves, and a batch still waiting its turn is dropped."""
        corrected = {self._index[d.commentary.text]: d.commentary for d in self.decisions.accepted}
        self._training.cancel()
        self._training = self._trainer.submit(self._learn, corrected)

    def _learn(self, corrected: dict[int, Commentary]) -> None:
        if corrected:
            self._model.learn(corrected)
        if self._strategy not in (at_random, by_error_queue):  # those need no pass over the whole pool
            self._prediction = self._model.predict(range(len(self._index)))

    def _describe(self, offer: Offer) -> dict[str, Any]:
        text, tokens = offer.commentary.text, self._model.sentences.tokens[offer.choice.sentence]
        earlier = self.decisions.latest(text)
        return to_record(offer.commentary) | {
            "version": self.decisions.versions[text],
            "tokens": [(token.start, token.end) for token in tokens],
            "reason": "history" if text in self.decisions.standing else "undo" if earlier else offer.choice.reason,
            "triggers": [i for i, token in enumerate(tokens) if token.word == offer.choice.word],
            "was": earlier and ("accepted" if earlier.accepted else "skipped"),
        }


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _distinct(pool: Sequence[Commentary], language: str) -> tuple[list[Commentary], list[tuple[int, str, str]]]:
    """The commentaries to offer, and for each of the others its number in the pool, its text and why it is left out."""
    first: dict[str, int] = {}
    kept, dropped = [], []
    for number, commentary in enumerate(pool, 1):
        if not load_language(language).tokenise(commentary.text):
            dropped.append((number, commentary.text, "has no words"))
        elif (original := first.setdefault(_plain(commentary.text), number)) != number:
            dropped.append((number, commentary.text, f"repeats no. {original}"))
        else:
            kept.append(commentary)
    return kept, dropped


def running_f1(scores: Sequence[Score]) -> list[float]:
    """F1 over the last `RECENT` commentaries, after each one that has an event among those."""
    totals = np.cumsum([(0, 0, 0), *((score.matched, score.true, score.found) for score in scores)], axis=0)
    recent = totals - totals[(np.arange(len(totals)) - RECENT).clip(0)]
    return [round(Score(*counts).f1, 3) for counts in recent.tolist() if any(counts)]
