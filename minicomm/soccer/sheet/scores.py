"""The scores that an entry states, and what tells whether one is this match's, and which way round it is.

>>> from minicomm.soccer.schema import Commentary
>>> from minicomm.soccer.sheet.tokens import tokenise
>>> entry = tokenise(Commentary("Two-nil, as in 2003-04. Their 4-4-2 works: 3:1 overall."), "en")
>>> [score for score, _, _ in stated_scores(entry, "en")]
[(2, 0), (3, 1)]
"""

import re
from collections.abc import Iterator, Sequence

from minicomm.soccer.sheet.model import Choice, Features, flags, levels
from minicomm.soccer.sheet.tokens import HEADINGS, Entry, load_pack, tags_of

Score = tuple[int, int]

MOST_SCORES = 6  # that are read in one entry
OURS = 0.3  # a club's name with more of a side than this stands for one of the two teams
PLAIN = re.compile(r"(?<![dn]-)(d)[-:](d)(?!-d)|(w)-?(w)|(d)-(w)")
BY_TEAM = re.compile(r"(?<=[TO])(d)(?:\((d)\))?[,-]?[TO](d)(?!-d)(?:\((d)\))?")  # "Walsall 1(4), Crewe 1(2)"


def stated_scores(entry: Entry, language: str, shoot_out: bool = False) -> list[tuple[Score, int, int]]:
    """Each score as it is written, with its start and end. A `shoot_out` has its own in brackets."""
    numbers, found = load_pack(language)["shapes"].get("w", "").split(), []
    for match in [*BY_TEAM.finditer(entry.shapes), *PLAIN.finditer(entry.shapes)][:MOST_SCORES]:
        groups = [n for n, own in enumerate(match.groups(), 1) if own]
        if match.re is BY_TEAM:
            groups = [2, 4] if shoot_out and len(groups) == 4 else [1, 3]
        words = [entry.tokens[match.start(n)].word for n in groups]
        first, second = (numbers.index(word) if word in numbers else int(word) for word in words)
        if "w" not in match[0] or first >= second:  # unlike a one-two
            found.append(((first, second), *match.span()))
    return found


def readings(entry: Entry, language: str, shoot_out: bool = False) -> Iterator[tuple[Score, Features]]:
    """Each score (home, away) that the entry may mean, with its features. "2-1" may be either team's lead."""
    stated, tokens = stated_scores(entry, language, shoot_out), entry.tokens
    for n, ((first, second), start, end) in enumerate(stated):
        opens, closes = entry.sentence(start)
        before = [i for i in entry.places("TO") if max(opens, start - 12) <= i < start]
        after = [i for i in entry.places("TO") if start < i < min(closes, end + 6)]
        paired = entry.shapes.endswith(("TT", "T-T", "TT:"), 0, start)  # "Bari-Lecce 1-0"
        beside = before[-2:] if paired else [i for i in before[-1:] + after[:1] if start - 2 <= i <= end + 1]
        ours = sum(abs(tokens[i].side) > OURS for i in beside)
        found = entry.features | entry.context(start, end) | levels("scores", len(stated), (1, 2, 3))
        found |= flags(f"{ours} of our teams and {len(beside) - ours} others", ["", *entry.opening & HEADINGS])
        found |= {"first": not n, "nil-nil": not first + second, f"written {entry.shapes[start:end]}": 1.0}
        found["another team near"] = any(abs(tokens[i].side) < OURS for i in before + after)
        if first == second:
            yield (first, second), found
            continue
        order = {f"home first, {first > second}": float(ours < 2)}  # what speaks for the home team's number being first
        for place, i in [*zip(["last before", "before"], before[::-1]), *zip(["after"], after)]:
            verbs = tags_of(tokens[max(min(i, start - 4), 0) : max(i, end + 2)]) & {"wins", "loses"}
            order[f"{place} first, {len(beside)} beside, {i in beside} {paired}"] = 2 * tokens[i].side
            ahead = tokens[i].side if first > second else -tokens[i].side
            order |= flags(f"{place} ahead, {len(beside) == 2}", ["", *verbs], ahead)
        yield (first, second), found | order
        yield (second, first), found | {name: -value for name, value in order.items()}


def end_choice(entries: Sequence[Entry]) -> Choice[int]:
    """How many entries come before a shoot-out's kicks: all of them, or those up to one that names it."""
    options: dict[int, Features] = {len(entries): {}}
    for end, entry in enumerate(entries[:-1], 1):
        if "shoot_out" in entry.tags or "d(d)" in entry.shapes:
            kicks = sum(bool(own.tags & {"penalty", "Goal", "missed", "scores"}) for own in entries[end : end + 6])
            options[end] = entry.features | levels("kicks", kicks, range(7)) | {"brackets": "d(d)" in entry.shapes}
            options[end] |= levels("minute", sum(entry.minute or ()), (1, 90, 91, 120))
    return Choice("end", options)


def shoot_out_choice(entries: Sequence[Entry], end: int, language: str) -> Choice[tuple[Score | None, int]]:
    """None, or one of the scores that are stated from the end of play on. Each option is numbered, as scores recur."""
    options: dict[tuple[Score | None, int], Features] = {(None, 0): {}}
    for i in range(end - 1, len(entries)):
        for score, found in readings(entries[i], language, shoot_out=True):
            if score[0] != score[1] and (end < len(entries) or "shoot_out" in entries[i].tags):
                last = levels("left", len(entries) - i, (2, 3, 5))
                options[score, len(options)] = found | last | {"kicks": sum(score) / 5}
    return Choice("shoot-out", options)
