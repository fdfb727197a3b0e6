"""Tables as people save them: any usual separator, a title above the header, empty rows, any letter case."""

import csv
import io
import itertools
import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from minicomm.files.text import read_text

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30  # rows; a title and some notes may stand above the header

T = TypeVar("T")


@dataclass(frozen=True)
class Row:
    """One row of a table. `number` counts as a spreadsheet does, from the file's first row."""

    path: str
    number: int
    cells: dict[str, str]

    def read(self, column: str, parse: Callable[[str], T]) -> T | None:
        """The parsed cell, or None if it is empty or absent. A bad cell is refused by row and column."""
        cell = self.cells.get(column, "")
        try:
            return parse(cell) if cell else None
        except ValueError as error:
            raise ValueError(f"{self.path}: row {self.number}, column {column}: {error}") from None


def column_name(heading: str) -> str:
    """One spelling for each way to type a heading.

    >>> column_name(" First Stroke"), column_name("x-coordinate")
    ('first_stroke', 'x_coordinate')
    """
    return re.sub(r"[\s_-]+", "_", heading.strip().lower())


def split_rows(path: str | Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The number and the trimmed cells of each row that is not empty.

    A quoted cell may hold separators and line breaks. Quotation marks that enclose no whole cell are text:

    >>> list(split_rows("a.csv", '1;"Gol; che gol" \\n2;"Gol" urla', ";"))
    [(1, ['1', 'Gol; che gol']), (2, ['2', '"Gol" urla'])]
    """
    lines = io.StringIO(text).readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number, start = 1, 0
    try:
        for cells in reader:
            if not _well_quoted(typed := "".join(lines[start : reader.line_num]).rstrip("\n"), separator):
                if "\n" in typed:
                    raise csv.Error("runs on into the next lines")
                cells = typed.split(separator)
            if any(cell.strip() for cell in cells):
                yield number, [cell.strip() for cell in cells]
            number, start = number + 1, reader.line_num
    except csv.Error as error:
        raise ValueError(f"{path}: row {number}: {error}; is a quotation mark left open?") from None


def first_rows(text: str, separator: str) -> list[tuple[int, list[str]]]:
    """The rows in which to look for a header, on trial: a wrong separator gives odd cells, but no refusal."""
    rows = []
    with suppress(csv.Error):
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        filled = (row for row in enumerate(reader, 1) if "".join(row[1]).strip())
        for number, cells in itertools.islice(filled, HEADER_WITHIN):
            rows.append((number, [cell.strip() for cell in cells]))
    return rows


def _well_quoted(row: str, separator: str) -> bool:
    """Whether each cell that opens with a quotation mark closes with one, spaces aside."""
    try:
        list(csv.reader([row.replace(" ", "")], delimiter=separator, strict=True))
    except csv.Error:
        return False
    return True


def read_table(path: str | Path, required: Collection[str]) -> list[Row]:
    """The rows under the header, which is the row that names the `required` columns (spelled as by `column_name`)."""
    text = read_text(path)
    separator, header_number, columns = _find_header(path, text, required)
    rows = []
    for number, cells in split_rows(path, text, separator):
        if number <= header_number or list(map(column_name, cells)) == columns:
            continue
        if any(cells[len(columns) :]):
            raise ValueError(
                f"{path}: row {number} has more cells than the header; quote text that holds {separator!r}"
            )
        if not set(required) <= set(columns[: len(cells)]):
            raise ValueError(f"{path}: row {number} has {len(cells)} cells, but the header has {len(columns)}")
        rows.append(Row(str(path), number, dict(zip(columns, cells))))
    return rows


def _find_header(path: str | Path, text: str, required: Collection[str]) -> tuple[str, int, list[str]]:
    candidates = [
        (separator, number, list(map(column_name, cells)))
        for separator in SEPARATORS
        for number, cells in first_rows(text, separator)
    ]
    if not candidates:
        raise ValueError(f"{path}: {'not a table' if text.strip() else 'the file is empty'}")
    separator, number, columns = max(candidates, key=lambda candidate: len(set(required) & set(candidate[2])))
    if missing := [name for name in required if name not in columns]:
        raise ValueError(f"{path}: no column named {', '.join(missing)}")
    if twice := [name for name, count in Counter(columns).items() if name and count > 1]:
        raise ValueError(f"{path}: two columns are named {twice[0]}")
    return separator, number, columns


def parse_number(cell: str) -> float:
    """A finite number, with a decimal point or a decimal comma.

    >>> parse_number("0,25")
    0.25
    """
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{cell!r} is not a number")
    return number


def parse_flag(cell: str) -> bool:
    """Yes or no, as people and spreadsheets write them."""
    if cell.lower() in ("1", "1.0", "1,0", "yes", "y", "true"):
        return True
    if cell.lower() in ("0", "0.0", "0,0", "no", "n", "false"):
        return False
    raise ValueError(f"{cell!r} is none of 1, 0, yes, no, true, false")
