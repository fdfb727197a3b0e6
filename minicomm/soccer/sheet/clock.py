"""The order of a match's entries, and where play ends."""

import itertools
import re
from collections.abc import Sequence

from minicomm.soccer.minutes import clock
from minicomm.soccer.sheet.names import Entry

FULL_TIME, EXTRA_TIME = 90, 120


def minute_of(entry: Entry) -> tuple[int, int] | None:
    return clock(entry.commentary.minute)


def is_timed(entries: Sequence[Entry]) -> bool:
    """Whether most entries have a minute."""
    return 2 * sum(minute_of(entry) is not None for entry in entries) > len(entries)


def by_minute(entries: Sequence[Entry]) -> list[Entry]:
    """Oldest first, however the feed runs. An entry without a minute keeps its place after the one before it."""
    steps = [(a < b) - (a > b) for a, b in itertools.pairwise(filter(None, map(minute_of, entries)))]
    entries = entries[::-1] if sum(steps) < 0 else entries
    minutes = [(0, 0)]
    for entry in entries:
        minutes.append(minute_of(entry) or minutes[-1])
    return [entry for _, entry in sorted(zip(minutes[1:], entries), key=lambda pair: pair[0])]


def soon_after(earlier: tuple[int, Entry], later: tuple[int, Entry], minutes: int, entries: int) -> bool:
    """Whether two numbered entries are within so many minutes or, lacking minutes, within so many entries."""
    first, second = minute_of(earlier[1]), minute_of(later[1])
    return abs(sum(second) - sum(first)) <= minutes if first and second else later[0] - earlier[0] <= entries


def before_shoot_out(entries: Sequence[Entry], words: str) -> Sequence[Entry]:
    """The entries of play. A shoot-out starts where it is named with a whistle or both teams, or after extra time."""
    for i, entry in enumerate(entries):
        minute = minute_of(entry)
        late = minute[0] >= FULL_TIME if minute else 2 * i >= len(entries) - 1
        announced = len(entry.named("Team")) == 2 and not entry.named("Player")
        ended = entry.events("Whistle") or announced or (minute and minute[0] >= EXTRA_TIME)
        if late and ended and re.search(words, entry.commentary.text, re.IGNORECASE):
            opens = minute and minute[0] not in (FULL_TIME, EXTRA_TIME)  # its first kicks may share its minute
            return [item for item in entries[:i] if not opens or minute_of(item) != minute]
    return entries
