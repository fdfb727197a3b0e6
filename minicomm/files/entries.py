"""The entries of a live blog as people save them: one a line, a table with a column of text, JSON, or subtitles."""

import re
from collections.abc import Iterator
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from minicomm.files.cells import MISSING
from minicomm.files.headings import HEADINGS, SENTENCE, choose_columns, is_heading
from minicomm.files.records import JSON_START, SPAN_KEYS, Record, as_fields, plain_fields, split_records
from minicomm.files.subtitles import TIMING, split_cues
from minicomm.files.tables import SEPARATORS, SNIFFED, split_table
from minicomm.files.text import CONTROL, clean_text, read_lines

LONE = ""  # the column of a cell that is alone in its row, where the other rows have several and there is no header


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
            for item in map(as_fields, items):
                yield Record("item", next(numbers), item and match | plain_fields(item))


def _are_entries(name: str, items: list[Any]) -> bool:
    """Whether this is a list of objects that have a text, or a list of texts under a name that says so."""
    first = items[0] if items else None
    names = plain_fields(first) if isinstance(first, dict) else [name] * isinstance(first, str)
    return any(re.fullmatch(HEADINGS["text"], name) for name in names)


def _chosen_fields(path: str | Path, records: Iterator[Record]) -> Iterator[Record]:
    """A table's rows with no text are left out, and its match need be named only in the first of them."""
    head = list(islice(records, SNIFFED))
    sample = [record.fields for record in head if record.fields and LONE not in record.fields]
    names = dict.fromkeys(name for fields in sample for name in fields)
    columns = (
        choose_columns(path, {name: [_cell(fields, name) for fields in sample] for name in names}) if names else {}
    )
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
            yield record._replace(fields=as_fields(entry))


def _cell(fields: dict[str, Any], name: str) -> str:
    return "" if isinstance(value := fields.get(name, ""), list) else clean_text(str(value))
