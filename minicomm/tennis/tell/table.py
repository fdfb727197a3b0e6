"""The points table: one point a row, with its attributes and, for training, its match and its commentary."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Literal, TypeVar, get_args

from minicomm.files.cells import parse_count, parse_flag, parse_number
from minicomm.files.tables import Row, read_table
from minicomm.files.text import quote
from minicomm.tennis.point import Attributes, Direction, Kind, Miss, Player, Pressure, Side
from minicomm.tennis.tell.clauses import delexicalise, split_clauses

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
PLAYERS: dict[str, Player] = {"p1": "P1", "p2": "P2"}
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
    points = [
        PointRow(_attributes(row), row.cells.get("match", ""), row.cells.get("commentary", ""), row.number)
        for row in rows
    ]
    for point in points:
        if why := contradiction(point.attributes):
            raise ValueError(f"{path}: row {point.number} contradicts itself: {why}")
    for point in points if commentaries else ():
        if not 1 <= (count := len(point.clauses)) <= MAX_CLAUSES:
            raise ValueError(
                f"{path}: row {point.number}, column commentary: has {count} clauses, but 1 to {MAX_CLAUSES} are needed"
            )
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


def _attributes(row: Row) -> Attributes:
    return Attributes(
        first_stroke=row.read("first_stroke", _one_of(STROKES)),
        last_stroke=row.read("last_stroke", _one_of(STROKES)),
        serve_location=row.read("serve_location", _parse_location),
        last_bounce=row.read("last_bounce", _one_of(BOUNCES)),
        net=row.read("net", parse_flag),
        frames=row.read("frames", parse_count),
        shots=row.read("shots", partial(parse_count, least=1)),
        last_hitter=row.read("last_hitter", _one_of(PLAYERS)),
        serve_seen=row.read("serve_seen", parse_flag) is not False,
        finished=row.read("finished", parse_flag) is not False,
        close_call=row.read("close_call", parse_flag) is True,
        direction=row.read("direction", _detail(get_args(Direction))),
        kind=row.read("kind", _detail(get_args(Kind))),
        miss=row.read("miss", _detail(get_args(Miss))),
        in_play=row.read("in_play", parse_flag) is True,
        serve_speed=row.read("serve_speed", _parse_speed),
        last_speed=row.read("last_speed", _parse_speed),
        approach=row.read("approach", _one_of(PLAYERS)),
        turn=row.read("turn", _detail(get_args(Pressure))),
        turn_stroke=row.read("turn_stroke", _one_of(STROKES)),
        forced=row.read("forced", parse_flag),
    )


def _one_of(choices: Mapping[str, T]) -> Callable[[str], T]:
    def parse(cell: str) -> T:
        if cell.lower() not in choices:
            raise ValueError(f"{quote(cell)} is none of {', '.join(choices)}")
        return choices[cell.lower()]

    return parse


def _detail(values: tuple[T, ...]) -> Callable[[str], T]:
    """With a hyphen, a space or neither: "cross court", "Crosscourt"."""
    return _one_of({str(value).replace("-", gap): value for gap in ("-", " ", "_", "") for value in values})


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
