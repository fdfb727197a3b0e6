"""Tables as people save them: any usual separator, a title above the header, empty rows, any letter case."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from minicomm.files.cells import MISSING
from minicomm.files.text import quote, read_lines

SEPARATORS = "\t;|,"  # in a tie the first wins, being the least likely inside a sentence
HEADER_WITHIN = 30  # rows; a title and some notes may stand above the header
SNIFFED = 1000  # lines, in which those rows are looked for

T = TypeVar("T")
Cells = tuple[int, list[str]]  # a row's number, counted as a spreadsheet does, and its trimmed cells
Known = Callable[[str], bool]  # whether a reader knows this heading


class Table(NamedTuple):
    columns: list[str]  # the header, spelled as by `column_name`; empty if there is none
    width: int
    rows: Iterator[Cells]  # those under the header that are not empty


@dataclass(frozen=True)
class Row:
    """One row of a table. `number` counts as a spreadsheet does, from the file's first row."""

    path: str
    number: int
    cells: dict[str, str]

    def read(self, column: str, parse: Callable[[str], T]) -> T | None:
        """The parsed cell, or None if it is absent, empty or NA. A bad cell is refused by row and column."""
        cell = self.cells.get(column, "")
        try:
            return None if cell.lower() in MISSING else parse(cell)
        except ValueError as error:
            raise ValueError(f"{self.path}: row {self.number}, column {column}: {error}") from None


@lru_cache(1024)
def column_name(heading: str) -> str:
    """One spelling for each way to type a heading.

    >>> column_name(" First Stroke"), column_name("x-coordinate"), column_name("last.bounce"), column_name("matchID")
    ('first_stroke', 'x_coordinate', 'last_bounce', 'match_id')
    """
    return re.sub(r"[\s_.-]+|(?<=[a-z])(?=[A-Z])", "_", heading).strip("_").lower()


def read_table(path: str | Path, required: Collection[str], synonyms: Mapping[str, str] | None = None) -> list[Row]:
    """The rows under the header, which names the `required` columns, or `synonyms`, the first of which wins."""
    synonyms = synonyms or {}
    table = split_table(path, read_lines(path), {*required, *synonyms}.__contains__)
    columns = list(table.columns)
    for synonym, name in synonyms.items():
        if synonym in columns and name not in columns:
            columns[columns.index(synonym)] = name
    if not table.width:
        raise ValueError(f"{path}: the file is empty")
    if missing := [name for name in required if name not in columns]:
        raise ValueError(f"{path}: no column named {', '.join(missing)}")
    if twice := [name for name, count in Counter(columns).items() if name and count > 1]:
        raise ValueError(f"{path}: two columns are named {quote(twice[0])}")
    rows = []
    for number, cells in table.rows:
        if not set(required) <= set(columns[: len(cells)]):
            raise ValueError(f"{path}: row {number} has {len(cells)} cells, but the header has {len(columns)}")
        rows.append(Row(str(path), number, dict(zip(columns, cells))))
    return rows


def split_table(path: str | Path, lines: Iterable[str], known: Known, separators: str = SEPARATORS) -> Table:
    """Find the separator and the header, which is the row with the most of the `known` headings."""
    lines = iter(lines)
    head = list(islice(lines, SNIFFED))
    separator = max(separators, key=lambda mark: _fit(head, mark, known))
    rows = split_rows(path, chain(head, lines), separator)
    first = list(islice(rows, HEADER_WITHIN))
    above, header = _header(first, known)
    columns, width = list(map(column_name, header)), len(header) or _usual_width(first)

    def body() -> Iterator[Cells]:
        for number, cells in chain(first, rows):
            if number > above and list(map(column_name, cells)) != columns:  # joined files repeat their header
                if any(cells[width:]):
                    others = "the header" if header else "the others"
                    raise ValueError(
                        f"{path}: row {number} has more cells than {others}; quote text that holds {separator!r}"
                    )
                yield number, cells[:width]

    return Table(columns, width, body())


def split_rows(path: str | Path, lines: Iterable[str], separator: str) -> Iterator[Cells]:
    """The rows that are not empty.

    A quoted cell may hold separators and line breaks. Quotation marks that enclose no whole cell are text:

    >>> list(split_rows("a.csv", ['1;"Gol; che gol" \\n', '2;"Gol" urla'], ";"))
    [(1, ['1', 'Gol; che gol']), (2, ['2', '"Gol" urla'])]
    """
    typed: list[str] = []  # the lines of the row in hand

    def noted() -> Iterator[str]:
        for line in lines:
            typed.append(line)
            yield line

    number = 1
    try:
        for cells in csv.reader(noted(), delimiter=separator, skipinitialspace=True):
            if not _well_quoted(row := "".join(typed).rstrip("\n"), separator):
                if "\n" in row:
                    raise csv.Error("runs on into the next lines")
                cells = row.split(separator)
            if any(cell.strip() for cell in cells):
                yield number, [cell.strip() for cell in cells]
            number += 1
            typed.clear()
    except csv.Error as error:
        why = f"a cell is past the limit of {csv.field_size_limit():,} characters" if "limit" in str(error) else error
        raise ValueError(f"{path}: row {number}: {why}; is a quotation mark left open?") from None


def _fit(lines: list[str], separator: str, known: Known) -> tuple[int, bool]:
    """How many known headings a separator cuts out, and whether it cuts most rows into as many cells.

    A mark that in most lines first stands between a word and a space is punctuation, as in "Tiro, alto".
    """
    rows: list[Cells] = []
    with suppress(csv.Error):  # a wrong separator gives odd cells, but no refusal
        filled = (cells for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True) if any(cells))
        rows.extend(enumerate(islice(filled, HEADER_WITHIN)))
    _, header = _header(rows, known)
    headings = sum(known(column_name(cell)) for cell in header) if len(header) > 1 else 0
    width = _usual_width(rows)
    even = width > 1 and 2 * sum(len(cells) == width for _, cells in rows) > len(rows)
    after_word = sum(bool(re.match(rf"[^{separator}]*[^\W\d][{separator}] ", line)) for line in lines)
    punctuation = separator in ",;" and 2 * after_word > sum(bool(line.strip()) for line in lines)
    return headings, even and not punctuation


def _header(rows: list[Cells], known: Known) -> Cells:
    """The header and its row's number, or none and 0. One known word does not make a title or a row of data one."""

    def evidence(row: Cells) -> tuple[int, int]:
        headings = sum(known(column_name(cell)) for cell in row[1])
        doubtful = len(row[1]) < min(_usual_width(rows), 2) or any(cell.strip()[:1].isdigit() for cell in row[1])
        return headings - (headings == 1 and doubtful), sum(map(bool, row[1]))

    best = max(rows, key=evidence, default=(0, []))
    return best if evidence(best)[0] else (0, [])


def _usual_width(rows: list[Cells]) -> int:
    widths = Counter(len(cells) for _, cells in rows)
    return max(widths, key=widths.__getitem__, default=0)


def _well_quoted(row: str, separator: str) -> bool:
    """Whether each cell that opens with a quotation mark closes with one, spaces aside."""
    try:
        list(csv.reader([row.replace(" ", "")], delimiter=separator, strict=True))
    except csv.Error:
        return False
    return True
