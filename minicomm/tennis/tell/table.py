"""The points table: one point a row, with its attributes and, for training, its match and its commentary."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from minicomm.files.cells import parse_flag, parse_number
from minicomm.files.tables import Row, read_table
from minicomm.tennis.point import Attributes, Side
from minicomm.tennis.tell.clauses import split_clauses

T = TypeVar("T")

REQUIRED = ("first_stroke", "last_stroke", "serve_location", "last_bounce", "net", "frames")
MAX_CLAUSES = 20  # in one commentary; people write up to five, and the longest sets the cost of every training step

STROKES: dict[str, Side] = {
    "forehand": "forehand",
    "backhand": "backhand",
    "none": "none",
    "fh": "forehand",
    "bh": "backhand",
    "overhead": "forehand",
}
BOUNCES: dict[str, Literal["in", "out"]] = {"in": "in", "out": "out"}
HITTERS: dict[str, Literal["P1", "P2"]] = {"p1": "P1", "p2": "P2"}
THIRDS = {"t": 1 / 6, "body": 1 / 2, "wide": 5 / 6}  # the middle of each third of the service box


@dataclass(frozen=True)
class PointRow:
    attributes: Attributes
    match: str = ""
    commentary: str = ""
    number: int = 0  # the row in its file, as a spreadsheet counts

    @property
    def clauses(self) -> list[str]:
        return split_clauses(self.commentary)


def read_points(path: str | Path, commentaries: bool = False) -> list[PointRow]:
    """The table's points. With `commentaries`, each must have one. A bad cell is refused by row and column."""
    rows = read_table(path, (*REQUIRED, "commentary") if commentaries else REQUIRED)
    if not rows:
        raise ValueError(f"{path}: no points under the header")
    points = [
        PointRow(_attributes(row), row.cells.get("match", ""), row.cells.get("commentary", ""), row.number)
        for row in rows
    ]
    for point in points if commentaries else ():
        if not 1 <= (count := len(point.clauses)) <= MAX_CLAUSES:
            raise ValueError(
                f"{path}: row {point.number}, column commentary: has {count} clauses, but 1 to {MAX_CLAUSES} are needed"
            )
    return points


def _attributes(row: Row) -> Attributes:
    return Attributes(
        first_stroke=row.read("first_stroke", _one_of(STROKES)),
        last_stroke=row.read("last_stroke", _one_of(STROKES)),
        serve_location=row.read("serve_location", _parse_location),
        last_bounce=row.read("last_bounce", _one_of(BOUNCES)),
        net=row.read("net", parse_flag),
        frames=row.read("frames", _whole_from(0)),
        shots=row.read("shots", _whole_from(1)),
        last_hitter=row.read("last_hitter", _one_of(HITTERS)),
        serve_seen=row.read("serve_seen", parse_flag) is not False,
        finished=row.read("finished", parse_flag) is not False,
        close_call=row.read("close_call", parse_flag) is True,
    )


def _one_of(choices: Mapping[str, T]) -> Callable[[str], T]:
    def parse(cell: str) -> T:
        if cell.lower() not in choices:
            raise ValueError(f"{cell!r} is none of {', '.join(choices)}")
        return choices[cell.lower()]

    return parse


def _whole_from(least: int) -> Callable[[str], int]:
    def parse(cell: str) -> int:
        number = parse_number(cell)
        if number < least or not number.is_integer():
            raise ValueError(f"{cell!r} is not a whole number from {least}")
        return int(number)

    return parse


def _parse_location(cell: str) -> float:
    try:
        location = THIRDS.get(cell.lower()) or parse_number(cell)
    except ValueError:
        location = -1
    if not 0 <= location <= 1:
        raise ValueError(f"{cell!r} is none of T, body, wide, or a number from 0 to 1")
    return location
