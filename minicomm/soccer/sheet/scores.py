"""The scores that an entry states, and what tells whether one is this match's, and which way round it is.

>>> from minicomm.soccer.schema import Commentary
>>> from minicomm.soccer.sheet.tokens import tokenise
>>> entry = tokenise(Commentary("Two-nil, as in 2003-04. Their 4-4-2 works: 3:1 overall."), "en")
>>> [score for score, _, _ in stated_scores(entry, "en")]
[(2, 0), (3, 1)]
"""

import re
from collections.abc import Iterator

from minicomm.soccer.sheet.tokens import HEADINGS, Entry, Features, flags, levels, load_pack

Score = tuple[int, int]

MOST_SCORES = 6  # that are read in one entry
PLAIN = re.compile(r"(?<![dn]-)(d)[-:](d)(?!-d)|(w)-?(w)|(d)-(w)")
BY_TEAM = re.compile(r"(?<=[TO])(d)(?:\((d)\))?[,-]?[TO](d)(?!-d)(?:\((d)\))?")  # "Walsall 1(4), Crewe 1(2)"


def stated_scores(entry: Entry, language: str, shoot_out: bool = False) -> list[tuple[Score, int, int]]:
    """Each score as it is written, with its start and end. A `shoot_out` has its own in brackets."""
    numbers, found = load_pack(language)["numbers"], []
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
    stated, shapes = stated_scores(entry, language, shoot_out), entry.shapes
    for n, ((first, second), start, end) in enumerate(stated):
        near = [i for i in range(max(start - 12, 0), min(end + 6, len(shapes))) if shapes[i] in "TO"]
        before = [i for i in near if i < start and "." not in shapes[i:start]]
        after = [i for i in near if i > start and "." not in shapes[start:i]]
        beside = [i for i in before[-1:] if i >= start - 2] + [i for i in after[:1] if i <= end + 1]
        paired = shapes[max(start - 2, 0) : start] == "TT" or shapes[max(start - 3, 0) : start] in ("T-T", "TT:")
        beside = before[-2:] if paired else beside  # "Bari-Lecce 1-0"
        ours = [entry.tokens[i].side for i in beside if abs(entry.tokens[i].side) > 0.3]
        found = {"score": 1.0, "first": not n, "nil-nil": not first + second} | levels("scores", len(stated), (2, 3))
        teams = f"{len(ours)} of our teams and {len(beside) - len(ours)} others"
        found |= flags(teams, ["", *entry.opening & HEADINGS])
        found |= {
            "another team near": any(shapes[i] == "O" and abs(entry.tokens[i].side) < 0.3 for i in before + after)
        }
        found |= flags("opens", entry.opening) | flags("has", entry.tags, 0.3) | {f"written {shapes[start:end]}": 1.0}
        found |= levels("tokens", len(shapes), (15, 40)) | entry.context(start, end)
        if first == second:
            yield (first, second), found
            continue
        for sign in 1, -1:  # the side that the first number is given to
            ahead, order = sign * (1 if first > second else -1), {f"home first, {first > second}": float(sign)}
            for place, i in [*zip(["last before", "before"], before[::-1]), *zip(["after"], after)]:
                between = entry.tokens[i + 1 : start] if i < start else entry.tokens[end:i]
                how = {
                    "",
                    *(
                        tag
                        for token in entry.tokens[start - 4 : end + 2] + between
                        for tag in token.tags & {"wins", "loses"}
                    ),
                }
                order[f"{place} first, {len(beside)} beside, {i in beside} {paired}"] = 2 * sign * entry.tokens[i].side
                order |= flags(f"{place} ahead, {len(beside) == 2}", how, ahead * entry.tokens[i].side)
                order |= flags(f"{place} ahead=", [token.word for token in between[:3]], ahead * entry.tokens[i].side)
            yield (first, second) if sign > 0 else (second, first), found | order
