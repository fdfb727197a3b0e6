"""A match made ready for reading: its entries in order, its two teams, and each name in full with its side."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from minicomm.soccer.schema import Commentary
from minicomm.soccer.sheet.facts import Fact
from minicomm.soccer.sheet.inputs import Lineups
from minicomm.soccer.sheet.model import Choice, SheetModel, shipped_sheet_model
from minicomm.soccer.sheet.names import name_entries, tagged_names, teams_meant
from minicomm.soccer.sheet.scores import stated_scores
from minicomm.soccer.sheet.sides import find_sides, stated_sides
from minicomm.soccer.sheet.teams import team_choice
from minicomm.soccer.sheet.tokens import Entry, key, tokenise

MAX_ENTRIES = 5000  # of one match; a feed has about a hundred, and a transcript a thousand
ENOUGH_PLAYERS = 8  # of a line-up and of a text, to expect one name in both


@dataclass(frozen=True)
class Roster:
    entries: list[Entry]
    teams: Sequence[str]  # home and away, as far as they are known
    language: str
    margin: float = np.inf  # of the teams, over any other two

    def team(self, side: int | None) -> str | None:
        return self.teams[side] if side is not None and side < len(self.teams) else None

    def fact(self, index: int, player: str | None, side: int | None, confidence: float) -> Fact:
        """What a player did in that entry."""
        told = self.entries[index].commentary
        return Fact(player, self.team(side), told.minute or None, told.line, confidence=confidence)


def check_size(match: Sequence[Commentary]) -> None:
    """Refuse what cannot be one match."""
    if not 0 < len(match) <= MAX_ENTRIES:
        raise ValueError(f"a match has 1 to {MAX_ENTRIES:,} commentaries, not {len(match):,}; add a `match` column")


def find_roster(
    match: Sequence[Commentary],
    language: str,
    teams: Sequence[str] = (),
    lineups: Lineups | None = None,
    model: SheetModel | None = None,
) -> Roster:
    """Resolve the names of one match. Commentaries that were not read from a file are numbered from 1."""

    def same(one: Sequence[str], other: Sequence[str]) -> bool:
        sides = {side for team in one for side in teams_meant(key(team), other, language)[:1]}
        return len(one) == len(other) == len(sides)

    check_size(match)
    if isinstance(teams, str) or (teams and (len(teams) != 2 or len({key(team) for team in teams} - {()}) != 2)):
        raise ValueError("expected the names of two different teams, home and away")
    model, lineups, margin = model or shipped_sheet_model(), lineups or {}, np.inf
    entries = [tokenise(replace(item, line=item.line or number), language) for number, item in enumerate(match, 1)]
    entries = in_order(entries, model.decide(order_choice(entries, language))[0])
    if not teams:
        teams, margin = (
            ([*lineups], margin) if len(lineups) == 2 else model.decide(team_choice(entries, language), same)
        )
    lineups = _own_lineups(lineups, teams, entries, language) if lineups else {}
    return Roster(resolve_names(entries, teams, lineups, language, model), teams, language, margin)


def resolve_names(
    entries: Sequence[Entry], teams: Sequence[str], lineups: Lineups, language: str, model: SheetModel
) -> list[Entry]:
    """The entries with a token for each name, which has its side and its tags; and with their periods."""
    entries = name_entries(entries, teams, (name for own in lineups.values() for name in own), language)
    people = [token for entry in entries for token in entry.named("P")]
    named = Counter(token.name for token in people)
    saves = Counter(token.name for token in people if "ARG0 of Save" in token.roles)
    for token in people:
        token.tags |= {"named once"} if named[token.name] == 1 else set()
        token.tags |= {"keeper"} if 4 * saves[token.name] > named[token.name] else set()
    find_sides(entries, stated_sides(entries, teams, lineups), model)
    timed = [i for i, entry in enumerate(entries) if entry.minute and entry.minute[0]]
    starts = timed[:1] or [i for i, entry in enumerate(entries[: len(entries) // 3]) if "kick_off" in entry.tags]
    for i, entry in enumerate(entries):
        entry.period["before play"] = bool(starts) and i < starts[-1]
        entry.period |= {"after play": i > timed[-1], "untimed": not entry.minute} if timed else {}
    return entries


def order_choice(entries: Sequence[Entry], language: str) -> Choice[int]:
    """Oldest first (+1) or newest first (-1), for a feed without minutes: where each kind of entry stands in it."""
    places = defaultdict(list)
    for place, entry in zip(np.linspace(-1, 1, len(entries)), entries):
        for tag in entry.tags:
            places[tag].append(place)
    found = {f"has {tag}": float(np.mean(own)) for tag, own in places.items()}
    goals = [entry for entry in entries if "Goal" in entry.tags or entry.opening & {"goal", "half_time", "full_time"}]
    found["goals"] = 3 * _trend([sum(score) for entry in goals for score, *_ in stated_scores(entry, language)[:1]])
    return Choice("order", {1: found | {"as given": 1}, -1: {name: -value for name, value in found.items()}})


def in_order(entries: Sequence[Entry], way: int) -> list[Entry]:
    """Oldest first, by the minutes, or else the `way` that the feed runs. An entry without one keeps its place."""
    way = int(np.sign(_trend([entry.minute for entry in entries if entry.minute]))) or way
    last, places = (0, 0), {}
    for entry in entries[::way]:
        whistle = entry.opening & {"half_time", "full_time"} and entry.minute and entry.minute[0] == last[0]
        places[entry] = last = last if whistle else entry.minute or last  # "45' Half-time" follows "45+2' Goal"
    return sorted(places, key=places.__getitem__)


def _trend(values: Sequence[Any]) -> float:
    """From +1 if they only rise, to -1 if they only fall."""
    steps = [1 if a < b else -1 for a, b in pairwise(values) if a != b]
    return sum(steps) / max(len(steps), 1)


def _own_lineups(lineups: Lineups, teams: Sequence[str], entries: Sequence[Entry], language: str) -> Lineups:
    """The line-ups of these teams, under their names. Those of another match are refused."""
    words = {token.word for entry in entries for token in entry.named("C")}
    people = {entry.words(end - 1, end) for entry in entries for _, end, use in tagged_names(entry) if use == "Player"}
    own = defaultdict[str, list[str]](list)
    for team, players in lineups.items():
        if sides := teams_meant(key(team), teams, language):
            named = sum(bool(words.intersection(key(player)[-1:])) for player in players)
            expected, size = min(len(players), len(people) // 2), len(players)
            if 4 * named < expected and (expected >= ENOUGH_PLAYERS or words.isdisjoint(key(team))):
                raise ValueError(f"the line-up of {team} is of another match: the text names {named} of its {size}")
            own[teams[sides[0]]] += players
        elif len(lineups) <= 2:
            raise ValueError(f"the line-up of {team} is of another match: this is {' against '.join(teams)}")
    if not own:
        raise ValueError(f"no line-up is of this match, {' against '.join(teams) or 'whose teams are not named'}")
    return own
