"""Commentaries on disk: doccano's JSON Lines if labelled; that, a JSON list, plain lines or a table if not.

One object of doccano's is a record: its relation export, or its plain one with `label` triples.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from minicomm.files.entries import SPAN_KEYS, Record, plain_fields, read_entries, split_records
from minicomm.files.text import read_lines, write_text
from minicomm.soccer.minutes import leading_minute, minute_in, read_minute
from minicomm.soccer.schema import Commentary, Link, Span

T = TypeVar("T")

KINDS = {str: "text", int: "a whole number", list: "a list"}
ASTRAL = r"(?=[\U00010000-\U0010ffff])"  # one more match before each character that UTF-16 counts as two
GRAPHEME = r"[🇦-🇿]{2}|.(?:[\u0300-\u036f\u20e3\ufe0f🏻-🏿\U000e0020-\U000e007f]|\u200d.)*"  # a flag; or with its marks
UNITS = (f"{ASTRAL}|.", r"\r\n|.", rf"\r\n|{ASTRAL}|.", rf"\r\n|{GRAPHEME}")  # that offsets count, if not code points


def read_corpus(path: str | Path) -> list[Commentary]:
    """Labelled commentaries. A line that breaks the format or the scheme is refused by its number."""
    records = split_records(path, read_lines(path))
    return list(_or_refuse(_commentaries(path, records, lambda record: from_record(record, exported=True))))


def write_corpus(path: str | Path, corpus: Iterable[Commentary]) -> None:
    """Write the file whole or not at all."""
    write_text(path, "".join(json.dumps(to_record(commentary), ensure_ascii=False) + "\n" for commentary in corpus))


def read_commentaries(path: str | Path) -> list[Commentary]:
    """The commentaries of JSON, a table or plain lines, without any labels. A bad one refuses the file."""
    return list(_or_refuse(try_commentaries(path)))


def try_commentaries(path: str | Path) -> Iterator[Commentary | ValueError]:
    """The same as a stream. A bad commentary leaves its refusal in its place, and the others are still read."""
    return _commentaries(path, _minutes_joined(read_entries(path)), _unlabelled)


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


def _or_refuse(items: Iterable[Commentary | ValueError]) -> Iterator[Commentary]:
    for item in items:
        if isinstance(item, ValueError):
            raise item
        yield item


def to_record(commentary: Commentary) -> dict[str, Any]:
    """The doccano object of a commentary. Offsets count code points. An event with no `status` happened."""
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


def from_record(record: dict[str, Any], exported: bool = False) -> Commentary:
    """The commentary of one object. If doccano may have `exported` it, its offsets may count other `UNITS`."""
    keys = [key for key in SPAN_KEYS if isinstance(record, dict) and key in record]
    spans: dict[int, Span] = {}
    for i, entity in enumerate(_field(record, max(keys, key=lambda key: bool(record[key]), default="entities"), list)):
        if isinstance(entity, list):
            entity = dict(zip(("start_offset", "end_offset", "label"), entity), id=i)
        place = _field(entity, "label", str), _field(entity, "start_offset", int), _field(entity, "end_offset", int)
        if _field(entity, "id", int) in spans:
            raise ValueError("two spans have the same id")
        spans[entity["id"]] = Span(*place, status=_field(entity, "status", str) if entity.get("status") else "happened")
    index, links = {id_: i for i, id_ in enumerate(spans)}, []
    for link in _field(record, "relations", list) if "relations" in record else []:
        event, argument = (index.get(_field(link, end, int), -1) for end in ("from_id", "to_id"))
        links.append(Link(event, argument, _field(link, "type", str)))
    fields = plain_fields(record)
    bare = _unlabelled({"text": fields.get("data")} | fields)
    placed = _in_code_points(bare.text, tuple(spans.values()), record) if exported else tuple(spans.values())
    return replace(bare, spans=placed, links=tuple(dict.fromkeys(links)))


def _unlabelled(fields: dict[str, Any]) -> Commentary:
    """The commentary with this `text`, `match` and `minute`. Without a minute, one in the text is taken."""
    text, match, minute = _field(fields, "text", str), str(fields.get("match", "")), str(fields.get("minute", ""))
    try:
        (text + match + minute).encode()
    except UnicodeEncodeError:
        raise ValueError("holds half of an emoji (a lone surrogate escape); remove it") from None
    return Commentary(text, match=match, minute=read_minute(minute) or minute_in(text))


def _in_code_points(text: str, spans: tuple[Span, ...], record: dict[str, Any]) -> tuple[Span, ...]:
    """Of the ways to count an emoji, an accent or a line break, take the one that puts the spans on whole words."""
    ways = {spans}
    for unit in UNITS if re.search("[\r\u0300-\u036f\u200d\ufe0f-\U0010ffff]", text) else ():
        at = [found.start() for found in re.finditer(unit, text, re.DOTALL)] + [len(text)]
        if all(0 <= span.start < span.end < len(at) for span in spans):
            ways.add(tuple(replace(span, start=at[span.start], end=at[span.end]) for span in spans))
    fitting = [way for way in ways if all(_whole_words(text, span) for span in way)]
    from_doccano = "Comments" in record or "id" in record
    if len(ways) == 1 or (not from_doccano and (spans in fitting or not fitting)):
        return spans
    if len(fitting) != 1:
        raise ValueError("cannot tell whether its offsets count an emoji or a line break as one character or more")
    return fitting[0]


def _whole_words(text: str, span: Span) -> bool:
    words = text[span.start : span.end]
    cuts = (text[max(edge - 1, 0) : edge + 1] for edge in (span.start, span.end))
    trimmed = len(words) == span.end - span.start and words == words.strip()
    return trimmed and any(map(str.isalnum, words)) and not any(len(cut) == 2 and cut.isalnum() for cut in cuts)


def _field(record: object, key: str, kind: type[T]) -> T:
    value = record.get(key) if isinstance(record, dict) else None
    if not isinstance(value, kind) or isinstance(value, bool):
        raise ValueError(f"expected {key!r}, holding {KINDS[kind]}")
    return value
