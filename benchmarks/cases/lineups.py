"""Reading line-ups: long lists, and lines that are slow for a careless pattern."""

import tempfile
from pathlib import Path

from minicomm.soccer.sheet.inputs import read_lineups

SIZE = "two lists of 500 names, beside lines that are 1,500 marks long"
MARKS = " ", "(", "(1", "1", "a ", "subs "


def workload(scale):
    folder = tempfile.TemporaryDirectory()
    lines = [f"{team} (4-4-2): " + "Bo Hart (Moss, 66), " * 250 * scale for team in ("Ostwick", "Corvia")]
    for run in (mark * (1500 * scale // len(mark)) for mark in MARKS):
        lines += [f"a{run}x", f"a{run}x: b{run}x"]
    Path(folder.name, "teams.txt").write_text("\n".join(lines), encoding="utf-8")
    return lambda: read_lineups(Path(folder.name, "teams.txt"))
