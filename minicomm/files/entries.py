"""The entries of a live blog as people save them: one a line, a table with a column of text, JSON, or subtitles."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, NamedTuple

from minicomm.files.cells import MISSING
from minicomm.files.headings import HEADINGS, SENTENCE, choose_columns, is_heading
from minicomm.files.subtitles import TIMING, split_cues
from minicomm.files.tables import SEPARATORS, SNIFFED, column_name, split_table
from minicomm.files.text import CONTROL, clean_text, read_lines

JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
SPAN_KEYS = ("entities", "label", "labels")  # under which doccano lists spans
WRAPPERS = ("meta", "metadata", "data")  # under which doccano and Label Studio keep a user's own fields
MAX_DEPTH = 3  # of the objects within an object that are looked into
LONE = ""  # the column of a cell that is alone in its row, where the other rows have several and there is no header


class Record(NamedTuple):
    """One thing in a file. `fields` is None where it is not an object, and leaves out those that are null or NaN."""

    unit: str  # "line", "row" or "item"
    number: int  # from 1
    fields: dict[str, Any] | None


def read_entries(path: str | Path) -> Iterator[Record]:
    """A stream of entries, whose fields are `text`, and `minute` and `match` where the file has them.

    A .csv or .tsv file is a table, and so is any file in which most lines hold a tab.
    """
    lines, suffix = read_lines(path), Path(path).suffix.lower()
    head = list(islice(lines, SNIFFED))
    filled, lines = [line.strip() for line in head if line.strip()], chain(head, lines)
    if suffix in (".json", ".jsonl", ".ndjson") or JSON_START.match("".join(filled[:3])):
        return _chosen_fields(path, _json_entries(split_records(path, lines)))
    if suffix in (".srt", ".vtt") or any(map(TIMING.match, filled[:5])):
        texts = split_cues(lines)
    elif suffix in (".csv", ".tsv"):
        return _chosen_fields(path, _table_entries(path, lines, SEPARATORS))
    elif 2 * sum("\t" in line for line in filled) > len(filled):
        return _chosen_fields(path, _table_entries(path, lines, "\t"))
    else:
        texts = enumerate(lines, 1)
    return (Record("line", number, {"text": text}) for number, line in texts if (text := clean_text(line).strip()))


def _table_entries(path: str | Path, lines: Iterator[str], separators: str) -> Iterator[Record]:
    """Without a header, columns go by their numbers."""
    table = split_table(path, lines, is_heading, separators)
    first = {name: j for j, name in reversed(list(enumerate(table.columns))) if name}
    names = [name if first.get(name) == j else str(j + 1) for j, name in enumerate(table.columns or [""] * table.width)]
    head = list(islice(table.rows, SNIFFED))
    full = [row for row in head if len(row[1]) == table.width]
    if not table.columns and _heads_numbers([cells for _, cells in full]):
        head = head[head.index(full[0]) + 1 :]
    for number, cells in chain(head, table.rows):
        lone = not table.columns and len(cells) == 1 < table.width
        filled = ("" if cell.lower() in MISSING else cell for cell in cells)
        yield Record("row", number, dict(zip([LONE] if lone else names, filled)))


def _heads_numbers(rows: list[list[str]]) -> bool:
    """Whether the first row is a header of unknown words: short ones, with one above a column of numbers."""
    if len(rows) < 2 or any(cell[:1].isdigit() or len(cell.split()) >= SENTENCE for cell in rows[0]):
        return False
    return any(top and all(cell[:1].isdigit() for cell in below) for top, *below in zip(*rows))


def split_records(path: str | Path, lines: Iterable[str]) -> Iterator[Record]:
    """The objects of JSON Lines, as a stream; or those of a JSON list, which an object with no `text` may wrap."""
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    head = list(islice(filled, 2))
    if not head:
        return
    opening = head[0][1].strip()
    if not (opening.startswith("[") or opening == "{" or (len(head) == 1 and _wrapped(_parse(opening)))):
        yield from (Record("line", number, _as_fields(_parse(line))) for number, line in chain(head, filled))
    elif (document := _parse("".join(line for _, line in chain(head, filled)))) is None:
        raise ValueError(f"{path}: not valid JSON; expected one list of objects, or one whole object on each line")
    else:
        items = document if isinstance(document, list) else _wrapped(document) or [document]
        yield from (Record("item", number, _as_fields(item)) for number, item in enumerate(items, 1))


def _parse(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _wrapped(document: Any) -> list[Any]:
    """The one list of objects in a document such as {"match": "a", "entries": [{...}, {...}]}, each with that match."""
    if not isinstance(document, dict) or "text" in document or "entities" in document:
        return []
    filled = {column_name(key): value for key, value in document.items() if isinstance(value, list) and value}
    lists = [items for name, items in filled.items() if isinstance(items[0], dict) or _are_entries(name, items)]
    if len(lists) != 1 or not isinstance(lists[0][0], dict):
        return []
    cells = {name: value for name, value in plain_fields(document).items() if not isinstance(value, list)}
    match = {name: value for name, value in cells.items() if re.fullmatch(HEADINGS["match"], name)}
    return [match | item if isinstance(item, dict) else item for item in lists[0]]


def _json_entries(records: Iterator[Record]) -> Iterator[Record]:
    """Each object, made flat. One that holds a list of entries in place of a text is a match, and gives those."""
    numbers = count(1)
    for record in records:
        fields = plain_fields(record.fields or {})
        lists = {name: items for name, items in fields.items() if isinstance(items, list) and _are_entries(name, items)}
        if not lists or isinstance(fields.get("text"), str):
            yield record._replace(fields=record.fields and fields)
            continue
        own = next((fields[name] for name in fields if re.fullmatch(HEADINGS["match"], name)), fields.get("id"))
        for name, items in lists.items():
            match = {"match": own or (name if len(lists) > 1 else record.number)}
            for item in map(_as_fields, items):
                yield Record("item", next(numbers), item and match | plain_fields(item))


def _are_entries(name: str, items: list[Any]) -> bool:
    """Whether this is a list of objects that have a text, or a list of texts under a name that says so."""
    first = items[0] if items else None
    names = plain_fields(first) if isinstance(first, dict) else [name] * isinstance(first, str)
    return any(re.fullmatch(HEADINGS["text"], name) for name in names)


def _as_fields(item: Any) -> dict[str, Any] | None:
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
        for name, value in plain_fields(_as_fields(within) or {}, depth - 1).items()
    }
    return inner | {column_name(key): value for key, value in fields.items() if not isinstance(value, dict)}


def _chosen_fields(path: str | Path, records: Iterator[Record]) -> Iterator[Record]:
    """A table's rows with no text are left out, and its match need be named only in the first of them."""
    head = list(islice(records, SNIFFED))
    sample = [record.fields for record in head if record.fields and LONE not in record.fields]
    names = dict.fromkeys(name for fields in sample for name in fields)
    sampled = {name: [_cell(fields, name) for fields in sample] for name in names}
    columns = choose_columns(path, sampled) if sampled else {}
    above = ""
    for record in chain(head, records):
        if not (fields := record.fields):
            yield record
            continue
        cells = {key: [cell for name in columns.get(key, [key]) if (cell := _cell(fields, name))] for key in HEADINGS}
        minute = "+".join(cells["minute"][: 1 + "".join(cells["minute"]).isdigit()])
        match = above = " - ".join(cells["match"]) or above * (record.unit == "row")
        text = next((fields[name] for name in (*columns.get("text", ()), "text", LONE) if name in fields), None)
        if isinstance(text, str):  # in a labelled corpus, every word stays at its offsets
            labelled = any(isinstance(fields.get(key), list) for key in SPAN_KEYS)
            text = CONTROL.sub(lambda code: " " * len(code[0]), text) if labelled else clean_text(text)
        if text or record.unit != "row":
            entry = {"text": text, "minute": minute or None, "match": match or None}
            yield record._replace(fields=_as_fields(entry))


def _cell(fields: dict[str, Any], name: str) -> str:
    return "" if isinstance(value := fields.get(name, ""), list) else clean_text(str(value))
