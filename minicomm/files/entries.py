"""The entries of a live blog as people save them: one a line, or a table with a column of text."""

import re
from collections import Counter
from pathlib import Path

from minicomm.files.tables import HEADER_WITHIN, column_name, first_rows, split_rows

HEADINGS = {
    "text": ("text", "commentary", "comment", "testo", "cronaca", "commento"),
    "minute": ("minute", "min", "minuto", "time"),
    "match": ("match", "partita"),
}
SEPARATORS = "\t;|,"  # in a tie the first wins, being the least likely inside a sentence

Entry = tuple[str, dict[str, str]]


def split_entries(path: str | Path, text: str) -> list[Entry]:
    """Where each entry stands, such as "row 7", and its `text`, with its `minute` and `match` if columns name them.

    A .csv or .tsv file is a table, and so is any file in which most lines hold a tab. Without a header, the text is
    the column of the longest cells. Entries with no text are left out.
    """
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if Path(path).suffix.lower() in (".csv", ".tsv"):
        separators = SEPARATORS
    else:
        separators = "\t" if 2 * sum("\t" in line for _, line in lines) > len(lines) else ""
    if not separators:
        return [(f"line {number}", {"text": line}) for number, line in lines]
    separator = max(separators, key=lambda mark: _fit(text, mark))
    return _table_entries(path, list(split_rows(path, text, separator)), separator)


def _fit(text: str, separator: str) -> tuple[bool, bool]:
    """Whether a separator gives a header of several columns, and whether it cuts most rows into as many cells.

    A mark that in most lines first stands between a word and a space is punctuation, as in "Tiro, alto".
    """
    rows = [cells for _, cells in first_rows(text, separator)]
    width, count = max(Counter(map(len, rows)).items(), key=lambda item: item[1], default=(0, 0))
    after_word = re.findall(rf"^[^{separator}\n]*[^\W\d][{separator}] ", text, re.MULTILINE)
    punctuation = separator in ",;" and 2 * len(after_word) > text.strip().count("\n") + 1
    even = width > 1 and 2 * count > len(rows)
    return any("text" in _columns(cells) and len(cells) > 1 for cells in rows), even and not punctuation


def _columns(cells: list[str]) -> dict[str, int]:
    """Which of the cells are headings, and of what."""
    names = list(map(column_name, cells))
    return {key: names.index(name) for key, known in HEADINGS.items() for name in known[::-1] if name in names}


def _table_entries(path: str | Path, rows: list[tuple[int, list[str]]], separator: str) -> list[Entry]:
    if not rows:
        return []
    width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
    headers = [row for row in rows[:HEADER_WITHIN] if "text" in _columns(row[1]) and len(row[1]) >= min(width, 2)]
    columns: dict[str, int] = {}
    if headers or (width > 1 and _columns(rows[0][1])):  # a title may be a heading's word too: take the row with most
        first, header = max(headers or rows[:1], key=lambda row: (len(_columns(row[1])), sum(map(bool, row[1]))))
        rows = [(number, cells) for number, cells in rows if number > first and cells != header]
        width, columns = len(header), _columns(header)
    if "text" not in columns:
        if not (others := [j for j in range(width) if j not in columns.values()]):
            raise ValueError(f"{path}: no column of text; expected one named {', '.join(HEADINGS['text'])}")
        columns["text"] = max(others, key=lambda j: sum(len(cells[j]) for _, cells in rows if j < len(cells)))
    entries = []
    for number, cells in rows:
        if any(cells[width:]):
            raise ValueError(
                f"{path}: row {number} has more cells than the others; quote text that holds {separator!r}"
            )
        entry = {key: cells[j] for key, j in columns.items() if j < len(cells)}
        if entry.get("text"):
            entries.append((f"row {number}", entry))
    return entries
