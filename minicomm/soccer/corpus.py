"""Commentaries on disk: doccano's JSON Lines if labelled; that, a JSON list, plain lines or a table if not."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from minicomm.files.entries import read_entries
from minicomm.files.records import Record, split_records
from minicomm.files.text import read_lines, write_text
from minicomm.soccer.doccano import from_record, to_record, unlabelled
from minicomm.soccer.minutes import leading_minute
from minicomm.soccer.schema import Commentary


def read_corpus(path: str | Path) -> list[Commentary]:
    """Labelled commentaries. A line that breaks the format or the scheme is refused by its number."""
    records = split_records(path, read_lines(path))
    return _or_refuse(_commentaries(path, records, partial(from_record, exported=True)))


def write_corpus(path: str | Path, corpus: Iterable[Commentary]) -> None:
    """Write the file whole or not at all."""
    write_text(path, "".join(json.dumps(to_record(commentary), ensure_ascii=False) + "\n" for commentary in corpus))


def read_commentaries(path: str | Path) -> list[Commentary]:
    """The commentaries of JSON, a table or plain lines, without any labels. A bad one refuses the file."""
    return _or_refuse(try_commentaries(path))


def try_commentaries(path: str | Path) -> Iterator[Commentary | ValueError]:
    """The same as a stream. A bad commentary leaves its refusal in its place, and the others are still read."""
    return _commentaries(path, _minutes_joined(read_entries(path)), unlabelled)


def _minutes_joined(entries: Iterable[Record]) -> Iterator[Record]:
    """A minute on a line of its own belongs to the next entry."""
    waiting = ""
    for entry in entries:
        text = entry.fields.get("text") if entry.fields and len(entry.fields) == 1 else None
        minute, end = leading_minute(text) if isinstance(text, str) else ("", 0)
        if minute and end == len(text or ""):
            waiting = minute
        else:
            yield entry._replace(fields={"text": text, "minute": waiting}) if text and not minute else entry
            waiting = ""


def _commentaries(
    path: str | Path, records: Iterable[Record], read: Callable[[dict[str, Any]], Commentary]
) -> Iterator[Commentary | ValueError]:
    record = None
    for record in records:
        try:
            if record.fields is None:
                raise ValueError("not a JSON object; expected JSON Lines, with one whole object on each line")
            yield replace(read(record.fields), line=record.number)
        except ValueError as error:
            yield ValueError(f"{path}: {record.unit} {record.number}: {error}")
    if record is None:
        raise ValueError(f"{path}: holds no commentaries")


def _or_refuse(items: Iterable[Commentary | ValueError]) -> list[Commentary]:
    corpus = []
    for item in items:
        if isinstance(item, ValueError):
            raise item
        corpus.append(item)
    return corpus
