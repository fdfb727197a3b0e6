"""Ball tracks in TrackNet's CSV: `file name,visibility,x-coordinate,y-coordinate`, and `status` for training."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from minicomm.files.cells import parse_count, parse_flag, parse_number, thousands_marks
from minicomm.files.tables import Row, read_table
from minicomm.files.text import quote

HEADINGS = {  # as other trackers write them, such as `Frame,Ball,x,y`; visibility may be left out
    "file_name": "filename frame frame_id frame_no frame_num frame_number frame_idx frame_index file image",
    "x_coordinate": "x ball_x x_ball x_coord x_center center_x cx pos_x x_pos x_px",
    "y_coordinate": "y ball_y y_ball y_coord y_center center_y cy pos_y y_pos y_px",
    "visibility": "visible vis ball detected",
}
SYNONYMS = {synonym: name for name, synonyms in HEADINGS.items() for synonym in synonyms.split()}
MAX_FRAMES = 1_000_000  # from the first row to the last: over five hours at 50 a second
MAX_COORDINATE = 100_000  # pixels, far outside any picture
HIT, BOUNCE = 1, 2  # values of `status`


@dataclass(frozen=True)
class TrackTable:
    """Every frame from the file's first to its last. A frame without a row counts as unseen."""

    frames: NDArray[np.int64]  # (n,) the numbers in `file name`
    positions: NDArray[np.float64]  # (n, 2) pixels, NaN where the ball is unseen
    status: NDArray[np.int64]  # (n,) HIT, BOUNCE or 0


def read_track(path: str | Path) -> TrackTable:
    """The track in a file, whose rows may come in any order."""
    rows: dict[int, Row] = {}
    for row in read_table(path, ("file_name", "x_coordinate", "y_coordinate"), SYNONYMS):
        frame = row.read("file_name", _frame_number)
        if frame is None:
            raise ValueError(f"{path}: row {row.number} has no file name")
        if rows.setdefault(frame, row).cells != row.cells:
            raise ValueError(f"{path}: rows {rows[frame].number} and {row.number} are both frame {frame}")
    if not rows:
        raise ValueError(f"{path}: the table has no rows")
    first, last = min(rows), max(rows)
    if last - first >= MAX_FRAMES:
        raise ValueError(f"{path}: frames {first} to {last} are past the limit of {MAX_FRAMES:,} in a track; split it")

    marks = thousands_marks(row.cells[f"{axis}_coordinate"] for row in rows.values() for axis in "xy")
    coordinate = partial(_coordinate, thousands=marks)
    frames = np.arange(first, last + 1)
    positions, status = np.full((len(frames), 2), np.nan), np.zeros_like(frames)
    for frame, row in rows.items():
        if row.read("visibility", _code) != 0:
            x, y = row.read("x_coordinate", coordinate), row.read("y_coordinate", coordinate)
            if x is not None and y is not None and not (x == y and x in (0, -1)):  # a tracker's marks for no ball
                positions[frame - first] = x, y
        status[frame - first] = row.read("status", _code) or 0
    seen = positions[~np.isnan(positions)]
    if seen.size >= 20 and (largest := np.abs(seen).max()) <= 100 and (seen % 1).any():
        raise ValueError(f"{path}: no coordinate is above {largest:.3g}; expected pixels, not fractions or metres")
    return TrackTable(frames, positions, status)


def _frame_number(cell: str) -> int:
    """The last number in a name, its suffix aside.

    >>> _frame_number("clip2/0041.jp2"), _frame_number("1,041")
    (41, 1041)
    """
    if re.fullmatch(r"[0-9][0-9.,\s]{0,14}", cell):
        return parse_count(cell)
    numbers = re.findall(r"[0-9]+", re.sub(r"\.\w*$", "", cell))
    if not numbers or len(numbers[-1].lstrip("0")) > 15:
        raise ValueError(f"{quote(cell)} holds no frame number")
    return int(numbers[-1])


def _code(cell: str) -> int:
    if (code := parse_flag(cell) if cell.isalpha() else parse_number(cell)) not in (0, 1, 2, 3):
        raise ValueError(f"{quote(cell)} is none of 0, 1, 2, 3")
    return int(code)


def _coordinate(cell: str, thousands: str) -> float:
    if abs(pixels := parse_number(cell, thousands)) > MAX_COORDINATE:
        raise ValueError(f"{quote(cell)} is past the limit of {MAX_COORDINATE:,} pixels")
    return pixels
