"""What a sheet is made from: the matches of a file, one at a time, and line-ups."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from minicomm.files.tables import read_table
from minicomm.files.text import read_lines
from minicomm.soccer.corpus import try_commentaries
from minicomm.soccer.schema import Commentary
from minicomm.soccer.sheet.tokens import key

Lineups = Mapping[str, Sequence[str]]  # each team's players

SYNONYMS = {"club": "team", "squadra": "team", "name": "player", "giocatore": "player", "nome": "player"}
LISTED = re.compile(r"([^:,;\t(]++)(?:\([^()]*+\)\s*+)?:(.+)")  # "Walsall (4-4-2): Reed, Shaw"
BENCH = r"(?i:sub(?:stitute)?s(?: not used| used)?|unused subs|bench|(?:in )?panchina|a disp(?:osizione|\.))"
STAFF = re.compile(r"(?i:\b(?:manager|coach|allenatore|all\.?|booked|sent off|goals|referee)):")
REMARK = re.compile(r"[cC]|GK|gk|[cC]apt?(?:ain)?|pen|og|HT|ht|h-t|min|st|pt|dal|sub")  # as in "Finch (gk)"


def iter_matches(path: str | Path) -> Iterator[list[Commentary] | ValueError]:
    """The commentaries of each value of `match`, in order of first mention, and the refusal of any bad line.

    A first reading finds where each match ends, so only those still open are held. A pipe is read once, and whole.
    """
    again = Path(path).is_file()
    ends = {
        item.match: i for i, item in enumerate(try_commentaries(path) if again else ()) if isinstance(item, Commentary)
    }
    held: dict[str, list[Commentary]] = {}
    for i, item in enumerate(try_commentaries(path)):
        if isinstance(item, ValueError):
            yield item
            continue
        held.setdefault(item.match, []).append(item)
        while held and ends.get(first := next(iter(held)), i + 1) <= i:
            yield held.pop(first)
    yield from held.values()


def read_lineups(path: str | Path) -> dict[str, list[str]]:
    """Each team's players, from lines such as "Walsall: Reed, Shaw" or a table with `team` and `player` columns."""
    lineups: dict[str, list[str]] = defaultdict(list)
    listed = [found for line in read_lines(path) if (found := LISTED.fullmatch(line.strip()))]
    if len(listed) >= 2:
        for found in listed:
            heading = re.sub(rf"\b{BENCH}$", "", found[1].strip()).strip() or next(reversed(lineups), "")
            if heading and not STAFF.match(heading + ":"):
                lineups[heading] += _players(STAFF.split(found[2])[0])
    else:
        for row in read_table(path, ("team", "player"), SYNONYMS):
            if (team := row.read("team", str)) and (player := row.read("player", str)):
                lineups[team].append(player)
    if not any(lineups.values()):
        raise ValueError(f"{path}: lists no players")
    return dict(lineups)


def _players(listed: str) -> Iterator[str]:
    """The names in a list as a newspaper prints it. Who came on stands in brackets.

    >>> list(_players("1. Al Finch (gk); Bo Hart (Moss, 66). Subs: J. Cole"))
    ['Al Finch', 'Bo Hart', 'Moss', 'J. Cole']
    """
    for item in re.split(rf"[,;\t()\[\]]|\b{BENCH}:", listed):
        words = [word for word in item.split() if not re.search(r"\d", word) and not REMARK.fullmatch(word)]
        if key(name := " ".join(words).strip(" .-")):
            yield name
