"""The entries of a live blog as people save them: one a line, or a table with a column of text."""

from collections import Counter
from pathlib import Path

from minicomm.files.tables import HEADER_WITHIN, column_name, read_table, split_rows
from minicomm.files.text import read_text

HEADINGS = {
    "text": ("text", "commentary", "comment", "testo", "cronaca", "commento"),
    "minute": ("minute", "min", "minuto", "time"),
    "match": ("match", "partita"),
}
SEPARATORS = "\t;|,"  # in a tie the first wins, being the least likely inside a sentence

Entry = tuple[str, dict[str, str]]


def read_entries(path: str | Path) -> list[Entry]:
    """Where each entry stands, such as "row 7", and its `text`, with its `minute` and `match` if columns name them.

    A .csv or .tsv file is a table, and so is any file in which most lines hold a tab. Without a header, the text is
    the column of the longest cells. Entries with no text are left out.
    """
    text = read_text(path)
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if Path(path).suffix.lower() in (".csv", ".tsv"):
        separators = SEPARATORS
    else:
        separators = "\t" if 2 * sum("\t" in line for _, line in lines) > len(lines) else ""
    top = "\n".join(line for _, line in lines[:HEADER_WITHIN])
    samples = {separator: [cells for _, cells in split_rows(path, top, separator)] for separator in separators}
    if heading := _text_heading(samples):
        return _under_header(path, heading)
    if separator := _steady_separator(samples):
        return _longest_column(path, text, separator)
    return [(f"line {number}", {"text": line}) for number, line in lines]


def _text_heading(samples: dict[str, list[list[str]]]) -> str | None:
    """The text column's name. The widest row that has one is the header: a title may be such a word, too."""
    rows = sorted((cells for rows in samples.values() for cells in rows), key=len, reverse=True)
    return next((name for cells in rows for name in HEADINGS["text"] if name in map(column_name, cells)), None)


def _under_header(path: str | Path, heading: str) -> list[Entry]:
    entries = []
    for row in read_table(path, [heading]):
        entry = {key: row.cells[name] for key, names in HEADINGS.items() for name in names[::-1] if name in row.cells}
        if entry["text"]:
            entries.append((f"row {row.number}", entry))
    return entries


def _steady_separator(samples: dict[str, list[list[str]]]) -> str | None:
    """The first separator that cuts most rows into the same number of cells, two or more."""
    for separator, rows in samples.items():
        for width, count in Counter(map(len, rows)).most_common(1):
            if width > 1 and 2 * count > len(rows):
                return separator
    return None


def _longest_column(path: str | Path, text: str, separator: str) -> list[Entry]:
    rows = list(split_rows(path, text, separator))
    width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
    for number, cells in rows:
        if any(cells[width:]):
            raise ValueError(
                f"{path}: row {number} has more cells than the others; quote text that holds {separator!r}"
            )
    column = max(range(width), key=lambda j: sum(len(cells[j]) for _, cells in rows if j < len(cells)))
    return [(f"row {number}", {"text": cells[column]}) for number, cells in rows if any(cells[column : column + 1])]
