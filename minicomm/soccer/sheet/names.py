"""Who is who within one match: every mention of a name becomes one token that holds it in full (coreference by name).

The extractor reads each entry alone, and misses a name here and mislabels it there. The match as a whole knows better:
a name that was found once is looked for everywhere, and takes the label that most of its mentions have.

>>> full_names([("silva",), ("david", "silva"), ("bernardo", "silva")], ())[("silva",)]
[('bernardo', 'silva'), ('david', 'silva')]
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from minicomm.soccer.sheet.tokens import Entry, Key, Token, key, load_pack

Lineups = Mapping[str, Sequence[str]]  # each team's players

BOTH_TEAMS = 20  # listed players, or more, make both line-ups
LONGEST_NAME = 6  # words
MOST_NAMESAKES = 8  # that a short form is compared with, which keeps the time linear
LISTED = r"[dn]?([Cp]{1,5})(?:\([^()]{0,12}\))?"  # a shirt number, the name, and a remark in brackets
LINE_UP = re.compile(rf"(?<=[:).-])(?:{LISTED}[,&-]{{1,2}}){{6,}}{LISTED}")
NOUN = re.compile(r"[Cp]*C")
SCORER = re.compile(r"(?:\(|^x[.:-]?)([Cp]*C)(?=[xnd,)(]|$)(?![nd:,-]+C)")  # as in "GOAL! Walsall 1-0 Crewe (Tom Reed)"
HEADING = 20  # tokens


def shortens(short: Key, long: Key, team: bool = False) -> bool:
    """Whether each word of `short` stands in `long`, in order, or an initial does. A team has "Man City" and "PSG"."""
    rest = iter(long)
    clipped = [len(word) > 2 if team else len(word) == 1 and i + 1 < len(short) for i, word in enumerate(short)]
    return (team and len(long) > 2 and short == ("".join(word[0] for word in long),)) or all(
        any(full.startswith(word) if cut else full == word for full in rest) for word, cut in zip(short, clipped)
    )


def full_names(names: Iterable[Key], listed: Collection[Key]) -> dict[Key, list[Key]]:
    """The people whom each name may mean. Those `listed` in a line-up are themselves, and come before others."""
    meant: dict[Key, list[Key]] = {}
    with_word: dict[str, list[Key]] = defaultdict(list)
    for name in sorted({*names, *listed}, key=lambda name: (name not in listed, -len(name), name)):
        sharing = sorted({other for word in name for other in with_word[word][:MOST_NAMESAKES]})
        same = [other for other in sharing if shortens(name, other) or (other in listed and shortens(other, name))]
        same = [other for other in same if other in listed or len(name) > 1 or name[0] not in other[1:-1]]
        same = [other for other in same if other in listed] or same
        same = [other for other in same if other[-1] == name[-1]] or same  # a lone word is a surname if it can be
        meant[name] = same if same and name not in listed else [name]
        for word in name if meant[name] == [name] else ():
            with_word[word].append(name)
    return meant


def tagged_names(entry: Entry) -> Iterator[tuple[int, int, str]]:
    """The start, end and label of each name that the extractor found, without the ordinary words round it."""
    for span, group in groupby(range(len(entry.tokens)), lambda i: entry.tokens[i].span):
        places = list(group)
        if span is not None and not entry.commentary.spans[span].is_event:
            for found in NOUN.finditer(entry.shapes, places[0], places[-1] + 1):
                yield *found.span(), entry.commentary.spans[span].label


def listed_names(entry: Entry) -> Iterator[tuple[int, int]]:
    """The start and end of each name in a line-up that was pasted into the text."""
    for found in LINE_UP.finditer(entry.shapes):
        yield from (own.span(1) for own in re.compile(LISTED).finditer(entry.shapes, *found.span()))


def words_of(entry: Entry, start: int, end: int) -> Key:
    return tuple(token.word for token in entry.tokens[start:end])


def spot(entry: Entry, names: Collection[Key]) -> Iterator[tuple[int, int]]:
    """The start and end of each of these names in the entry. The longest wins."""
    end = 0
    for start in entry.named("Cpn"):
        for stop in range(min(start + LONGEST_NAME, len(entry.tokens)), start, -1) if start >= end else ():
            if entry.shapes[stop - 1] in "Cn" and words_of(entry, start, stop) in names:
                yield start, (end := stop)
                break


def teams_meant(name: Key, teams: Sequence[str], language: str, or_longer: bool = True) -> list[int]:
    """Which of the teams a name may mean. Its own name comes first, so that Dundee is not Dundee United."""
    keys = list(enumerate(map(key, teams)))
    clubs = [
        key(club) for club, names in load_pack(language)["nicknames"].items() if name in map(key, names.split(","))
    ]
    return (
        [side for side, team in keys if name == team]
        or [side for side, team in keys if shortens(name, team, team=True)]
        or [side for side, team in keys for club in clubs if shortens(club, team) or shortens(team, club, team=True)]
        or [side for side, team in keys if or_longer and shortens(team, name, team=True)]
    )


def name_entries(
    entries: Sequence[Entry], teams: Sequence[str], lineups: Lineups, language: str
) -> tuple[list[Entry], dict[str, list[str]]]:
    """The entries with a token for each name, and the people behind each name that several of them share."""
    votes: dict[Key, Counter[str]] = defaultdict(Counter)
    spellings: dict[Key, Counter[str]] = defaultdict(Counter)
    for entry in entries:
        pasted = [(start, end, "listed") for start, end in listed_names(entry)]
        headed = SCORER.finditer(entry.shapes[:HEADING]) if "goal" in entry.opening else ()
        scorers = [
            (*own.span(1), "Player")
            for own in headed
            if not teams_meant(words_of(entry, *own.span(1)), teams, language)
        ]
        for start, end, label in [*tagged_names(entry), *pasted, *scorers]:
            described = start and entry.tokens[start - 1].word in load_pack(language)["articles"] and label == "Player"
            votes[name := words_of(entry, start, end)]["description" if described else label] += 1
            spellings[name][re.sub(r"(\D)\1{3,}", r"\1", entry.written(start, end))] += 1  # "KANEEEE"
    votes = defaultdict(Counter, {name: own for name, own in votes.items() if 2 * own["description"] <= own.total()})
    spelling = {name: max(own, key=lambda text: (not text.isupper(), own[text])) for name, own in spellings.items()}
    given = {key(player): player for players in lineups.values() for player in players}
    listed = {*given, *(name for name in votes if votes[name]["listed"])}
    spelling |= given

    clubs = {name for name, own in votes.items() if 2 * own["Team"] > own.total()} - listed
    meant = full_names(set(votes) - clubs, listed)
    team_words = {(word,) for team in teams for word in key(team)}
    sides = {
        name: teams_meant(name, teams, language, or_longer=name in clubs)
        for name in {*clubs, *map(key, teams), *(name for name in votes if name in team_words or votes[name]["Team"])}
        if name in clubs or name in map(key, teams) or not listed.intersection(meant[name])
    }
    sides = {name: own for name, own in sides.items() if own or name in clubs}
    surnames = {name[-1:] for name in meant if len(name[-1]) > 2} - sides.keys()
    people = {name for name in meant if name in listed or not any(sides.get(name[i:]) for i in range(len(name)))}
    meant = full_names(people | surnames, listed)
    labels: dict[Key, Counter[str]] = defaultdict(Counter)
    for name, (person, *_) in meant.items():
        labels[person] += votes[name]
    ordinary = {token.word for entry in entries for token in entry.tokens if token.shape == "x"}

    def named(entry: Entry, start: int, end: int) -> Token | None:
        name, tokens = words_of(entry, start, end), entry.tokens[start:end]
        spans = [t.span for t in tokens if t.span is not None and not entry.commentary.spans[t.span].is_event]
        token = Token("", "P", tokens[0].start, tokens[-1].end, span=spans[-1] if spans else None)
        token.name = spelling.get(name) or entry.written(start, end)
        if not spans and name[0] in ordinary and len(name) == 1 and name not in map(key, teams):
            return None
        if name in sides:
            token.shape = "T" if sides[name] else "O"
            token.name = teams[sides[name][0]] if len(sides[name]) == 1 else token.name
        else:
            person, *others = meant[name]
            token.name = token.name if others else spelling.get(person, token.name)
            token.tags = {"listed" if person in listed else max(labels[person] or ["Player"], key=labels[person].get)}  # type: ignore[arg-type]
            token.tags |= {"unlisted"} if len(listed) >= BOTH_TEAMS and person not in listed else set()
            token.tags |= {"ordinary"} if ordinary.issuperset(name) else set()
        token.word = token.shape
        return token

    known, resolved = {*sides, *meant}, []
    for entry in entries:
        tokens, done = [], 0
        for start, end in spot(entry, known):
            if token := named(entry, start, end):
                tokens += [*entry.tokens[done:start], token]
                done = end
        resolved.append(Entry(entry.commentary, tokens + entry.tokens[done:]))
    shared = {name: [spelling[person] for person in own] for name, own in meant.items() if len(own) > 1}
    return resolved, {
        t.name: shared[key(t.name)] for e in resolved for t in e.tokens if t.name and key(t.name) in shared
    }
