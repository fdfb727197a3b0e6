"""The points table: one point a row, with its attributes and, for training, its match and its commentary."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, get_args

from minicomm.files.cells import parse_count, parse_flag, parse_number
from minicomm.files.tables import read_table
from minicomm.files.text import quote
from minicomm.tennis.point import Attributes, Direction, Kind, Miss, Player, Pressure, Side
from minicomm.tennis.tell.clauses import delexicalise, split_clauses

REQUIRED = ("first_stroke", "last_stroke", "serve_location", "last_bounce", "net", "frames")
MAX_CLAUSES = 20  # in one commentary; people write up to five, and the longest sets the cost of every training step
THIRDS = {"t": 1 / 6, "body": 1 / 2, "wide": 5 / 6}  # the middle of each third of the service box


@dataclass(frozen=True)
class PointRow:
    attributes: Attributes
    match: str = ""
    commentary: str = ""
    number: int = 0  # the row in its file, as a spreadsheet counts

    @cached_property
    def clauses(self) -> list[str]:
        return [delexicalise(clause, self.attributes) for clause in split_clauses(self.commentary)]


def read_points(path: str | Path, commentaries: bool = False) -> list[PointRow]:
    """The table's points. With `commentaries`, each must have one. A bad cell is refused by row and column."""
    rows = read_table(path, (*REQUIRED, "commentary") if commentaries else REQUIRED)
    if not rows:
        raise ValueError(f"{path}: no points under the header")
    points = []
    for row in rows:
        cells = {name: row.read(name, parse) for names, parse in PARSERS.items() for name in names}
        attributes = Attributes(**{name: value for name, value in cells.items() if value is not None})
        if why := contradiction(attributes):
            raise ValueError(f"{path}: row {row.number} contradicts itself: {why}")
        points.append(PointRow(attributes, row.cells.get("match", ""), row.cells.get("commentary", ""), row.number))
        if commentaries and not 1 <= len(points[-1].clauses) <= MAX_CLAUSES:
            why = f"has {len(points[-1].clauses)} clauses, but 1 to {MAX_CLAUSES} are needed"
            raise ValueError(f"{path}: row {row.number}, column commentary: {why}")
    return points


def contradiction(point: Attributes) -> str | None:
    """Why no point can have these attributes, if none can."""
    strokes = {point.first_stroke, point.last_stroke} - {None}
    if point.miss and (point.net or point.last_bounce == "in"):
        return f"the last shot misses {point.miss}, but does not land out"
    if point.in_play and point.finished:
        return "in_play is 1, so finished must be 0"
    if not point.serve_seen:
        return None
    if "none" in strokes and len(strokes) > 1:
        return "a stroke of 'none' means no return, but the other stroke was played"
    if point.shots is None:
        return None
    if point.shots == 1 and strokes - {"none"}:
        return "1 shot is the serve alone, so both strokes must be 'none'"
    if point.shots > 1 and "none" in strokes:
        return f"{point.shots} shots include a return, so no stroke can be 'none'"
    if point.shots == 2 and len(strokes) > 1:
        return "with 2 shots the return is the last stroke, but the two differ"
    if point.last_hitter not in (None, hitter := "P1" if point.shots % 2 else "P2"):
        return f"P1 serves, so shot {point.shots} is {hitter}'s, but last_hitter is {point.last_hitter}"
    return None


def _parse_choice(values: tuple[str, ...], cell: str, **synonyms: str) -> str:
    """In any case, and with a hyphen, a space or neither: "cross court", "Crosscourt"."""
    choices = {value.lower().replace("-", gap): value for gap in ("-", " ", "_", "") for value in values} | synonyms
    if cell.lower() not in choices:
        raise ValueError(f"{quote(cell)} is none of {', '.join([*values, *synonyms])}")
    return choices[cell.lower()]


def _parse_speed(cell: str) -> float:
    if not 10 <= (speed := parse_number(cell)) <= 300:
        raise ValueError(f"{quote(cell)} is not a speed from 10 to 300 km/h")
    return speed


def _parse_location(cell: str) -> float:
    try:
        location = THIRDS.get(cell.lower()) or parse_number(cell)
    except ValueError:
        location = -1
    if not 0 <= location <= 1:
        raise ValueError(f"{quote(cell)} is none of T, body, wide, or a number from 0 to 1")
    return location


_parse_stroke = partial(_parse_choice, get_args(Side), fh="forehand", bh="backhand", overhead="forehand")
PARSERS: dict[tuple[str, ...], Callable[[str], Any]] = {  # by column; an empty cell leaves its attribute's default
    ("first_stroke", "last_stroke", "turn_stroke"): _parse_stroke,
    ("serve_location",): _parse_location,
    ("last_bounce",): partial(_parse_choice, ("in", "out")),
    ("net", "serve_seen", "finished", "close_call", "in_play", "forced"): parse_flag,
    ("frames",): parse_count,
    ("shots",): partial(parse_count, least=1),
    ("last_hitter", "approach"): partial(_parse_choice, get_args(Player)),
    ("serve_speed", "last_speed"): _parse_speed,
    ("direction",): partial(_parse_choice, get_args(Direction)),
    ("kind",): partial(_parse_choice, get_args(Kind)),
    ("miss",): partial(_parse_choice, get_args(Miss)),
    ("turn",): partial(_parse_choice, get_args(Pressure)),
}
