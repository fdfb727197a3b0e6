"""The order of a match's entries, and where its first half and its play end."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from minicomm.soccer.sheet.chain import Chain, Path
from minicomm.soccer.sheet.model import Choice
from minicomm.soccer.sheet.scores import Score, readings, stated_scores
from minicomm.soccer.sheet.tokens import Entry, Features, flags, levels


def _trend(values: Sequence[object]) -> float:
    """From +1 if they only rise, to -1 if they only fall."""
    steps = [1 if a < b else -1 for a, b in pairwise(values) if a != b]  # type: ignore[operator]
    return sum(steps) / max(len(steps), 1)


def in_order(entries: Sequence[Entry], way: int) -> list[Entry]:
    """Oldest first, by the minutes, or else the `way` that the feed runs. An entry without one keeps its place."""
    way = np.sign(_trend([entry.minute for entry in entries if entry.minute])) or way
    entries, last, places = entries[:: int(way)], (0, 0), []
    for entry in entries:
        whistle = entry.opening & {"half_time", "full_time"} and entry.minute and entry.minute[0] == last[0]
        places.append(last := last if whistle else entry.minute or last)  # "45' Half-time" follows "45+2' Goal"
    return [entry for _, entry in sorted(zip(places, entries), key=lambda pair: pair[0])]


def order_choice(entries: Sequence[Entry], language: str) -> Choice[int]:
    """Oldest first (+1) or newest first (-1), for a feed without minutes: where each kind of entry stands in it."""
    places = defaultdict(list)
    for place, entry in zip(np.linspace(-1, 1, len(entries)), entries):
        for name in flags("has", entry.tags) | flags("opens", entry.opening):
            places[name].append(place)
    found = {name: float(np.mean(own)) for name, own in places.items()}
    goals = [entry for entry in entries if "Goal" in entry.tags or entry.opening & {"goal", "half_time", "full_time"}]
    found["goals"] = 3 * _trend([sum(score) for entry in goals for score, *_ in stated_scores(entry, language)[:1]])
    return Choice("order", [1, -1], [found | {"as given": 1}, {name: -value for name, value in found.items()}])


def end_choice(entries: Sequence[Entry]) -> Choice[int]:
    """How many entries come before a shoot-out's kicks: all of them, or those up to one that names it."""
    ends, features, later = [len(entries)], list[Features]([{}]), 0
    for i, entry in reversed(list(enumerate(entries))):
        if "shoot_out" in entry.tags or "d(d)" in entry.shapes:
            places = [n for n, token in enumerate(entry.tokens) if "shoot_out" in token.tags] or [0]
            kicks = [own.tags & {"penalty", "Goal", "missed", "scores"} for own in entries[i + 1 : i + 7]]
            found = (
                {"end": 1.0, "last named": not later} | flags("has", entry.tags, 0.5) | flags("opens", entry.opening)
            )
            found |= levels("kicks", sum(map(bool, kicks)), range(1, 7)) | levels(
                "left", len(entries) - i, (2, 4, 30, 50)
            )
            found |= levels("minute", sum(entry.minute or ()), (1, 90, 91, 120)) | {"brackets": "d(d)" in entry.shapes}
            found |= flags("next", entries[i + 1].tags if i + 1 < len(entries) else (), 0.5)
            ends.append(i + 1)
            features.append(found | entry.context(places[0], places[0] + 1))
            later += 1
    return Choice("end", ends, features)


def shoot_out_choice(entries: Sequence[Entry], end: int, language: str) -> Choice[Score | None]:
    """None, or one of the scores that are stated from the end of play on."""
    options, features = list[Score | None]([None]), list[Features]([{}])
    for i in range(end - 1, len(entries)):
        for score, found in readings(entries[i], language, shoot_out=True):
            if score[0] != score[1] and (end < len(entries) or "shoot_out" in entries[i].tags):
                options.append(score)
                features.append(found | levels("left", len(entries) - i, (2, 3, 5)) | {"kicks": sum(score) / 5})
    return Choice("shoot-out", options, features)


def half_time(entries: Sequence[Entry], chain: Chain, path: Path) -> Score | None:
    """The running score at the break, if the feed has one, and if no untold goal may lie on the other side of it."""
    for i, entry in enumerate(entries):
        minute = entry.minute[0] if entry.minute else None
        if i and (
            minute > 45 if minute else entry.opening & {"half_time", "second_half"} and "might" not in entry.tags
        ):
            break
        if minute == 45 and "half_time" in entry.opening:
            break
    else:
        return None
    stated = {line for line in chain.stated(path, 0) if abs(line - i) <= 1 and "half_time" in entries[line].tags}
    if (path.untold.any() and not stated) or not any(
        own.minute is None or own.minute[0] <= 45 for own in entries[: i + 1]
    ):
        return None
    home, away, _ = path.states[bisect_left(chain.lines, max(stated, default=i - 1) + 1) - 1].tolist()
    return home, away
