"""Corners and shots, counted from the extractor's events. No data gives their lines, so nothing here is learned."""

from collections.abc import Iterator, Sequence

from minicomm.soccer.sheet.facts import Fact, Goal
from minicomm.soccer.sheet.roster import Roster
from minicomm.soccer.sheet.sides import side_of
from minicomm.soccer.sheet.tokens import Entry, Token


def _linked(entry: Entry, role: str, events: Sequence[str], shapes: str = "PT") -> list[Token]:
    links = sorted(entry.links.items())
    return [
        entry.tokens[i]
        for i, own in links
        if entry.shapes[i] in shapes and any(r == role and e in events for r, e, _ in own)
    ]


def find_corners(roster: Roster) -> list[Fact]:
    """Each corner that is won. The entry in which it is then taken, or announced, adds none."""
    found: list[tuple[int, int | None]] = []
    entries, untaken, announced = roster.entries, False, False
    for i, entry in enumerate(entries):
        if "Corner" not in entry.tags:
            continue
        teams, takers = [entry.tokens[place] for place in entry.named("T")], _linked(entry, "ARG0", ["Corner"])
        names = _linked(entry, "ARG2", ["Corner"]) + takers + (teams[:1] or _linked(entry, "ARG0", ["Shot", "Cross"]))
        side = next((side for token in names if (side := side_of(token.side)) is not None), None)
        follows = False
        if untaken and found[-1][1] in (side, None):
            then, now = entries[found[-1][0]].minute, entry.minute
            follows = sum(now) - sum(then) <= 1 if then and now else i - found[-1][0] <= 1
        if follows and (takers or not announced):
            found[-1], untaken = (found[-1][0], side), False
        else:
            found.append((i, side))
            untaken, announced = not takers, bool(teams) and not takers
    return [roster.fact(i, None, side, _sureness(entries[i], "Kick.Corner")) for i, side in found]


def _sureness(entry: Entry, label: str) -> float:
    """The extractor's own confidence in an entry's best event of this kind."""
    return round(
        max((span.confidence or 1.0 for span in entry.commentary.spans if span.label == label), default=1.0), 3
    )


def find_shots(roster: Roster, goals: Sequence[Goal]) -> Iterator[Fact]:
    """Every attempt: one for each player who shoots in an entry, and each goal but an own goal."""
    scored = {goal.line: goal for goal in goals if goal.player or goal.minute}
    for i, entry in enumerate(roster.entries):
        goal = scored.get(entry.commentary.line)
        first = [entry.tokens[place] for place in entry.named("P")[:1] if "Shot" in entry.tags and not goal]
        for name, token in {token.name: token for token in _linked(entry, "ARG0", ["Shot"], "P") or first}.items():
            if not goal or name != goal.player:
                yield roster.fact(i, name, side_of(token.side), _sureness(entry, "Kick.Shot"))
        if goal and not goal.own_goal:
            yield Fact(goal.player, goal.team, goal.minute, goal.line, confidence=goal.confidence)
