"""Cards, substitutions, corners and shots.

A sentence that speaks of a card is a choice: nobody, or one of the entry's people with a colour. A player comes on, and
goes off, at most once, so each of those is a choice among the entries that name them. What is told twice counts once.
Corners and shots are counted from the extractor's events: no data gives their lines, so they cannot be learned.
"""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

from minicomm.soccer.sheet.facts import Fact, Goal, RedCard, Substitution
from minicomm.soccer.sheet.model import Choice, Features, SheetModel, flags, levels, prefixed
from minicomm.soccer.sheet.roster import Roster
from minicomm.soccer.sheet.sides import side_of
from minicomm.soccer.sheet.tokens import MOST_NAMES, Entry, Token, minutes_apart, tags_of

CARD_TAGS = ("yellow", "second_yellow", "red", "YellowCard", "RedCard")
CHANGE_TAGS = ("change", "on", "off", "replaces", "replaced", "Substitution")
LIST = re.compile(r"P(?:\([^()]{1,3}\))?(?:[,&]{1,2}P(?:\([^()]{1,3}\))?)*")  # "Hart, Cole (Walsall) and Moss"


class Mention(NamedTuple):
    kind: str  # "yellow", "red", "on" or "off"
    at: int  # the index of its entry
    token: Token
    margin: float = 0.0


Incidents = dict[tuple[Mention, ...], Features]  # the options of a choice; the first is that nothing happened


def find_incidents(entries: Sequence[Entry], model: SheetModel) -> list[Mention]:
    """The surest mention of each thing that happened to each person, in the order of the text."""

    def what(mentions: Sequence[Mention]) -> tuple[tuple[str, str, bool], ...]:
        return tuple((own.kind, own.token.name, own.token.side < 0) for own in mentions)

    told = []
    for choice in chain(card_choices(entries), change_choices(entries)):
        mentions, margin = model.decide(choice, lambda one, other: what(one) == what(other))
        told += [own._replace(margin=margin) for own in mentions]
    surest = {what([own]): own for own in sorted(told, key=lambda own: own.margin)}
    return sorted(surest.values(), key=lambda own: (own.at, own.token.start))


def find_cards(told: Sequence[Mention], roster: Roster, model: SheetModel) -> Iterator[Fact]:
    """A red one is a `RedCard`, and the yellow one that comes with it is left out."""
    sent_off = {(own.token.name, own.at) for own in told if own.kind == "red"}
    for kind, at, token, margin in told:
        fact = roster.fact(at, token.name, side_of(token.side), model.confidence("card", margin, abs(token.side)))
        if kind == "red":
            yield RedCard(**vars(fact), second_yellow="second_yellow" in roster.entries[at].tags)
        elif kind == "yellow" and (token.name, at) not in sent_off:
            yield fact


def find_substitutions(told: Sequence[Mention], roster: Roster, model: SheetModel) -> Iterator[Substitution]:
    """Half of one is often none, so it must be likelier than not, whatever its side."""
    for pair in sorted(_paired(told), key=lambda pair: min(own.at for own in pair)):
        margin, side = min(own.margin for own in pair), max((own.token.side for own in pair), key=abs)
        if len(pair) == 2 or model.confidence("substitution", margin, 1, 0) > 0.5:
            confidence = model.confidence("substitution", margin, abs(side), len(pair) - 1)
            fact = roster.fact(pair[0].at, None, side_of(side), confidence)
            who = {own.kind: own.token.name for own in pair}
            yield Substitution(who.get("on"), who.get("off"), fact.team, fact.minute, fact.line, confidence)


def _entries_with(entries: Sequence[Entry], tags: Sequence[str]) -> Iterator[tuple[int, Entry, list[int], Features]]:
    """The index, the places of these tags with any status, and the features of each entry that has some."""
    for i, entry in enumerate(entries):
        if wanted := {tag for tag in entry.tags if tag.split()[0] in tags}:
            places = [place for place, token in enumerate(entry.tokens) if token.tags & wanted]
            yield i, entry, places, entry.features | levels("minute", sum(entry.minute or ()), (0, 1, 40))


def card_choices(entries: Sequence[Entry]) -> Iterator[Choice[tuple[Mention, ...]]]:
    """One for each sentence with a word for a card. Two or three people of a list may be booked together."""
    carded = set[str]()
    for i, entry, words, about in _entries_with(entries, CARD_TAGS):
        groups = [(place, place + 1) for place in entry.places("P")[:MOST_NAMES]]
        groups += [found.span() for found in LIST.finditer(entry.shapes) if 1 < found[0].count("P") < 4][:MOST_NAMES]
        for (start, end), word in {entry.sentence(word): word for word in reversed(words[:MOST_NAMES])}.items():
            tags = tags_of(entry.tokens[start:end])
            card = about | flags("sentence", tags) | prefixed("word", entry.context(word, word + 1))
            card[f"word={entry.tokens[word].word}"] = 1
            options: Incidents = {(): {}}
            for group, colour in product(groups, ("yellow", "red")):
                people = [token for token in entry.tokens[slice(*group)] if token.shape == "P"]
                who = entry.context(*group) | people[-1].roles | entry.bearing(group[0], word)
                who["several"] = len(people) > 1
                own = prefixed(colour, card | {f"carded {people[0].name in carded} {'second_yellow' in tags}": 1}, 0.7)
                options[tuple(Mention(colour, i, token) for token in people)] = card | who | own
            yield Choice("card", options)
        carded |= {token.name for token in entry.named("P")}


