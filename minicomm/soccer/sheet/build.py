"""The sheet of one match, from its extracted commentaries.

>>> from minicomm.soccer import shipped_extractor
>>> lines = ["Booking for Tom Reed (Walsall).", "GOAL! Dunn (Leeds) heads home.", "That goal has lifted Leeds."]
>>> sheet = match_sheet(shipped_extractor("en").extract(lines), "en", teams=["Walsall", "Leeds"])
>>> sheet.score, sheet.goals[0].player, sheet.yellow[0].team
({'Walsall': 0, 'Leeds': 1}, 'Dunn', 'Walsall')
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from minicomm.soccer.languages import load_language
from minicomm.soccer.schema import Commentary
from minicomm.soccer.sheet.clock import before_shoot_out, by_minute, is_timed
from minicomm.soccer.sheet.facts import Sheet
from minicomm.soccer.sheet.goals import find_goals
from minicomm.soccer.sheet.incidents import find_cards, find_corners, find_shots, find_substitutions
from minicomm.soccer.sheet.names import Entry, Lineups, full_names, key, name_entries
from minicomm.soccer.sheet.sides import find_sides, find_teams
from minicomm.soccer.sheet.words import load_words

MAX_ENTRIES = 5000  # of one match; a feed has about a hundred, and a transcript a thousand


class Roster(NamedTuple):
    """Who is who in a match: its entries with their names, its two teams, and the team of each name."""

    entries: list[Entry]
    teams: list[str]
    sides: dict[str, str]


def match_sheet(
    match: Sequence[Commentary], language: str, teams: Sequence[str] = (), lineups: Lineups | None = None
) -> Sheet:
    """The score, scorers, cards, substitutions, corners and shots that labelled commentaries report.

    `teams` (home and away) and `lineups` (each team's players) settle what would be inferred from the text.
    """
    entries, teams, sides = find_roster(match, language, teams, lineups)
    words = load_words(language)
    orders = [by_minute(entries)] if is_timed(entries) else [entries, entries[::-1]]
    played = [before_shoot_out(order, words["shoot_out"]) for order in orders]
    tallies = [find_goals(order, teams, sides, words) for order in played]
    play, tally = max(zip(played, tallies), key=lambda pair: pair[1].fit)  # newest first, if the scores say so
    yellow, red = find_cards(play, sides, words)
    nameless = [] if len(teams) == 2 else ["the text does not name both teams; give their names"]
    return Sheet(
        match=match[0].match,
        score=dict(zip(teams, tally.score)),
        goals=tuple(tally.goals),
        yellow=tuple(yellow),
        red=tuple(red),
        subs=tuple(find_substitutions(play, sides, words["and"])),
        corners=tuple(find_corners(play, sides)),
        shots=tuple(find_shots(play, sides, tally.goals)),
        warnings=(*nameless, *tally.warnings),
    )


def find_roster(
    match: Sequence[Commentary], language: str, teams: Sequence[str] = (), lineups: Lineups | None = None
) -> Roster:
    """Resolve the names of one match. Commentaries that were not read from a file are numbered from 1."""
    check_size(match)
    if isinstance(teams, str) or (teams and (len(teams) != 2 or len({key(team) for team in teams} - {()}) != 2)):
        raise ValueError("expected the names of two different teams, home and away")
    match = [replace(item, line=item.line or number) for number, item in enumerate(match, 1)]
    pack, lineups = load_language(language), lineups or {}
    teams = list(teams or (lineups if len(lineups) == 2 else find_teams(name_entries(match, pack, [], {}))))
    listed = full_names(list(lineups), teams, by_prefix=True)
    lineups = {listed[team]: players for team, players in lineups.items()}
    entries = name_entries(match, pack, teams, lineups)
    return Roster(entries, teams, find_sides(entries, teams, lineups))


def check_size(match: Sequence[Commentary]) -> None:
    """Refuse what cannot be one match."""
    if not 0 < len(match) <= MAX_ENTRIES:
        raise ValueError(f"a match has 1 to {MAX_ENTRIES:,} commentaries, not {len(match):,}; add a `match` column")
