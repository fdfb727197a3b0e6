"""Commentaries on disk: doccano's relation JSON Lines if labelled; that, plain lines or a table if not."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from minicomm.files.entries import split_entries
from minicomm.files.text import read_text, write_text
from minicomm.soccer.languages import leading_minute
from minicomm.soccer.schema import Commentary, Link, Span

T = TypeVar("T")

KINDS = {str: "text", int: "a whole number", list: "a list"}
JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
JSON_DOCUMENT = re.compile(r"\s*(\[\s*\{|\{ *\n)")


def read_corpus(path: str | Path) -> list[Commentary]:
    """Labelled commentaries. A line that breaks the format or the scheme is refused by its number."""
    corpus = []
    for number, line in _json_lines(path, read_text(path)):
        try:
            corpus.append(from_record(_parse(line)))
        except ValueError as error:
            raise ValueError(f"{path}: line {number}: {error}") from None
    if not corpus:
        raise ValueError(f"{path}: holds no commentaries")
    return corpus


def write_corpus(path: str | Path, corpus: Iterable[Commentary]) -> None:
    """Write the file whole or not at all."""
    write_text(path, "".join(json.dumps(to_record(commentary), ensure_ascii=False) + "\n" for commentary in corpus))


def read_commentaries(path: str | Path) -> list[Commentary]:
    """The commentaries of JSON Lines, a table or plain lines, without any labels. A bad one refuses the file."""
    commentaries = []
    for item in try_commentaries(path):
        if isinstance(item, ValueError):
            raise item
        commentaries.append(item)
    return commentaries


def try_commentaries(path: str | Path) -> list[Commentary | ValueError]:
    """As `read_commentaries`, but a bad commentary leaves its refusal in its place, and the others are still read."""
    text = read_text(path)
    if Path(path).suffix.lower() in (".jsonl", ".json") or JSON_START.match(text):
        found = [
            _attempt(path, f"line {n}", lambda line: _unlabelled(_parse(line)), line)
            for n, line in _json_lines(path, text)
        ]
    else:
        found = [_attempt(path, place, _unlabelled, entry) for place, entry in split_entries(path, text)]
    if not found:
        raise ValueError(f"{path}: holds no commentaries")
    return found


def from_record(record: dict[str, Any]) -> Commentary:
    """The commentary of one doccano object."""
    entities = _field(record, "entities", list)
    spans = tuple(_span(entity) for entity in entities)
    index = {_field(entity, "id", int): i for i, entity in enumerate(entities)}
    if len(index) < len(spans):
        raise ValueError("two spans have the same id")
    links = [
        Link(
            index.get(_field(link, "from_id", int), -1),
            index.get(_field(link, "to_id", int), -1),
            _field(link, "type", str),
        )
        for link in (_field(record, "relations", list) if "relations" in record else [])
    ]
    bare = _unlabelled(record)
    return Commentary(bare.text, spans, tuple(dict.fromkeys(links)), bare.match, bare.minute)


def to_record(commentary: Commentary) -> dict[str, Any]:
    """The doccano object of a commentary. Offsets count code points, and a span with no status happened."""
    return {
        "text": commentary.text,
        **({"match": commentary.match} if commentary.match else {}),
        **({"minute": commentary.minute} if commentary.minute else {}),
        "entities": [
            {"id": i, "label": span.label, "start_offset": span.start, "end_offset": span.end}
            | ({} if span.status == "happened" else {"status": span.status})
            | ({} if span.confidence is None else {"confidence": round(span.confidence, 3)})
            for i, span in enumerate(commentary.spans)
        ],
        "relations": [
            {"id": i, "from_id": link.event, "to_id": link.argument, "type": link.role}
            for i, link in enumerate(commentary.links)
        ],
    }


def _span(entity: dict[str, Any]) -> Span:
    label = _field(entity, "label", str)
    status = _field(entity, "status", str) if "status" in entity else "happened"
    return Span(label, _field(entity, "start_offset", int), _field(entity, "end_offset", int), status=status)


def _unlabelled(record: dict[str, Any]) -> Commentary:
    text = _field(record, "text", str)
    match, minute = ("" if record.get(key) is None else str(record[key]) for key in ("match", "minute"))
    try:
        (text + match + minute).encode()
    except UnicodeEncodeError:
        raise ValueError("holds half of an emoji (a lone surrogate escape); remove it") from None
    return Commentary(text, match=match, minute=minute or leading_minute(text))


def _attempt(path: str | Path, place: str, read: Callable[[T], Commentary], item: T) -> Commentary | ValueError:
    try:
        return read(item)
    except ValueError as error:
        return ValueError(f"{path}: {place}: {error}")


def _json_lines(path: str | Path, text: str) -> Iterator[tuple[int, str]]:
    if JSON_DOCUMENT.match(text):
        raise ValueError(f"{path}: a JSON list, or indented JSON; expected JSON Lines, with one object on each line")
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())


def _parse(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise ValueError("not a JSON object; expected JSON Lines, with one whole object on each line")
    return record


def _field(record: object, key: str, kind: type[T]) -> T:
    value = record.get(key) if isinstance(record, dict) else None
    if not isinstance(value, kind) or isinstance(value, bool):
        raise ValueError(f"expected {key!r}, holding {KINDS[kind]}")
    return value
