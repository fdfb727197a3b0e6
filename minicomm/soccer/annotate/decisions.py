"""What an annotator has decided, kept in a folder.

`journal.jsonl` records each accept, skip and undo before it takes effect, and is all that a session needs to resume.
`corpus.jsonl` is the result, written anew after each change. Commentaries are named by their text, so the pool may
grow or be reordered between sittings.
"""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from minicomm.files.journal import Journal, Record
from minicomm.files.text import write_text
from minicomm.learning.sequence.metrics import Score
from minicomm.soccer.corpus import read_corpus
from minicomm.soccer.doccano import from_record, to_record
from minicomm.soccer.schema import Commentary

KIND, VERSION = "soccer session", 1


@dataclass(frozen=True)
class Decision:
    """An accepted or skipped commentary, why it was offered, and how the model had done on its events."""

    accepted: bool
    commentary: Commentary
    reason: str
    word: str | None
    errors: tuple[tuple[str, float], ...] = ()
    score: Score = Score(0, 0, 0)

    @cached_property
    def line(self) -> str:
        """Its line of the corpus."""
        return json.dumps(to_record(self.commentary), ensure_ascii=False) + "\n"


class Decisions:
    """`made` holds the decisions that stand, and `undone` those taken back and not made again, both oldest first."""

    def __init__(self, folder: str | Path, language: str) -> None:
        Path(folder).mkdir(parents=True, exist_ok=True)
        self.corpus_path, path = Path(folder, "corpus.jsonl"), Path(folder, "journal.jsonl")
        if self.corpus_path.exists() and not path.exists():
            raise ValueError(f"{self.corpus_path}: a new session would overwrite this file; choose another folder")
        self._made: dict[str, Decision] = {}  # by text
        self.undone: dict[str, Decision] = {}  # by text
        self._journal = Journal(path, KIND, VERSION, {"language": language})
        try:
            self._replay(language)
            self._check_corpus()
        except ValueError:
            self.close()
            raise

    @property
    def made(self) -> list[Decision]:
        return list(self._made.values())

    @property
    def accepted(self) -> list[Decision]:
        return [decision for decision in self.made if decision.accepted]

    def add(self, decision: Decision) -> None:
        """Returns once the decision is on disk. After an OSError nothing has changed."""
        record = {
            "action": "accept" if decision.accepted else "skip",
            "commentary": to_record(decision.commentary),
            "reason": decision.reason,
            "word": decision.word,
            "errors": decision.errors,
            "score": vars(decision.score),
        }
        self._journal.append(record)
        self._apply(record)

    def undo(self, text: str | None = None) -> None:
        """Take back the decision on this text, or the last one."""
        record = {"action": "undo", "text": self.made[-1].commentary.text if text is None else text}
        self._journal.append(record)
        self._apply(record)

    def write_corpus(self) -> None:
        """Write the accepted commentaries, whole or not at all."""
        write_text(self.corpus_path, "".join(decision.line for decision in self.accepted))

    def close(self) -> None:
        self._journal.close()

    def _replay(self, language: str) -> None:
        path, began_in = self._journal.path, self._journal.header.get("language")
        if began_in != language:
            raise ValueError(f"{path}: this session's language is {began_in!r:.20}, not {language!r}")
        for number, record in self._journal.records.items():
            try:
                self._apply(record)
            except (KeyError, OverflowError, TypeError, ValueError) as error:
                cause = str(error)[:120]
                raise ValueError(f"{path}: line {number} is damaged ({cause}); mend or remove that line") from None

    def _check_corpus(self) -> None:
        """The journal is written first, so a commentary that only the corpus has would be lost with the next change."""
        known = self._made.keys() | self.undone.keys()
        corpus = read_corpus(self.corpus_path) if self.corpus_path.exists() and self.corpus_path.stat().st_size else []
        if lost := sum(commentary.text not in known for commentary in corpus):
            raise ValueError(
                f"{self.corpus_path}: the journal lacks {lost} of its commentaries, and going on would overwrite them;"
                " move this file to another folder first"
            )

    def _apply(self, record: Record) -> None:
        if record["action"] == "undo":
            if record["text"] in self._made:
                self.undone[record["text"]] = self._made.pop(record["text"])
        else:
            decision = _decision(record)
            self._made[decision.commentary.text] = decision  # so a repeated line counts once
            self.undone.pop(decision.commentary.text, None)


def _decision(record: dict[str, Any]) -> Decision:
    return Decision(
        accepted={"accept": True, "skip": False}[record["action"]],
        commentary=from_record(record["commentary"]),
        reason=record["reason"],
        word=record["word"],
        errors=tuple((str(word), float(confidence)) for word, confidence in record["errors"]),
        score=Score(**{name: int(count) for name, count in dict(record["score"]).items()}),
    )
