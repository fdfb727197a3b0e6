"""Who is who within one match: every mention of a name becomes one token that holds it in full (coreference by name).

The extractor reads each entry alone, and misses a name here and mislabels it there. The match as a whole knows better:
a name that was found once is looked for everywhere, and takes the label that most of its mentions have.

>>> full_names([("silva",), ("david", "silva"), ("bernardo", "silva")], ())[("silva",)]
[('bernardo', 'silva'), ('david', 'silva')]
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from minicomm.soccer.sheet.tokens import Entry, Key, Token, event_tag, key, load_pack

Uses = Iterator[tuple[int, int, str]]  # the start and end of each name in an entry, and what it is used as there
Votes = dict[Key, Counter[str]]  # how often each name is used as what

LONGEST_NAME = 6  # words
MOST_NAMESAKES = 8  # that a short form is compared with, which keeps the time linear
LISTED = re.compile(r"[dn]?([Cp]{1,5})(?:\([^()]{0,12}\))?")  # a shirt number, the name, and a remark in brackets
LINE_UP = re.compile(rf"(?<=[:).-])(?:{LISTED.pattern}[,&-]{{1,2}}){{6,}}{LISTED.pattern}")
NOUN = re.compile(r"[Cp]*C")
SCORER = re.compile(r"(?:\(|^x[.:-]?)([Cp]*C)(?=[xnd,)(]|$)(?![nd:,-]+C)")  # as in "GOAL! Walsall 1-0 Crewe (Tom Reed)"
HEADING = 20  # tokens


def shortens(short: Key, long: Key, team: bool = False) -> bool:
    """Whether each word of `short` stands in `long`, in order, or an initial does. A team has "Man City" and "PSG"."""
    if team and len(long) > 2 and short == initials(long):
        return True
    rest = iter(long)
    clipped = [len(word) > 2 if team else len(word) == 1 and i + 1 < len(short) for i, word in enumerate(short)]
    return all(
        any(full.startswith(word) if cut else full == word for full in rest) for word, cut in zip(short, clipped)
    )


def initials(name: Key) -> Key:
    return ("".join(word[0] for word in name),)


def full_names(names: Iterable[Key], listed: Collection[Key]) -> dict[Key, list[Key]]:
    """The people whom each name may mean. Those `listed` in a line-up are themselves, and come before others."""
    meant: dict[Key, list[Key]] = {}
    with_word: dict[str, list[Key]] = defaultdict(list)
    for name in sorted({*names, *listed}, key=lambda name: (name not in listed, -len(name), name)):
        sharing = sorted({other for word in name for other in with_word[word][:MOST_NAMESAKES]})
        longer = [other for other in sharing if shortens(name, other) and (len(name) > 1 or name[0] not in other[1:-1])]
        same = [other for other in sharing if other in listed and (shortens(name, other) or shortens(other, name))]
        same = same or longer
        same = [other for other in same if other[-1] == name[-1]] or same  # a lone word is a surname if it can be
        meant[name] = same if same and name not in listed else [name]
        for word in name if meant[name] == [name] else ():
            with_word[word].append(name)
    return meant


def teams_meant(name: Key, teams: Sequence[str], language: str, or_longer: bool = True) -> list[int]:
    """Which of the teams a name may mean. Its own name comes first, so that Dundee is not Dundee United."""
    keys, nicknames = list(enumerate(map(key, teams))), load_pack(language)["nicknames"]
    clubs = [key(club) for club, names in nicknames.items() if name in map(key, names.split(","))]
    return (
        [side for side, team in keys if name == team]
        or [side for side, team in keys if shortens(name, team, team=True)]
        or [side for side, team in keys for club in clubs if shortens(club, team) or shortens(team, club, team=True)]
        or [side for side, team in keys if or_longer and shortens(team, name, team=True)]
    )


def tagged_names(entry: Entry) -> Uses:
    """Each name that the extractor found, with its label, and without the ordinary words round it."""
    for entity, group in groupby(range(len(entry.tokens)), lambda i: entry.tokens[i].entity):
        if entity:
            places = list(group)
            yield from (
                (*found.span(), entity.label) for found in NOUN.finditer(entry.shapes, places[0], places[-1] + 1)
            )


def count_names(entries: Sequence[Entry], uses: Callable[[Entry], Uses]) -> tuple[Votes, dict[Key, str]]:
    """Each name's uses, and its usual spelling, which is not in capitals if that can be helped."""
    votes: Votes = defaultdict(Counter)
    spellings: Votes = defaultdict(Counter)
    for entry in entries:
        for start, end, use in uses(entry):
            votes[name := entry.words(start, end)][use] += 1
            spellings[name][re.sub(r"(\D)\1{3,}", r"\1", entry.written(start, end))] += 1  # "KANEEEE"
    return votes, {name: max(own, key=lambda text: (not text.isupper(), own[text])) for name, own in spellings.items()}


def spot(entry: Entry, names: Collection[Key]) -> Iterator[tuple[Key, int, int]]:
    """Each of these names in the entry, with its start and end. The longest wins."""
    end = 0
    for start in entry.places("Cpn"):
        for stop in range(min(start + LONGEST_NAME, len(entry.tokens)), start, -1):
            if start >= end and entry.shapes[stop - 1] in "Cn" and (name := entry.words(start, stop)) in names:
                end = stop
                yield name, start, end


