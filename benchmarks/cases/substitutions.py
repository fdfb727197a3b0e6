"""The sheet of one long line of substitutions."""

from benchmarks.cases.sheet import SURNAMES, labelled
from minicomm.soccer import match_sheet

SIZE = "one entry with 50 substitutions in two lists, and one with 50 in pairs"


def workload(scale):
    on, off, more, rest = (SURNAMES[i : 200 * scale : 4] for i in range(4))
    lists = f"Ostwick: {', '.join(on)} replace {', '.join(off)}."
    pairs = "Corvia: " + ", ".join(f"{a} to replace {b}" for a, b in zip(more, rest))
    match = [labelled(lists), labelled(pairs)]
    return lambda: match_sheet(match, "en")
