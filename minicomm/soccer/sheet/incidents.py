"""Cards and substitutions.

A sentence that speaks of a card is a choice: nobody, or one of the entry's people with a colour. A player comes on, and
goes off, at most once, so each of those is a choice among the entries that name them. What is told twice counts once.
"""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from minicomm.soccer.sheet.facts import Fact, RedCard, Substitution
from minicomm.soccer.sheet.model import Choice, SheetModel
from minicomm.soccer.sheet.roster import Roster
from minicomm.soccer.sheet.sides import side_of
from minicomm.soccer.sheet.tokens import MOST_NAMES, Entry, Features, Token, flags, levels, prefixed

CARD_TAGS = ("yellow", "second_yellow", "red", "YellowCard", "RedCard")
CHANGE_TAGS = ("change", "on", "off", "replaces", "replaced", "Substitution")
LIST = re.compile(r"P(?:\([^()]{1,3}\))?(?:[,&]{1,2}P(?:\([^()]{1,3}\))?)*")  # "Hart, Cole (Walsall) and Moss"


class Mention(NamedTuple):
    kind: str  # "yellow", "red", "on" or "off"
    at: int  # the index of its entry
    token: Token
    margin: float = 0.0


Incident = Choice[tuple[Mention, ...]]  # the first option is that nothing happened


def find_incidents(roster: Roster, model: SheetModel) -> tuple[list[Fact], list[RedCard], list[Substitution]]:
    """The yellow cards, red cards and substitutions."""

    def who(mentions: Sequence[Mention]) -> list[tuple[str, str, bool]]:
        return [(own.kind, own.token.name, own.token.side < 0) for own in mentions]

    def fact(kind: str, *mentions: Mention) -> Fact:
        side = max((own.token.side for own in mentions), key=abs)
        confidence = model.confidence(kind, min(own.margin for own in mentions), abs(side), len(mentions) - 1)
        return roster.fact(mentions[0].at, mentions[0].token.name, side_of(side), confidence)

    choices = chain(card_choices(roster.entries), change_choices(roster.entries))
    decided = (model.decide(choice, lambda one, other: who(one) == who(other)) for choice in choices)
    told = [own._replace(margin=margin) for mentions, margin in decided for own in mentions]
    told.sort(key=lambda own: own.margin)
    surest = sorted(dict(zip(who(told), told)).values(), key=lambda own: (own.at, own.token.start))
    yellow, red, on, off = ([own for own in surest if own.kind == kind] for kind in ("yellow", "red", "on", "off"))
    subs, sent_off = [], {(own.token.name, own.at) for own in red}
    for pair in sorted(pair_changes(on, off), key=lambda pair: min(own.at for own in pair if own)):
        where = fact("substitution", *filter(None, pair))
        first, second = (own.token.name if own else None for own in pair)
        margin = min(own.margin for own in pair if own)
        if all(pair) or model.confidence("substitution", margin, 1, 0) > 0.5:  # a half is often none, whatever its side
            subs.append(Substitution(first, second, where.team, where.minute, where.line, where.confidence))
    twice = {own.at for own in red if "second_yellow" in roster.entries[own.at].tags}
    reds = [RedCard(**vars(fact("card", own)), second_yellow=own.at in twice) for own in red]
    return [fact("card", own) for own in yellow if (own.token.name, own.at) not in sent_off], reds, subs


