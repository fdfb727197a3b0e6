"""Which of a feed's columns hold the text, the minute and the match: by their headings, or else by what is in them."""

import re
import warnings
from itertools import pairwise
from pathlib import Path

from minicomm.files.text import quote

HEADINGS = {  # as `column_name` spells them; the first that a file has is taken
    "text": "text|commentary|comment|testo|cronaca|commento|description|descrizione|body",
    "minute": "minute|mins?|minutes|minut[oi]|time",
    "match": "match|(id_?)?(match|game|fixture|partita|gara)(_?(id|no|number|key|code|name|title|url))?|id_odsp",
}
TIME = r"(\w+_)?(minute|min|time|clock|elapsed)(_\w+)?"  # match_time or clock_display, if it holds minutes
ADDED = r"(\w+_)?(extra|added|injury|stoppage|plus|recupero)(_time|_min\w*)?"
TEAMS = r"(\w+_)?(home|casa)(_?team)?(_name)?", r"(\w+_)?(away|ospite|trasferta)(_?team)?(_name)?"
MINUTE = re.compile(r"(1[0-3]\d|\d\d?)(?:\.0)?(\s?[+'’′°].{0,8}|\s?min.{0,4})?", re.IGNORECASE)
WORD = re.compile(r"(?<!\S)[^\W\d_][^\s/_]*(?!\S)")  # no link, number or identifier
SENTENCE = 3  # words, at least
LONGEST_ADDED = 10  # minutes, by which the clock may go back within a match

Columns = dict[str, list[str]]  # the cells under each heading


def is_heading(name: str) -> bool:
    return any(re.fullmatch(pattern, name) for pattern in HEADINGS.values())


def choose_columns(path: str | Path, cells: Columns) -> dict[str, list[str]]:
    """The columns for each of `HEADINGS`. Added time may follow the minute, and the away team the home team."""

    def named(*patterns: str) -> list[str]:
        return [name for pattern in patterns for name in cells if re.fullmatch(pattern, name) and any(cells[name])]

    text = _text_column(path, cells, named(*HEADINGS["text"].split("|")))
    added, minute = named(ADDED)[:1], named(*HEADINGS["minute"].split("|"))
    marked = [name for name in cells if name.isdigit() or not "".join(cells[name]).replace(".", "").isdigit()]
    timed = [name for name in minute + named(TIME) + marked if name not in (text, *added) and _minutes(name, cells)]
    minute = (timed + minute)[:1]
    teams = [name for side in TEAMS for name in named(side)[:1] if WORD.search(cells[name][0])]
    match = named("match", HEADINGS["match"])[:1] or teams * (len(teams) == 2)
    if not match and (match := _changing_with_the_match(cells, *minute or [text])):
        warnings.warn(
            f"{path}: the minutes start again, so column {quote(match[0])} is read as the match", stacklevel=2
        )
    columns = {"text": [text], "minute": minute and minute + added, "match": match}
    return {key: names for key, names in columns.items() if names}


def _text_column(path: str | Path, cells: Columns, named: list[str]) -> str:
    """The first that is named so, or else the one with the most words."""
    words = {name: sum(len(WORD.findall(cell)) for cell in cells[name]) for name in cells if not is_heading(name)}
    if not named and (not words or not any(words.values()) and len(cells) > 1):
        raise ValueError(f"{path}: no column of text; expected one named text, commentary, comment or testo")
    text = named[0] if named else max(words, key=words.__getitem__)
    for name in named + [name for name in words if _sentences(cells[name])]:
        if name != text:
            warnings.warn(
                f"{path}: the text is read from column {quote(text)}, and column {quote(name)} is left out;"
                " to read that one, make it the only one named text",
                stacklevel=2,
            )
    return text


def _sentences(cells: list[str]) -> bool:
    """Whether most filled cells are sentences of their own, and not names or labels that repeat."""
    return 2 * len({cell for cell in cells if len(WORD.findall(cell)) >= SENTENCE}) > sum(map(bool, cells))


def _minutes(name: str, columns: Columns) -> bool:
    """Whether most cells are minutes and, if the column has no heading, do not merely count the rows."""
    cells, count = columns[name], [str(number) for number in range(len(columns[name]) + 1)]
    counting = name.isdigit() and any(order in (count[1:], count[:-1]) for order in (cells, cells[::-1]))
    return not counting and 2 * sum(bool(MINUTE.fullmatch(cell)) for cell in cells) > sum(map(bool, cells))


def _changing_with_the_match(cells: Columns, timed: str) -> list[str]:
    """The columns whose value changes only where the clock starts again, in a feed that may be newest first."""
    found = (re.match(r"\d{1,3}(?=$|\.0$|\s?[+'’′°])", cell) for cell in cells[timed])
    clock = [(row, int(minute[0])) for row, minute in enumerate(found) if minute]
    steps = {(i, j): after - before for (i, before), (j, after) in pairwise(clock)}
    forwards = 1 if sum((step > 0) - (step < 0) for step in steps.values()) >= 0 else -1
    restarts = {rows for rows, step in steps.items() if forwards * step < -LONGEST_ADDED}
    changes = {name: {(i, j) for i, j in steps if column[i] != column[j]} for name, column in cells.items()}
    others = [name for name in cells if name != timed and not re.search("half|period|tempo", name)]
    return [name for name in others if changes[name] and changes[name] <= restarts]
