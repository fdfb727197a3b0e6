"""Cards, substitutions, corners and shots. A fact that is told twice counts once."""

import itertools
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from minicomm.soccer.sheet.clock import soon_after
from minicomm.soccer.sheet.facts import Fact, Goal, RedCard, Substitution
from minicomm.soccer.sheet.names import Entry

Sides = Mapping[str, str]
SURE = 0.9  # the confidence that half a substitution needs: "comes off" has other meanings
BRACKETS = re.compile(r"\([^()]*\)")


def find_cards(entries: Sequence[Entry], sides: Sides, words: Mapping[str, str]) -> tuple[list[Fact], list[RedCard]]:
    """Each player's first yellow card, and the red ones. A coach's card is not on the sheet."""
    yellow: dict[str, Fact] = {}
    red: dict[str, RedCard] = {}
    for entry in entries:
        says_second = bool(re.search(words["second_yellow"], entry.commentary.text, re.IGNORECASE))
        sent_off = _carded(entry, entry.events("RedCard"), words["and"])
        for player in dict.fromkeys(sent_off + _carded(entry, entry.events("YellowCard"), words["and"])):
            fact = _fact(entry, player, sides)
            again = says_second and player in yellow and yellow[player].line != fact.line
            if player in sent_off or again:
                red.setdefault(player, RedCard(**vars(fact), second_yellow=says_second))
            else:
                yellow.setdefault(player, fact)
    return list(yellow.values()), list(red.values())


def _carded(entry: Entry, cards: list[int], conjunction: str) -> list[str]:
    """Those whom the cards name; failing that, whoever fouled, or the first player in the entry."""
    if not cards or entry.arguments(cards, "ARG1", "Coach"):
        return []
    linked = entry.arguments(cards, "ARG1") or entry.arguments(cards, "ARG0")
    if subjects := entry.subjects():
        linked = [i for i in linked if i in subjects] or subjects[:1]
    players = linked or entry.arguments(entry.events("Foul"), "ARG0")[:1] or entry.named("Player")[:1]
    return [entry.names[i] for first in players for i in _coordinated(entry, first, conjunction)]


def find_substitutions(entries: Sequence[Entry], sides: Sides, conjunction: str) -> list[Substitution]:
    """Those who come on, paired in order with those who go off. A later entry may supply the missing half."""
    found: list[Substitution] = []
    for entry in entries:
        changes, told = entry.events("Substitution"), entry.commentary
        for on, off in itertools.zip_longest(*_on_and_off(entry, changes, conjunction)):
            clubs = [entry.names[i] for i in entry.arguments(changes, "ARG2", "Team")]
            team = next((sides[name] for name in (off, on, *clubs) if name in sides), None)
            if on and off and len({sides.get(on), sides.get(off)} - {None}) == 2:
                continue  # opponents
            found = [old for old in found if not (on and off and (old.on, old.off) == (off, on))]  # that was team news
            same = [i for i, old in enumerate(found) if (on and old.on == on) or (off and old.off == off)]
            if not same:
                found.append(Substitution(on, off, team, told.minute or None, told.line))
            elif on and off and not ((old := found[same[0]]).on and old.off):
                found[same[0]] = replace(old, on=on, off=off, team=team)
    return found


def _on_and_off(entry: Entry, changes: list[int], conjunction: str) -> tuple[list[str], list[str]]:
    whole = [i for i in changes if entry.arguments([i], "ARG0") and entry.arguments([i], "ARG1")]
    if not whole and all((entry.commentary.spans[i].confidence or 1) < SURE for i in changes):
        return [], []
    changes = whole[-1:] if len(entry.subjects()) == 1 and whole else whole or changes
    votes: Counter[str] = Counter()
    for role, vote in ("ARG0", 1), ("ARG1", -1):
        for first in entry.arguments(changes, role):
            votes.update({entry.names[i]: vote for i in _coordinated(entry, first, conjunction)})
    players = list(dict.fromkeys(entry.names[i] for i in entry.named("Player")))
    on, off = ([name for name in players if sign * votes[name] > 0] for sign in (1, -1))
    if len(players) == 2 and len(on + off) == 1:  # the other one can only be the other half
        other = [name for name in players if not votes[name]]
        return on or other, off or other
    return on, off


def _coordinated(entry: Entry, member: int, conjunction: str) -> list[int]:
    """A player with those listed beside them: "Hart, Cole and Moss". A link reaches only one of a list."""
    lists: list[tuple[list[int], bool]] = []  # with whether "and" has closed it
    for player in entry.named("Player"):
        gap = BRACKETS.sub("", entry.between(lists[-1][0][-1], player)).strip().lower() if lists else None
        if gap in (",", conjunction, f", {conjunction}", "&") and not lists[-1][1]:
            lists[-1] = [*lists[-1][0], player], gap != ","
        else:
            lists.append(([player], False))
    return next((players for players, closed in lists if closed and member in players), [member])


def find_corners(entries: Sequence[Entry], sides: Sides) -> list[Fact]:
    """One for each corner that is won. The entry in which it is then taken, or announced, adds none."""
    found: list[Fact] = []
    last, last_named = None, False
    for numbered in enumerate(entries):
        entry = numbered[1]
        if not (corners := entry.events("Corner")):
            continue
        winners = entry.arguments(corners, "ARG2", "Team") + entry.arguments(corners, "ARG2")
        takers = entry.arguments(corners, "ARG0") + entry.arguments(corners, "ARG0", "Team")
        attackers = entry.named("Team")[:1] or entry.arguments(entry.events("Shot") + entry.events("Cross"), "ARG0")
        team = next((sides[entry.names[i]] for i in winners + takers + attackers if entry.names[i] in sides), None)
        named = bool(entry.named("Team")) and not takers
        follows = last and soon_after(last, numbered, minutes=1, entries=1) and found[-1].team in (team, None)
        if follows and (takers or not last_named):
            found[-1], last = replace(found[-1], team=team), None
        else:
            found.append(Fact(None, team, entry.commentary.minute or None, entry.commentary.line))
            last, last_named = None if takers else numbered, named
    return found


def find_shots(entries: Sequence[Entry], sides: Sides, goals: Sequence[Goal]) -> list[Fact]:
    """Every attempt: one for each player who shoots in an entry, and each goal but an own goal."""
    scored = {goal.line: goal for goal in goals}
    found = []
    for entry in entries:
        shots, goal = entry.events("Shot"), scored.get(entry.commentary.line)
        players = entry.arguments(shots, "ARG0") or (entry.named("Player")[:1] if shots and not goal else [])
        shooters = dict.fromkeys(entry.names[i] for i in players if not goal or entry.names[i] != goal.player)
        found += [_fact(entry, player, sides) for player in shooters]
        found += [Fact(goal.player, goal.team, goal.minute, goal.line)] if goal and not goal.own_goal else []
    return found


def _fact(entry: Entry, player: str, sides: Sides) -> Fact:
    return Fact(player, sides.get(player), entry.commentary.minute or None, entry.commentary.line)
