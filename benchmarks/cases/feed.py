"""Reading a feed: many rows, and cells that are slow for a careless pattern."""

import tempfile
from pathlib import Path

from minicomm.soccer import read_commentaries
from minicomm.soccer.minutes import clock

SIZE = "2,000 rows of a table, beside minutes and texts that are 1,500 marks long"
MARKS = " ", "-", "+", "<a", "&", "\x1b["


def workload(scale):
    folder = tempfile.TemporaryDirectory()
    rows = [f"m{i // 100},{i % 100},Tiro di Neri &amp; parata {i}" for i in range(2000 * scale)]
    rows += [f"m,1{run}x,1{run}x" for run in (mark * (1500 * scale // len(mark)) for mark in MARKS)]
    Path(folder.name, "feed.csv").write_text("\n".join(["match,minute,text", *rows]), encoding="utf-8")
    return lambda: [clock(entry.minute) for entry in read_commentaries(Path(folder.name, "feed.csv"))]