def _entries_with(entries: Sequence[Entry], tags: tuple[str, ...]) -> Iterator[tuple[int, Entry, list[int], Features]]:
    """The index, the places of these tags, and the features of each entry that has some."""
    timed = [i for i, entry in enumerate(entries) if entry.minute and entry.minute[0]]
    starts = [i for i, entry in enumerate(entries[: len(entries) // 3]) if "kick_off" in entry.tags]
    for i, entry in enumerate(entries):
        if places := [n for n, token in enumerate(entry.tokens) if any(tag.split()[0] in tags for tag in token.tags)]:
            found = {
                "fact": 1.0,
                "before play": i < (timed[:1] or starts[-1:] or [0])[0],
                "untimed": bool(timed) and not entry.minute,
            }
            found |= (
                flags("has", entry.tags, 0.4)
                | flags("opens", entry.opening)
                | levels("tokens", len(entry.tokens), (12, 25, 50))
            )
            yield i, entry, places, found | levels("minute", sum(entry.minute or ()), (1, 40))


def _appearances(entries: Sequence[Entry]) -> dict[str, list[int]]:
    """For each name, the entries in which it takes part in some event."""
    seen = defaultdict(list)
    for i, entry in enumerate(entries):
        for name in {entry.tokens[place].name for place in entry.links}:
            seen[name].append(i)
    return seen


def _when_seen(seen: Sequence[int], i: int) -> Features:
    before, after = bisect_left(seen, i), len(seen) - bisect_left(seen, i + 1)
    return levels("seen before", before, (1, 3)) | levels("seen after", after, (1, 2, 4))


def card_choices(entries: Sequence[Entry]) -> Iterator[Incident]:
    """One for each sentence with a word for a card."""
    seen, carded = _appearances(entries), set[str]()
    for i, entry, places, about in _entries_with(entries, CARD_TAGS):
        groups = [
            [place for place in range(*found.span()) if entry.shapes[place] == "P"]
            for found in LIST.finditer(entry.shapes)
        ]
        groups = [
            *([place] for place in entry.named("P")[:MOST_NAMES]),
            *(own for own in groups[:MOST_NAMES] if 1 < len(own) < 4),
        ]
        sentences = {entry.sentences[place]: place for place in reversed(places[:MOST_NAMES])}
        for sentence, word in sentences.items():
            tags = {tag for token, n in zip(entry.tokens, entry.sentences) if n == sentence for tag in token.tags}
            card = about | flags("sentence", tags) | prefixed("word", entry.context(word, word + 1))
            card[f"word={entry.tokens[word].word}"] = 1
            options, features = list[tuple[Mention, ...]]([()]), list[Features]([{}])
            for group in groups:
                name = entry.tokens[group[0]].name
                who = entry.context(group[0], group[-1] + 1) | entry.roles(group[-1]) | entry.bearing(group[0], word)
                who |= {
                    "several": len(group) > 1,
                    "one of several": len(group) == 1 and "P&P" in entry.shapes[max(group[0] - 2, 0) : group[0] + 3],
                }
                own = (
                    card
                    | _when_seen(seen[name], i)
                    | {f"carded {name in carded} {'second_yellow' in tags}": 1.0}
                    | prefixed("who", entry.roles(group[-1]))
                )
                for colour in "yellow", "red":
                    options.append(tuple(Mention(colour, i, entry.tokens[place]) for place in group))
                    features.append(who | card | prefixed(colour, own, 0.7))
            yield Choice("card", options, features)
        carded |= {entry.tokens[place].name for place in entry.named("P")}


def change_choices(entries: Sequence[Entry]) -> Iterator[Incident]:
    """When each player came on, and when they went off. Those of a list share its context, and its links."""
    seen, found = _appearances(entries), defaultdict[tuple[str, bool], dict[int, tuple[Token, Features]]](dict)
    bench = {t.name: "bench" in e.opening for e in entries for t in e.tokens if "in a line-up" in t.tags}
    for i, entry, _, about in _entries_with(entries, CHANGE_TAGS):
        lists = list(LIST.finditer(entry.shapes))
        for n, listed in enumerate(lists):
            places = [place for place in range(*listed.span()) if entry.shapes[place] == "P"]
            shared = about | entry.context(*listed.span()) | {"first": not n, "last": n == len(lists) - 1}
            shared |= {name: 1.0 for place in places for name in entry.roles(place) if not name.startswith("is")}
            shared |= flags("is", set.intersection(*(entry.tokens[place].tags for place in places))) | levels(
                "lists", len(lists), (2, 3, 5)
            )
            for token in (entry.tokens[place] for place in places if "in a line-up" not in entry.tokens[place].tags):
                earlier = found[token.name, token.side < 0]
                own = {f"on the bench {bench.get(token.name)}": 1.0, "told before": len(earlier) > (i in earlier)}
                earlier[i] = token, shared | own | _when_seen(seen[token.name], i) | earlier.get(i, (token, {}))[1]
    for mentions in found.values():
        for kind in "on", "off":
            options = [(Mention(kind, i, token),) for i, (token, _) in mentions.items()]
            yield Choice(kind, [(), *options], [{}, *(own for _, own in mentions.values())])


def pair_changes(on: Sequence[Mention], off: Sequence[Mention]) -> Iterator[tuple[Mention | None, Mention | None]]:
    """Those who come on, each with the first who goes off for that side in the same entry, or else in a neighbour."""
    waiting: dict[tuple[int, int | None], deque[Mention]] = defaultdict(deque)
    for mention in off:
        waiting[mention.at, side_of(mention.token.side)].append(mention)
    left = on
    for step in 0, -1, 1:
        unpaired = []
        for mention in left:
            side = side_of(mention.token.side)
            sides = [side, None] + ([0, 1] if side is None or (not step and abs(mention.token.side) < 1) else [])
            if queue := next(filter(None, (waiting[mention.at + step, own] for own in sides)), None):
                yield mention, queue.popleft()
            else:
                unpaired.append(mention)
        left = unpaired
    yield from ((mention, None) for mention in left)
    yield from ((None, mention) for queue in waiting.values() for mention in queue)
