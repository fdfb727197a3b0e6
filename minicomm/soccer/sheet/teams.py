"""Which two teams play: a choice among pairs of the names that the text uses as it would a team's, home team first.

A preview names many clubs, and the extractor takes "Young Boys" for a player. But the two that play stand on both sides
of the score, head the line-ups, and are named all through the match.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations

from minicomm.soccer.sheet.model import Choice
from minicomm.soccer.sheet.names import LINE_UP, shortens, spot, tagged_names, teams_meant, words_of
from minicomm.soccer.sheet.tokens import Entry, Features, Key, flags, levels

CANDIDATES = 12
NAME = r"(n?C(?:[Cp&]{0,4}C)?n?)"
PATTERNS = {
    "round a score": re.compile(rf"{NAME}\(?d[-:]d\)?{NAME}"),
    "with goals each": re.compile(rf"{NAME}d(?:\(d\))?[,-]?{NAME}d(?!-)"),
    "versus": re.compile(rf"{NAME}[v-]{NAME}"),
}
BRACKETED = re.compile(rf"C\({NAME}\)")
COUNTS, SHARES = (1, 2, 4, 8, 16), (0.1, 0.25, 0.5, 0.75, 1.0)


def team_choice(entries: Sequence[Entry], language: str) -> Choice[tuple[str, ...]]:
    """Every ordered pair of candidates, each one alone, and none."""
    evidence: dict[Key, Counter[str]] = defaultdict(Counter)
    spelling: dict[Key, str] = {}
    for entry in entries:
        for start, end, how in _uses(entry):
            evidence[name := words_of(entry, start, end)][how] += 1
            spelling[name] = min(entry.written(start, end), spelling.get(name, "A"), key=str.isupper)
    mentions = [[(words_of(entry, *own), *own) for own in spot(entry, evidence)] for entry in entries]
    counts = Counter(name for own in mentions for name, _, _ in own)
    likely = {name for name in counts if evidence[name].keys() - {"Player", "Coach", "Referee"}}
    common = [name for name, _ in counts.most_common() if name in likely][: 5 * CANDIDATES]
    forms = {name: [form for form in common if teams_meant(form, [spelling[name]], language, False)] for name in common}
    weight = {name: counts[name] + sum(counts[form] for form in forms[name]) for name in common}
    initials = {name: ("".join(word[0] for word in name),) for name in common if len(name) > 2}
    usual = [name for name in common if name not in initials or counts[initials[name]] <= counts[name]]  # PSG, QPR
    candidates = sorted(usual, key=lambda name: -weight[name] * (1 + (counts[name] > 1)))[:CANDIDATES]

    together: dict[tuple[Key, Key], Counter[str]] = defaultdict(Counter)
    for entry, own in zip(entries, mentions):
        teams = [mention for mention in own if mention[0] in forms]
        for (first, _, end), (second, start, _) in zip(teams, teams[1:]):
            gap, scored = entry.shapes[end:start], "d" in entry.shapes[end : start + 6]
            ways = [f"gap {gap}", f"gap={' '.join(words_of(entry, end, start))}"] if len(gap) < 5 else ["in one entry"]
            if len(gap) < 5:
                ways += [
                    f"scored {scored} {tag}" for tag in {"", *(entry.opening | entry.tags & {"elsewhere", "welcome"})}
                ]
            together[first, second].update(ways)

    def alone(name: Key) -> Features:
        found = levels("share", weight[name] / max(weight.values()), SHARES) | levels("named", counts[name], COUNTS)
        found |= levels("words", len(name), (2, 3, 4)) | levels(
            "as team", evidence[name]["Team"] / counts[name], SHARES
        )
        tenths = {10 * i // len(entries) for i, own in enumerate(mentions) for form, *_ in own if form in forms[name]}
        found |= levels("spread", len(tenths), range(2, 11, 2))
        for how in "bracketed", "heading", *PATTERNS:
            found |= levels(f"itself {how}", evidence[name][how], (1, 2))
            found |= levels(how, sum(evidence[form][how] for form in forms[name]), (1, 2, 8))
        found["initials"] = name in initials.values()
        fuller = [other for other in common if other != name and shortens(name, other) and evidence[other]["Team"]]
        return found | levels("has a fuller name", sum(counts[other] for other in fuller), (1, 2, 4))

    def paired(home: Key, away: Key) -> Features:
        found = Counter(single[home]) + Counter(single[away])
        one, other = ({*forms[name]} - {*forms[rival]} | {name} for name, rival in ((home, away), (away, home)))
        ahead = sum((together[a, b] for a in one for b in other if (a, b) in together), Counter[str]())
        behind = sum((together[b, a] for a in one for b in other if (b, a) in together), Counter[str]())
        found.update(flags("home first", ahead) | flags("either first", ahead | behind))
        found.update(levels("together", (ahead + behind).total(), COUNTS))
        first = next(name for own in mentions for name, _, _ in own if name in one | other)
        return {**found, "named first": first in one, "one team": home in forms[away] or away in forms[home]}

    single = {name: alone(name) for name in candidates}
    pairs = list(permutations(candidates, 2))
    options = [tuple(spelling[name] for name in names) for names in [*pairs, *zip(candidates), ()]]
    return Choice(
        "teams", options, [*(paired(*pair) for pair in pairs), *(own | {"single": 1} for own in single.values()), {}]
    )


def _uses(entry: Entry) -> Iterator[tuple[int, int, str]]:
    """The start and end of each name, with the extractor's label or the pattern that it stands in."""
    yield from tagged_names(entry)
    for how, pattern in PATTERNS.items():
        for found in pattern.finditer(entry.shapes):
            yield from ((*found.span(group), how) for group in (1, 2))
    yield from ((*found.span(1), "bracketed") for found in BRACKETED.finditer(entry.shapes))
    if LINE_UP.search(entry.shapes) and (heading := re.match(NAME, entry.shapes)):
        yield *heading.span(), "heading"
