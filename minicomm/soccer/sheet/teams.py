"""Which two teams play: a choice among pairs of the names that the text uses as it would a team's, home team first.

A preview names many clubs, and the extractor takes "Young Boys" for a player. But the two that play stand on both sides
of the score, head the line-ups, and are named all through the match.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, permutations

from minicomm.soccer.sheet.model import Choice, Features, flags, levels
from minicomm.soccer.sheet.names import LINE_UP, Uses, count_names, initials, spot, tagged_names, teams_meant
from minicomm.soccer.sheet.tokens import Entry, Key

CANDIDATES = 12
NAME = r"(n?C(?:[Cp&]{0,4}C)?n?)"
PATTERNS = {
    "round a score": re.compile(rf"{NAME}\(?d[-:]d\)?{NAME}"),
    "with goals each": re.compile(rf"{NAME}d(?:\(d\))?[,-]?{NAME}d(?!-)"),
    "versus": re.compile(rf"{NAME}[v-]{NAME}"),
    "bracketed": re.compile(rf"C\({NAME}\)"),
}
SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)


def team_choice(entries: Sequence[Entry], language: str) -> Choice[tuple[str, ...]]:
    """Every ordered pair of candidates, each one alone, and none. A name's `forms` are those that may mean it."""
    uses, spelling = count_names(entries, _uses)
    mentions = [list(spot(entry, uses)) for entry in entries]
    counts = Counter(name for own in mentions for name, _, _ in own)
    likely = [name for name, _ in counts.most_common() if uses[name].keys() - {"Player", "Coach", "Referee"}]
    likely = likely[: 5 * CANDIDATES]
    forms = {name: {form for form in likely if teams_meant(form, [spelling[name]], language, False)} for name in likely}
    weight = {name: counts[name] + sum(counts[form] for form in forms[name]) for name in likely}
    usual = [name for name in likely if len(name) < 3 or counts[initials(name)] <= counts[name]]  # PSG, QPR
    candidates = sorted(usual, key=lambda name: -weight[name] * min(counts[name], 2))[:CANDIDATES]

    gaps = set()  # each two that follow each other in an entry, with what stands between them
    for entry, own in zip(entries, mentions):
        for (first, _, end), (second, start, _) in pairwise(mention for mention in own if mention[0] in forms):
            gaps.add((first, second, entry.shapes[end:start] if start - end < 5 else "long"))

    def alone(name: Key) -> Features:
        found = levels("share", weight[name] / max(weight.values()), SHARES) | levels("words", len(name), (2, 3, 4))
        found |= levels("named", counts[name], (1, 2, 4, 8, 16))
        found |= levels("as team", uses[name]["Team"] / counts[name], SHARES)
        for use in "heading", *PATTERNS:
            found |= levels(use, sum(uses[form][use] for form in forms[name]), (1, 2, 8))
        return found | {"initials": any(len(other) > 2 and name == initials(other) for other in likely)}

    def paired(home: Key, away: Key) -> Features:
        one, other = forms[home] - forms[away] | {home}, forms[away] - forms[home] | {away}
        ahead = {gap for first, second, gap in gaps if first in one and second in other}
        behind = {gap for first, second, gap in gaps if first in other and second in one}
        first = next(name for name in counts if name in one | other)
        found = flags("home first", ahead) | flags("either first", ahead | behind)
        found |= {"named first": first in one, "one team": home in forms[away] or away in forms[home]}
        return found | Counter(single[home]) + Counter(single[away])

    single = {name: alone(name) for name in candidates}
    options: dict[tuple[str, ...], Features] = {}
    for home, away in permutations(candidates, 2):
        options[spelling[home], spelling[away]] = paired(home, away)
    return Choice(
        "teams", options | {(spelling[name],): own | {"single": 1} for name, own in single.items()} | {(): {}}
    )


def _uses(entry: Entry) -> Uses:
    """Each name, with the extractor's label or the pattern that it stands in."""
    yield from tagged_names(entry)
    for use, pattern in PATTERNS.items():
        for found in pattern.finditer(entry.shapes):
            yield from ((*found.span(group + 1), use) for group in range(pattern.groups))
    if LINE_UP.search(entry.shapes) and (heading := re.match(NAME, entry.shapes)):
        yield *heading.span(), "heading"
