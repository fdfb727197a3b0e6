"""Distant supervision (Mintz et al. 2009): a match's official facts correct a tagger's labels of its commentary.

The facts say who scored, was booked or came on, but not in which entry. So the entry that names the scorer and sounds
most like a goal is taken for it, and the goals that the tagger saw elsewhere become shots, or did not happen.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from minicomm.soccer import Commentary, Link, Span
from minicomm.soccer.sheet.tokens import key

SCORELINE = re.compile(r"(?<![\d:.-])(\d) ?[-–:] ?(\d)(?![\d:-]|[.,]\d)")
CHEER = re.compile(r"^\W*(it's (a|an own) |own )?go+a+l+\b(?! kick)|\bscores\b|\bown goal\b", re.IGNORECASE)
IN_THE_NET = re.compile(r"\b(into|inside|in off|of) the [\w -]{0,16}(net|corner|post|goal)\b|\bhome\b|\bpast\b", re.I)
NO_GOAL = re.compile(r"\b(sav(e|es|ed)|den(y|ies|ied)|wide|over the|blocked|disallowed|no goal|offside)\b", re.I)
CHANGE = re.compile(r"substitut|replac|change|\bway for|\b(on|off) for|\bplace\b", re.IGNORECASE)
TEAM_NEWS = re.compile(r"changes? (from|to the)|line-?up|starting|midweek|last week", re.IGNORECASE)
SCORING = {"goal", "goals", "score", "scores", "scored", "scoring", "net", "opener", "equaliser", "lead", "winner"}


def corrected(match: Sequence[Commentary], facts: dict[str, Any]) -> list[Commentary]:
    """The entries that report a fact or that the facts contradict, relabelled."""
    named = [_with_teams(item, facts["score"]) for item in match]
    scorers = _goal_entries(named, [goal["player"] for goal in facts["goals"]])
    booked, sent_off = ([card["player"] for card in facts[colour]] for colour in ("yellow", "red"))
    kept = []
    for i, (before, item) in enumerate(zip(match, named)):
        item = _as_goal(item, scorers[i]) if i in scorers else _as_no_goal(item, list(scorers.values()))
        item = _with_substitution(_with_card(item, booked, sent_off), facts["subs"])
        if item != before or any(span.label.endswith(("Goal", "Card", "Substitution")) for span in item.events):
            kept.append(item)
    return kept


def _mentions(item: Commentary, name: str) -> list[int]:
    """The spans whose last word is one of the name's: official names are longer than a commentator's."""
    words = [set(key(item.words(span))[-1:]) if span.label == "Player" else set() for span in item.spans]
    return [i for i, last in enumerate(words) if last & set(key(name)[1:] or key(name))]


def _events(item: Commentary, *labels: str) -> list[int]:
    return [i for i, span in enumerate(item.spans) if span.label.endswith(labels) and span.status == "happened"]


def _edited(item: Commentary, changes: dict[int, Span]) -> Commentary:
    return replace(item, spans=tuple(changes.get(i, span) for i, span in enumerate(item.spans)))


def _linked(item: Commentary, events: Iterable[int], role: str, players: Sequence[int]) -> Commentary:
    """Each event with the nearest of the players in this role, and in no other."""
    links = list(item.links)
    for event in events:
        player = min(players, key=lambda i: abs(item.spans[i].start - item.spans[event].start))
        links = [link for link in links if link.event != event or (link.role != role and link.argument != player)]
        links.append(Link(event, player, role))
    return replace(item, links=tuple(links))


def _without(item: Commentary, gone: Sequence[int]) -> Commentary:
    index = {old: new for new, old in enumerate(i for i in range(len(item.spans)) if i not in gone)}
    links = [link for link in item.links if link.event in index and link.argument in index]
    renumbered = tuple(Link(index[link.event], index[link.argument], link.role) for link in links)
    return replace(item, spans=tuple(item.spans[i] for i in index), links=renumbered)


def _with_teams(item: Commentary, teams: Iterable[str]) -> Commentary:
    keys = {key(team) for team in teams}
    spans = enumerate(item.spans)
    return _edited(item, {i: replace(s, label="Team") for i, s in spans if key(item.words(s)) in keys})


def _goal_entries(match: Sequence[Commentary], scorers: list[str]) -> dict[int, str]:
    def likeness(item: Commentary) -> float:
        signs = (CHEER, 3), (SCORELINE, 2), (IN_THE_NET, 1), (NO_GOAL, -1.5)
        return sum(weight for pattern, weight in signs if pattern.search(item.text)) + len(_events(item, "Goal")) / 4

    found: dict[int, str] = {}
    for name, count in Counter(scorers).items():
        own = [i for i, item in enumerate(match) if i not in found and _mentions(item, name) and likeness(item) >= 1]
        found |= dict.fromkeys(sorted(own, key=lambda i: -likeness(match[i]))[:count], name)
    return found


def _as_goal(item: Commentary, scorer: str) -> Commentary:
    last_shot = _events(item, "Shot")[-1:]
    doubted = [i for i, span in enumerate(item.spans) if span.label == "Goal" and not _events(item, "Goal")]
    item = _edited(item, {i: replace(item.spans[i], label="Goal", status="happened") for i in last_shot + doubted})
    return _linked(item, _events(item, "Goal"), "ARG0", _mentions(item, scorer))


def _as_no_goal(item: Commentary, scorers: list[str]) -> Commentary:
    if CHEER.search(item.text) or (any(_mentions(item, name) for name in scorers) and not NO_GOAL.search(item.text)):
        return item  # perhaps a goal told again, or one that the next entry disallows
    goals = _events(item, "Goal")
    talk = [i for i in goals if item.words(item.spans[i]).lower() in SCORING]
    shots = [i for i in goals if i not in talk and NO_GOAL.search(item.text)]
    changes = {i: replace(item.spans[i], status="denied" if NO_GOAL.search(item.text) else "wished") for i in talk}
    changes |= {i: replace(item.spans[i], label="Kick.Shot") for i in shots}
    return _without(_edited(item, changes), [i for i in goals if i not in changes])


def _with_card(item: Commentary, booked: list[str], sent_off: list[str]) -> Commentary:
    cards = _events(item, "Card")
    yellow, red = ([i for name in names for i in _mentions(item, name)] for names in (booked, sent_off))
    if not yellow + red:
        return item if "red" in key(item.text) else _without(item, cards)
    item = _edited(item, {i: replace(item.spans[i], label="RefereeDecision.YellowCard") for i in cards if not red})
    return _linked(item, cards, "ARG1", yellow + red)


def _with_substitution(item: Commentary, subs: list[dict[str, str]]) -> Commentary:
    changes = _events(item, "Substitution")
    pairs = [(_mentions(item, sub["on"] or ""), _mentions(item, sub["off"] or "")) for sub in subs]
    whole = [(on, off) for on, off in pairs if on and off and on != off]
    if TEAM_NEWS.search(item.text):
        return _edited(item, {i: replace(item.spans[i], status="recalled") for i in changes})
    if len(whole) == 1 and changes:
        return _linked(_linked(item, changes[-1:], "ARG0", whole[0][0]), changes[-1:], "ARG1", whole[0][1])
    return item if whole or CHANGE.search(item.text) else _without(item, changes)