def change_choices(entries: Sequence[Entry]) -> Iterator[Choice[tuple[Mention, ...]]]:
    """When each player came on, and when they went off. Those of a list share its context, and its links."""
    seen = defaultdict(list)  # the entries in which a name takes part in an event
    bench: dict[str, bool] = {}  # whether one of a line-up is a substitute
    for i, entry in enumerate(entries):
        for name in {token.name for token in entry.tokens if token.links}:
            seen[name].append(i)
        bench |= {token.name: "bench" in entry.opening for token in entry.tokens if "in a line-up" in token.tags}
    told: dict[tuple[str, bool], dict[int, tuple[Token, Features]]] = defaultdict(dict)
    for i, entry, _, about in _entries_with(entries, CHANGE_TAGS):
        lists = [found.span() for found in LIST.finditer(entry.shapes)]
        for n, (start, end) in enumerate(lists):
            people = [own for own in entry.tokens[start:end] if own.shape == "P" and "in a line-up" not in own.tags]
            shared = about | entry.context(start, end) | levels("lists", len(lists), (2, 3, 5))
            shared |= {f"{role} of {event}": 1.0 for token in people for role, event, _ in token.links}
            shared |= {"first": not n, "last": n == len(lists) - 1}
            for token in people:
                found = shared | {f"on the bench {bench.get(token.name)}": 1.0}
                found |= levels("seen before", bisect_left(seen[token.name], i), (1, 3))
                found |= levels("seen after", len(seen[token.name]) - bisect_left(seen[token.name], i + 1), (1, 2, 4))
                earlier = told[token.name, token.side < 0].get(i, (token, {}))[1]
                told[token.name, token.side < 0][i] = token, found | earlier
    for mentions, kind in product(told.values(), ("on", "off")):
        options: Incidents = {(Mention(kind, i, token),): found for i, (token, found) in mentions.items()}
        yield Choice(kind, {(): {}} | options)


def _paired(told: Sequence[Mention]) -> list[list[Mention]]:
    """Those who come on, each with the first who goes off for that side in the same entry, or else in a neighbour."""
    waiting: dict[tuple[int, int | None], deque[Mention]] = defaultdict(deque)
    for mention in (own for own in told if own.kind == "off"):
        waiting[mention.at, side_of(mention.token.side)].append(mention)
    pairs = {mention: [mention] for mention in told if mention.kind == "on"}
    for step, mention in product((0, -1, 1), pairs):
        side = side_of(mention.token.side)
        unsure = side is None or (not step and abs(mention.token.side) < 1)
        for own in (side, None, 0, 1) if unsure else (side, None):
            if len(pairs[mention]) == 1 and waiting[mention.at + step, own]:
                pairs[mention].append(waiting[mention.at + step, own].popleft())
    return [*pairs.values(), *([mention] for queue in waiting.values() for mention in queue)]


def find_corners(roster: Roster) -> list[Fact]:
    """Each corner that is won. The entry in which it is then taken, or announced, adds none."""
    found: list[tuple[int, int | None]] = []
    entries, untaken, announced = roster.entries, False, False
    for i, entry in enumerate(entries):
        if "Corner" not in entry.tags:
            continue
        teams, takers = entry.named("T"), _linked(entry, "PT", "ARG0 of Corner")
        attackers = teams[:1] or _linked(entry, "PT", "ARG0 of Shot", "ARG0 of Cross")
        sides = (side_of(token.side) for token in _linked(entry, "PT", "ARG2 of Corner") + takers + attackers)
        side = next((own for own in sides if own is not None), None)
        follows = untaken and found[-1][1] in (side, None) and minutes_apart(entries, found[-1][0], i) <= 1
        if follows and (takers or not announced):
            found[-1], untaken = (found[-1][0], side), False
        else:
            found.append((i, side))
            untaken, announced = not takers, bool(teams) and not takers
    return [roster.fact(i, None, side, _sureness(entries[i], "Kick.Corner")) for i, side in found]


def find_shots(roster: Roster, goals: Sequence[Goal]) -> Iterator[Fact]:
    """Every attempt: one for each player who shoots in an entry, and each goal but an own goal."""
    scored = {goal.line: goal for goal in goals if goal.player or goal.minute}
    for i, entry in enumerate(roster.entries):
        goal = scored.get(entry.commentary.line)
        first = entry.named("P")[:1] if "Shot" in entry.tags and not goal else []
        for name, token in {token.name: token for token in _linked(entry, "P", "ARG0 of Shot") or first}.items():
            if not goal or name != goal.player:
                yield roster.fact(i, name, side_of(token.side), _sureness(entry, "Kick.Shot"))
        if goal and not goal.own_goal:
            yield Fact(goal.player, goal.team, goal.minute, goal.line, confidence=goal.confidence)


def _linked(entry: Entry, shapes: str, *roles: str) -> list[Token]:
    return [token for token in entry.named(shapes) if token.roles.keys() & roles]


def _sureness(entry: Entry, label: str) -> float:
    """The extractor's own confidence in an entry's best event of this kind."""
    return round(max((span.confidence or 1 for span in entry.commentary.spans if span.label == label), default=1.0), 3)
