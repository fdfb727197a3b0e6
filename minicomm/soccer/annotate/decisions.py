"""What an annotator has decided, kept in a folder.

`journal.jsonl` records each accept, skip and undo before it takes effect, and is all that a session needs to resume.
`corpus.jsonl` is the result, written anew after each change. Commentaries are named by their text, so the pool may
grow or be reordered between sittings. `editor.json` is a bookmark, and `editor.token` the secret in the page's address.
"""

import json
import secrets
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from minicomm.files.journal import Journal, Record
from minicomm.files.text import read_lines, write_text
from minicomm.learning.sequence.metrics import Score
from minicomm.soccer.corpus import from_record, to_record
from minicomm.soccer.schema import Commentary

KIND, VERSION = "soccer session", 1
KEYS = {"text", "match", "minute", "entities", "relations"}  # of a line of the corpus; any other is somebody's addition


@dataclass(frozen=True)
class Decision:
    """An accepted or skipped commentary, why it was offered, and how the model had done on its events."""

    accepted: bool
    commentary: Commentary
    reason: str
    word: str | None
    errors: Sequence[tuple[str, float]] = ()
    score: Score = Score(0, 0, 0)

    @cached_property
    def line(self) -> str:
        """Its line of the corpus."""
        return json.dumps(to_record(self.commentary), ensure_ascii=False) + "\n"


class Decisions:
    """`standing` holds the decisions in force and `undone` those taken back, both by text and oldest first.

    `versions` counts the journal's lines about each text, which tells a stale edit from a new one.
    """

    def __init__(self, folder: str | Path, language: str) -> None:
        Path(folder).mkdir(0o700, parents=True, exist_ok=True)
        self.corpus_path, path = Path(folder, "corpus.jsonl"), Path(folder, "journal.jsonl")
        self._bookmark_path, token_path = Path(folder, "editor.json"), Path(folder, "editor.token")
        is_new = not (path.exists() and path.stat().st_size)
        for own in self.corpus_path, self._bookmark_path, token_path:
            if is_new and own.exists():
                raise ValueError(f"{own}: a new session would overwrite this file; choose another folder")
        self.standing: dict[str, Decision] = {}
        self.undone: dict[str, Decision] = {}
        self.versions = Counter[str]()
        self._ever = set[Commentary]()  # every version
        self.bookmark: dict[str, Any] = {}
        self._written: bytes | None = None  # the corpus, as this sitting last wrote it
        self._journal = Journal(path, KIND, VERSION, {"language": language})
        try:
            with suppress(FileNotFoundError, TypeError, ValueError):  # it holds no work, so we can do without
                self.bookmark = dict(json.loads(self._bookmark_path.read_bytes()))
            self._replay(language)
            self._check_corpus()
            if not token_path.exists() or not token_path.read_bytes().strip():
                for own in path, self.corpus_path, self._bookmark_path, token_path:
                    own.touch(0o600)
                    with suppress(PermissionError):  # some drives have no permissions
                        own.chmod(0o600)
                token_path.write_text(secrets.token_hex(24), "ascii")
            self.token = token_path.read_text("ascii").strip()
        except BaseException:
            self.close()
            raise

    @property
    def made(self) -> list[Decision]:
        return list(self.standing.values())

    @property
    def accepted(self) -> list[Decision]:
        return [decision for decision in self.made if decision.accepted]

    def latest(self, text: str) -> Decision | None:
        """The last decision on this text, in force or not."""
        return self.standing.get(text) or self.undone.get(text)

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

    def undo(self, text: str) -> None:
        """Take back the decision on this text."""
        record = {"action": "undo", "text": text}
        self._journal.append(record)
        self._apply(record)

    def write(self, bookmark: dict[str, Any]) -> None:
        """Write the accepted commentaries and then the bookmark, each whole or not at all.

        A corpus that someone has changed meanwhile is left as it is, with a ValueError.
        """
        self.corpus_path.touch(0o600)
        if self.corpus_path.read_bytes() != self._written:
            self._check_corpus()
        write_text(self.corpus_path, corpus := "".join(decision.line for decision in self.accepted))
        self._written = corpus.encode()
        self._bookmark_path.touch(0o600)
        write_text(self._bookmark_path, json.dumps(bookmark | {"lines": self.versions.total()}))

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
        """The journal is written first, so the corpus may lag behind it, but what only it holds would be lost."""
        lines = self.bookmark.get("lines")
        cut = isinstance(lines, int) and lines > self.versions.total()
        known, lost = {decision.commentary for decision in self.accepted} if cut else self._ever, 0
        for line in filter(str.strip, read_lines(self.corpus_path)) if self.corpus_path.exists() else ():
            try:
                lost += from_record(record := json.loads(line)) not in known or not record.keys() <= KEYS
            except (TypeError, ValueError):
                lost += 1
        if lost:
            raise ValueError(
                f"{self.corpus_path}: the journal lacks {lost} of its commentaries as they are labelled here, and going"
                " on would overwrite them; move this file to another folder first"
            )

    def _apply(self, record: Record) -> None:
        if record["action"] == "undo":
            text = record["text"]
            if text in self.standing:
                self.undone[text] = self.standing.pop(text)
        else:
            commentary = from_record(record["commentary"])
            errors = [(str(word), float(confidence)) for word, confidence in record["errors"]]
            score = Score(**{name: int(count) for name, count in dict(record["score"]).items()})
            text, accepted = commentary.text, {"accept": True, "skip": False}[record["action"]]
            self.standing[text] = Decision(accepted, commentary, record["reason"], record["word"], errors, score)
            self.undone.pop(text, None)
            self._ever.add(commentary)
        self.versions[text] += 1
