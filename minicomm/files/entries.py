"""The entries of a live blog as people save them: one a line, a table with a column of text, or JSON objects."""

import re
import warnings
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from minicomm.files.records import JSON_START, Record, split_records
from minicomm.files.tables import SEPARATORS, SNIFFED, column_name, split_table
from minicomm.files.text import quote, read_lines

HEADINGS = {  # the first that a file has is taken
    "text": ("text", "commentary", "comment", "testo", "cronaca", "commento", "description", "descrizione", "body"),
    "minute": ("minute", "min", "minutes", "mins", "minuto", "minuti", "time"),
    "match": ("match", "match_id", "partita", "game", "game_id", "fixture"),
}
KNOWN = {name for names in HEADINGS.values() for name in names}
MINUTE_CELL = re.compile(r"(1[0-3]\d|\d\d?)(\s?[+'’′°].{0,8}|\s?min.{0,4})?", re.IGNORECASE)
WORD = re.compile(r"(?<!\S)[^\W\d_][^\s/_]*(?!\S)")  # no link, number or identifier
SENTENCE = 3  # words, at least


def read_entries(path: str | Path) -> Iterator[Record]:
    """A stream of entries, whose fields are `text`, and `minute` and `match` where the file has them.

    A .csv or .tsv file is a table, and so is any file in which most lines hold a tab.
    """
    lines, suffix = read_lines(path), Path(path).suffix.lower()
    head = list(islice(lines, SNIFFED))
    filled, lines = [line.strip() for line in head if line.strip()], chain(head, lines)
    if suffix in (".json", ".jsonl", ".ndjson") or JSON_START.match("".join(filled[:3])):
        return _chosen_fields(path, split_records(path, lines))
    if suffix in (".csv", ".tsv"):
        return _table_entries(path, lines, SEPARATORS)
    if 2 * sum("\t" in line for line in filled) > len(filled):
        return _table_entries(path, lines, "\t")
    return (Record("line", number, {"text": line.strip()}) for number, line in enumerate(lines, 1) if line.strip())


def _table_entries(path: str | Path, lines: Iterator[str], separators: str) -> Iterator[Record]:
    """Rows with no text are left out. Without a header, columns go by their numbers, and a lone cell is text."""
    table = split_table(path, lines, KNOWN, separators)
    names = table.columns or [""] * table.width
    names = [name if name and name not in names[:j] else str(j + 1) for j, name in enumerate(names)]
    head = list(islice(table.rows, SNIFFED))
    full = [row for row in head if len(row[1]) == table.width]
    if not table.columns and _heads_numbers([cells for _, cells in full]):
        head = head[head.index(full[0]) + 1 :]
    if not head:
        return
    sample = [dict(zip(names, cells)) for _, cells in head if table.columns or len(cells) > 1 or table.width == 1]
    columns = _choose_columns(path, {name: [row.get(name, "") for row in sample] for name in names})
    for number, cells in chain(head, table.rows):
        row = dict(zip(names, cells)) if table.columns or len(cells) > 1 else {columns["text"]: cells[0]}
        if row.get(columns["text"]):
            yield Record("row", number, {key: row.get(name, "") for key, name in columns.items()})


def _heads_numbers(rows: list[list[str]]) -> bool:
    """Whether the first row is a header of unknown words: short ones, with one above a column of numbers."""
    if len(rows) < 2 or any(cell[:1].isdigit() or len(cell.split()) >= SENTENCE for cell in rows[0]):
        return False
    return any(top and all(cell[:1].isdigit() for cell in below) for top, *below in zip(*rows))


def _chosen_fields(path: str | Path, records: Iterator[Record]) -> Iterator[Record]:
    head = list(islice(records, SNIFFED))
    sample = [plain_fields(record.fields) for record in head if record.fields]
    names = dict.fromkeys(name for fields in sample for name in fields)
    cells = {name: [str(fields.get(name, "")) for fields in sample] for name in names}
    columns = _choose_columns(path, cells) if names else {}
    for record in chain(head, records):
        if record.fields:
            fields = plain_fields(record.fields)
            chosen = {key: fields[name] for key, name in columns.items() if name in fields}
            record = record._replace(fields={key: fields[key] for key in HEADINGS if key in fields} | chosen)
        yield record


def plain_fields(fields: Mapping[str, Any]) -> dict[str, Any]:
    """An object's texts and numbers, by `column_name`. doccano keeps a user's own fields under `meta`."""
    meta = fields["meta"] if isinstance(fields.get("meta"), dict) else {}
    return {
        column_name(key): value for key, value in {**meta, **fields}.items() if isinstance(value, str | int | float)
    }


def _choose_columns(path: str | Path, cells: dict[str, list[str]]) -> dict[str, str]:
    """The column that holds each of `HEADINGS`: by its name, or else by what is in it."""
    named = {key: [name for name in names if any(cells.get(name, ()))] for key, names in HEADINGS.items()}
    columns = {key: names[0] for key, names in named.items() if names}
    others = [name for name in cells if name not in KNOWN]
    words = {name: sum(len(WORD.findall(cell)) for cell in cells[name]) for name in others}
    if "text" not in columns:
        if not any(words.values()) and len(cells) > 1 or not others:
            raise ValueError(f"{path}: no column of text; expected one named {', '.join(HEADINGS['text'][:4])}")
        columns["text"] = max(others, key=words.__getitem__)
    for name in named["text"] + [name for name in others if _sentences(cells[name])]:
        if name != columns["text"]:
            warnings.warn(
                f"{path}: the text is read from column {quote(columns['text'])}, and column {quote(name)} is left out;"
                " to read that one, make it the only one named text",
                stacklevel=2,
            )
    if "minute" not in columns and (minutes := [name for name in others if name.isdigit() and _minutes(cells[name])]):
        columns["minute"] = minutes[0]
    return columns


def _sentences(cells: list[str]) -> bool:
    """Whether most filled cells are sentences of their own, and not names or labels that repeat."""
    return 2 * len({cell for cell in cells if len(WORD.findall(cell)) >= SENTENCE}) > sum(map(bool, cells))


def _minutes(cells: list[str]) -> bool:
    """Whether most cells are minutes, and do not merely count the rows."""
    count = [str(number) for number in range(len(cells) + 1)]
    counting = any(order in (count[1:], count[:-1]) for order in (cells, cells[::-1]))
    filled = [cell for cell in cells if cell]
    return not counting and 2 * sum(bool(MINUTE_CELL.fullmatch(cell)) for cell in filled) > len(filled)
