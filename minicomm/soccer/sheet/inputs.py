"""What a sheet is made from: the matches of a file, one at a time, and line-ups."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from minicomm.files.tables import read_table
from minicomm.files.text import clean_text, read_lines
from minicomm.soccer.corpus import try_commentaries
from minicomm.soccer.schema import Commentary
from minicomm.soccer.sheet.tokens import Key, key

Lineups = Mapping[str, Sequence[str]]  # each team's players

SYNONYMS = {"club": "team", "squadra": "team", "name": "player", "giocatore": "player", "nome": "player"}
LISTED = re.compile(r"([^:,;(]++)(?:\([^()]*+\)\s*+)?:(.+)")  # "Walsall (4-4-2): Reed, Shaw"
MARKUP = str.maketrans("", "", '"*')  # a spreadsheet's quotes, and Markdown's emphasis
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
    """Each team's players, from a table with `team` and `player` columns, or lines such as "Walsall: Reed, Shaw"."""
    try:
        rows = read_table(path, ("team", "player"), SYNONYMS)
        pairs = [(row.read("team", clean_text), row.read("player", clean_text)) for row in rows]
    except ValueError:
        lines = (clean_text(line.strip().replace("\t", ",")).translate(MARKUP).strip() for line in read_lines(path))
        if len(listed := [found for line in lines if (found := LISTED.fullmatch(line))]) < 2:
            raise
        pairs, team = [], ""
        for heading, names in (found.groups() for found in listed):
            if not STAFF.match(heading.strip() + ":"):
                team = re.sub(rf"\b{BENCH}$", "", heading.strip()).strip() or team
                pairs += [(team, player) for player in _players(STAFF.split(names)[0])]
    lineups: dict[Key, tuple[str, list[str]]] = {}  # one team may be spelt in several ways
    for club, player in pairs:
        if club and player:
            lineups.setdefault(key(club), (club, []))[1].append(player)
    if not lineups:
        raise ValueError(f"{path}: lists no players")
    return dict(lineups.values())


def _players(listed: str) -> Iterator[str]:
    """The names in a list as a newspaper prints it. Who came on stands in brackets.

    >>> list(_players("1. Al Finch (gk); Bo Hart (Moss, 66). Subs: J. Cole"))
    ['Al Finch', 'Bo Hart', 'Moss', 'J. Cole']
    """
    for item in re.split(rf"[,;()\[\]]|\b{BENCH}:", listed):
        words = [word for word in item.split() if not re.search(r"\d", word) and not REMARK.fullmatch(word)]
        if key(name := " ".join(words).strip(" .-")):
            yield name
