"""JSON objects in a file: one on each line, or all in one list."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from minicomm.files.tables import column_name

JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
SPAN_KEYS = ("entities", "label", "labels")  # under which doccano lists spans
WRAPPERS = ("meta", "metadata", "data")  # under which doccano and Label Studio keep a user's own fields
MAX_DEPTH = 3  # of the objects within an object that are looked into


class Record(NamedTuple):
    """One thing in a file. `fields` is None where it is not an object, and leaves out those that are null or NaN."""

    unit: str  # "line", "row" or "item"
    number: int  # from 1
    fields: dict[str, Any] | None


def split_records(path: str | Path, lines: Iterable[str]) -> Iterator[Record]:
    """The objects of JSON Lines, as a stream; or those of a JSON list, which an object with no `text` may wrap."""
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    head = list(islice(filled, 2))
    if not head:
        return
    opening = head[0][1].strip()
    if not (opening.startswith("[") or opening == "{" or (len(head) == 1 and _wrapped(_parse(opening)))):
        yield from (Record("line", number, as_fields(_parse(line))) for number, line in chain(head, filled))
    elif (document := _parse("".join(line for _, line in chain(head, filled)))) is None:
        raise ValueError(f"{path}: not valid JSON; expected one list of objects, or one whole object on each line")
    else:
        items = document if isinstance(document, list) else _wrapped(document) or [document]
        yield from (Record("item", number, as_fields(item)) for number, item in enumerate(items, 1))


def _parse(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _wrapped(document: Any) -> list[Any]:
    """The one list of objects in a document such as {"count": 2, "entries": [{...}, {...}]}."""
    values = document.values() if isinstance(document, dict) and "text" not in document else ()
    lists = [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]
    return lists[0] if len(lists) == 1 and "entities" not in document else []


def as_fields(item: Any) -> dict[str, Any] | None:
    """A table that is saved as JSON has null or NaN in its empty cells, and 71.0 for 71 in such a column."""
    if isinstance(item, str):
        return {"text": item}
    if not isinstance(item, dict):
        return None
    return {
        key: int(value) if isinstance(value, float) and value.is_integer() else value
        for key, value in item.items()
        if value is not None and not (isinstance(value, float) and math.isnan(value))
    }


def plain_fields(fields: dict[str, Any], depth: int = MAX_DEPTH) -> dict[str, Any]:
    """An object's texts, numbers and lists, and those of the objects within it, by `column_name`.

    >>> plain_fields({"matchId": 7, "time": {"elapsed": 45, "extra": None}, "data": {"Text": "Gol"}})
    {'time_elapsed': 45, 'text': 'Gol', 'match_id': 7}
    """
    inner = {
        name if key in WRAPPERS else f"{column_name(key)}_{name}": value
        for key, within in fields.items()
        if isinstance(within, dict) and depth
        for name, value in plain_fields(as_fields(within) or {}, depth - 1).items()
    }
    return inner | {column_name(key): value for key, value in fields.items() if not isinstance(value, dict)}