def name_entries(entries: Sequence[Entry], teams: Sequence[str], players: Iterable[str], language: str) -> list[Entry]:
    """The entries with a token for each name. `players` are those of the line-ups that were given."""
    ordinary = {(token.word,) for entry in entries for token in entry.named("x")} - set(map(key, teams))

    def uses(entry: Entry) -> Uses:
        for start, end, label in tagged_names(entry):
            described = start and entry.tokens[start - 1].word in load_pack(language)["articles"] and label == "Player"
            yield start, end, "description" if described else label
        for line_up in LINE_UP.finditer(entry.shapes):
            yield from ((*found.span(1), "listed") for found in LISTED.finditer(entry.shapes, *line_up.span()))
        for found in SCORER.finditer(entry.shapes[:HEADING]) if "goal" in entry.opening else ():
            name, last = entry.words(*found.span(1)), entry.tokens[found.end(1) - 1]
            if not (last.tags or name[-1:] in ordinary or teams_meant(name, teams, language)):  # "KANE OPENS THE..."
                yield *found.span(1), "Player"

    votes, spelling = count_names(entries, uses)
    given = {key(player): player for player in players if key(player)}
    listed = {*given, *(name for name in votes if votes[name]["listed"])}
    names = {name for name, own in votes.items() if 2 * own["description"] <= own.total()}
    clubs = _clubs({name: votes[name] for name in names - listed}, listed, teams, language)
    people = {name for name in names - clubs.keys() if not any(clubs.get(name[i:]) for i in range(len(name)))}
    surnames = {name[-1:] for name in people | listed if len(name[-1]) > 2} - clubs.keys()
    spelling |= given

    prototypes = {}  # for each name, the token that each mention copies
    for name, meant in full_names(people | surnames, listed).items():
        labels = votes[name] + votes[meant[0]]
        label = "listed" if meant[0] in listed else max(labels, key=labels.__getitem__, default="Player")
        tags = {label, "ordinary"} if name[-1:] in ordinary else {label}
        full = [spelling.get(person, person[-1].title()) for person in meant]
        written = full[0] if len(full) == 1 else spelling.get(name, name[-1].title())
        prototypes[name] = Token("P", "P", 0, 0, tags=tags, name=written, namesakes=full * (len(full) > 1))
    for name, sides in clubs.items():
        shape = "T" if sides else "O"
        prototypes[name] = Token(shape, shape, 0, 0, name=teams[sides[0]] if len(sides) == 1 else spelling[name])
    return [_with_names(entry, prototypes, ordinary, teams) for entry in entries]


def _clubs(votes: Votes, listed: Collection[Key], teams: Sequence[str], language: str) -> dict[Key, list[int]]:
    """The names that are of teams, each with the sides that it may mean: none, for a club that is not playing."""
    clubs, team_words = {}, {(word,) for team in teams for word in key(team)}
    for name, own in votes.items():
        if 2 * own["Team"] > own.total():
            clubs[name] = teams_meant(name, teams, language)
        elif own["Team"] or name in team_words:
            sides = teams_meant(name, teams, language, or_longer=False)
            if sides and not any(shortens(name, player) for player in listed):
                clubs[name] = sides
    return clubs | {key(team): [side] for side, team in enumerate(teams)}


def _with_names(entry: Entry, prototypes: dict[Key, Token], ordinary: Collection[Key], teams: Sequence[str]) -> Entry:
    """A name that is also an `ordinary` word needs the extractor's say. "The hosts" and "the visitors" are teams."""
    tokens, done = [], 0
    line_ups = {place for found in LINE_UP.finditer(entry.shapes) for place in range(*found.span())}
    for name, start, end in spot(entry, prototypes):
        own = entry.tokens[start:end]
        entity = next((token.entity for token in own[::-1] if token.entity), None)
        if entity or name not in ordinary:
            tags = prototypes[name].tags | ({"in a line-up"} if start in line_ups else set())
            tokens += entry.tokens[done:start]
            tokens.append(replace(prototypes[name], start=own[0].start, end=own[-1].end, entity=entity, tags=tags))
            done = end
    tokens += entry.tokens[done:]
    for team, tag in zip(teams, ("home", "away")):
        for i, token in enumerate(tokens):
            if tag in token.tags and not (i and tokens[i - 1].name == team):
                tokens[i] = replace(token, word="T", shape="T", name=team, tags={"hosts"})
    _link(tokens, entry)
    return Entry(entry.commentary, tokens)


def _link(tokens: Sequence[Token], entry: Entry) -> None:
    """Give each name the extractor's links. "The striker" is the last person named."""
    arguments, last, spans = {}, None, entry.commentary.spans
    for token in tokens:
        last = token if token.shape == "P" else last
        if token.entity and (token.name or token.entity.label == "Player"):
            arguments[token.entity] = token if token.name else last
    for link in entry.commentary.links:
        if named := arguments.get(spans[link.argument]):
            named.links = [*named.links, (link.role, event_tag(spans[link.event]), link.event)]
