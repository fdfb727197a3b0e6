"""A commentary as one object of doccano's JSON Lines: its relation export, or its plain one with `label` triples."""

import re
from dataclasses import replace
from typing import Any, TypeVar

from minicomm.files.records import SPAN_KEYS, plain_fields
from minicomm.soccer.minutes import minute_in, read_minute
from minicomm.soccer.schema import Commentary, Link, Span

T = TypeVar("T")

KINDS = {str: "text", int: "a whole number", list: "a list"}
ASTRAL = r"(?=[\U00010000-\U0010ffff])"  # one more match before each character that UTF-16 counts as two
GRAPHEME = r"[🇦-🇿]{2}|.(?:[\u0300-\u036f\u20e3\ufe0f🏻-🏿\U000e0020-\U000e007f]|\u200d.)*"  # a flag; or with its marks
UNITS = (f"{ASTRAL}|.", r"\r\n|.", rf"\r\n|{ASTRAL}|.", rf"\r\n|{GRAPHEME}")  # that offsets count, if not code points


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
    listed = _field(record, max(keys, key=lambda key: bool(record[key]), default="entities"), list)
    entities = [
        dict(zip(("start_offset", "end_offset", "label"), entity), id=i) if isinstance(entity, list) else entity
        for i, entity in enumerate(listed)
    ]
    spans = tuple(
        Span(
            _field(entity, "label", str),
            _field(entity, "start_offset", int),
            _field(entity, "end_offset", int),
            status=_field(entity, "status", str) if entity.get("status") else "happened",
        )
        for entity in entities
    )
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
    fields = plain_fields(record)
    bare = unlabelled({"text": fields.get("data")} | fields)
    if exported:
        spans = _in_code_points(bare.text, spans, from_doccano="Comments" in record or "id" in record)
    return replace(bare, spans=spans, links=tuple(dict.fromkeys(links)))


def unlabelled(fields: dict[str, Any]) -> Commentary:
    """The commentary with this `text`, `match` and `minute`. Without a minute, one in the text is taken."""
    text, match, minute = _field(fields, "text", str), str(fields.get("match", "")), str(fields.get("minute", ""))
    try:
        (text + match + minute).encode()
    except UnicodeEncodeError:
        raise ValueError("holds half of an emoji (a lone surrogate escape); remove it") from None
    return Commentary(text, match=match, minute=read_minute(minute) or minute_in(text))


def _in_code_points(text: str, spans: tuple[Span, ...], from_doccano: bool) -> tuple[Span, ...]:
    """Of the ways to count an emoji, an accent or a line break, take the one that puts the spans on whole words."""
    ways = {spans}
    for unit in UNITS if re.search("[\r\u0300-\u036f\u200d\ufe0f-\U0010ffff]", text) else ():
        at = [found.start() for found in re.finditer(unit, text, re.DOTALL)] + [len(text)]
        if all(0 <= span.start < span.end < len(at) for span in spans):
            ways.add(tuple(replace(span, start=at[span.start], end=at[span.end]) for span in spans))
    fitting = [way for way in ways if all(_whole_words(text, span) for span in way)]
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
