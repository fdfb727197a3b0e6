"""Who is who in a match: its entries in order, its two teams, and each name in full with its side."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from minicomm.soccer.schema import Commentary
from minicomm.soccer.sheet.clock import in_order, order_choice
from minicomm.soccer.sheet.facts import Fact
from minicomm.soccer.sheet.model import SheetModel, shipped_sheet_model
from minicomm.soccer.sheet.names import Lineups, name_entries, teams_meant
from minicomm.soccer.sheet.sides import find_sides, stated_sides, with_hosts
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


def find_roster(
    match: Sequence[Commentary],
    language: str,
    teams: Sequence[str] = (),
    lineups: Lineups | None = None,
    model: SheetModel | None = None,
) -> Roster:
    """Resolve the names of one match. Commentaries that were not read from a file are numbered from 1."""
    check_size(match)
    if isinstance(teams, str) or (teams and (len(teams) != 2 or len({key(team) for team in teams} - {()}) != 2)):
        raise ValueError("expected the names of two different teams, home and away")
    model, lineups, margin = model or shipped_sheet_model(), lineups or {}, np.inf
    numbered = (replace(item, line=item.line or number) for number, item in enumerate(match, 1))
    entries = [tokenise(item, language) for item in numbered]
    entries = in_order(entries, model.decide(order_choice(entries, language))[0])
    if not (teams := teams or [*lineups] * (len(lineups) == 2)):

        def same(one: Sequence[str], other: Sequence[str]) -> bool:
            return (
                len(one) == len(other) == len({side for a in one for side in teams_meant(key(a), other, language)[:1]})
            )

        teams, margin = model.decide(team_choice(entries, language), same)
    lineups = _own_lineups(lineups, teams, entries, language) if lineups else {}
    return Roster(resolve_names(entries, teams, lineups, language, model), teams, language, margin)


def resolve_names(
    entries: Sequence[Entry], teams: Sequence[str], lineups: Lineups, language: str, model: SheetModel
) -> list[Entry]:
    """The entries with a token for each name, which has its side."""
    entries, shared = name_entries(entries, teams, lineups, language)
    entries = [with_hosts(entry, teams) for entry in entries]
    _mark_people(entries)
    find_sides(entries, stated_sides(entries, teams, lineups), shared, model)
    return entries


def _mark_people(entries: Sequence[Entry]) -> None:
    """Tag those who are named only once, and those who keep goal."""
    people = [(own.tokens[i], own.links.get(i, [])) for own in entries for i in own.named("P")]
    named = Counter(token.name for token, _ in people)
    saves = Counter(token.name for token, links in people if any(link[:2] == ("ARG0", "Save") for link in links))
    for token, _ in people:
        token.tags |= {"named once"} if named[token.name] == 1 else set()
        token.tags |= {"keeper"} if 4 * saves[token.name] > named[token.name] else set()


def _own_lineups(lineups: Lineups, teams: Sequence[str], entries: Sequence[Entry], language: str) -> Lineups:
    """The line-ups of these teams, under their names. Those of another match are refused."""
    words = {token.word for entry in entries for token in entry.tokens if token.shape == "C"}
    people = {
        key(e.commentary.words(span))[-1:] for e in entries for span in e.commentary.spans if span.label == "Player"
    }
    own = {}
    for team, players in lineups.items():
        if not (sides := teams_meant(key(team), teams, language)):
            if len(lineups) > 2:
                continue
            raise ValueError(f"the line-up of {team} is of another match: this is {' against '.join(teams)}")
        named = sum(bool(words.intersection(key(player)[-1:])) for player in players)
        expected = min(len(players), len(people) // 2)
        if 4 * named < expected and (expected >= ENOUGH_PLAYERS or words.isdisjoint(key(team))):
            raise ValueError(f"the line-up of {team} is of another match: the text names {named} of its {len(players)}")
        own[teams[sides[0]]] = players
    if not own:
        raise ValueError(f"no line-up is of this match, {' against '.join(teams) or 'whose teams are not named'}")
    return own


def check_size(match: Sequence[Commentary]) -> None:
    """Refuse what cannot be one match."""
    if not 0 < len(match) <= MAX_ENTRIES:
        raise ValueError(f"a match has 1 to {MAX_ENTRIES:,} commentaries, not {len(match):,}; add a `match` column")
