"""Numbers and flags, as people, spreadsheets and R write them in a table's cells."""

import math
import re
from collections.abc import Iterable

from minicomm.files.text import quote

MISSING = ("", "na", "n/a", "#n/a", "<na>", "nan", "null")  # in lower case
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,.'’\s])\d{3}(?:\1\d{3})*(?:(?!\1)[,.]\d+)?")  # 1,018 or 1.018,5
EITHER = re.compile(r"[+-]?[1-9]\d{0,2}([,.])\d{3}")  # a thousand and eighteen, or a little over one


def parse_number(cell: str, thousands: str = "") -> float:
    """A finite number, with a decimal point or comma. Where it reads both ways, the marks in `thousands` group digits.

    >>> parse_number("0,25"), parse_number("1.018,5"), parse_number("1,018"), parse_number("1,018", thousands=",")
    (0.25, 1018.5, 1.018, 1018.0)
    """
    grouped = GROUPED.fullmatch(cell)
    mark = grouped[1] if grouped and (grouped[1] in thousands or not EITHER.fullmatch(cell)) else ""
    try:
        number = float(cell.replace(mark, "").replace(",", ".").replace("−", "-"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{quote(cell)} is not a number")
    return number


def thousands_marks(cells: Iterable[str]) -> str:
    """The marks that none of a column's cells shows to be a decimal one, as in 0,5 or 640,125."""
    decimal = {found[1] for cell in cells if (found := re.search(r"([,.])\d*$", cell)) and not _four_digits(cell)}
    return "".join(mark for mark in ",." if mark not in decimal)


def _four_digits(cell: str) -> bool:
    return bool(EITHER.fullmatch(cell)) and len(cell.lstrip("+-")) == 5


def parse_count(cell: str, least: int = 0) -> int:
    """A whole number.

    >>> parse_count("1,018"), parse_count("1.018"), parse_count("12.0"), parse_count("12.000")
    (1018, 1018, 12, 12)
    """
    number = parse_number(cell, thousands="," if cell.endswith(".000") else ",.")
    if number < least or not number.is_integer():
        raise ValueError(f"{quote(cell)} is not a whole number from {least}")
    return int(number)


def as_text(cell: str) -> str:
    """A user's text as a cell to write. What a spreadsheet would take for a formula gets an apostrophe.

    >>> as_text("=1+1"), as_text("Ada\\tKing")
    ("'=1+1", 'Ada King')
    """
    cell = re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", cell)
    return "'" * cell.lstrip().startswith(tuple("=+-@")) + cell


def parse_flag(cell: str) -> bool:
    """Yes or no."""
    if cell.lower() in ("1", "1.0", "1,0", "yes", "y", "true"):
        return True
    if cell.lower() in ("0", "0.0", "0,0", "no", "n", "false"):
        return False
    raise ValueError(f"{quote(cell)} is none of 1, 0, yes, no, true, false")
