"""Who is who within one match: the mentions that name the same player, team or coach (coreference by name).

>>> sorted(full_names(["Jesus", "GABRIEL JESUS", "Gabriel Jesus", "Silva", "David Silva", "Bernardo Silva"]).items())
... # doctest: +NORMALIZE_WHITESPACE
[('Bernardo Silva', 'Bernardo Silva'), ('David Silva', 'David Silva'), ('GABRIEL JESUS', 'Gabriel Jesus'),
 ('Gabriel Jesus', 'Gabriel Jesus'), ('Jesus', 'Gabriel Jesus'), ('Silva', 'Silva')]
"""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from minicomm.soccer.languages import APOSTROPHES, Language, without_accents
from minicomm.soccer.schema import Commentary, Span
from minicomm.soccer.sheet.words import load_words

Lineups = Mapping[str, Sequence[str]]  # each team's players
Key = tuple[str, ...]


@dataclass(frozen=True)
class Entry:
    """A commentary with the full name behind each span that is a name. "The hosts" counts as one for a team."""

    commentary: Commentary
    names: dict[int, str]

    def named(self, label: str) -> list[int]:
        """The spans with this label that have a name, from left to right."""
        spans = self.commentary.spans
        return sorted((i for i in self.names if spans[i].label == label), key=lambda i: spans[i].start)

    def events(self, label: str, status: str = "happened") -> list[int]:
        """The events whose label ends so, and that have this status."""
        spans = enumerate(self.commentary.spans)
        return [i for i, span in spans if span.is_event and span.label.endswith(label) and span.status == status]

    def arguments(self, events: Iterable[int], role: str, label: str = "Player") -> list[int]:
        """The named spans that fill this role. "The striker" is the last player named before it."""
        spans, named, found = self.commentary.spans, self.named(label), []
        for event in events:
            for link in self.commentary.links:
                if (link.event, link.role, spans[link.argument].label) == (event, role, label):
                    earlier = [i for i in named if spans[i].start <= spans[link.argument].start]
                    found += earlier[-1:] if label == "Player" or link.argument in named else []
        return found

    def subjects(self) -> list[int]:
        """The players with their team in brackets, "Dunn (Leeds)": a feed marks so those whom an entry is about."""
        teams = self.named("Team")
        return [i for i in self.named("Player") if any(self.between(i, team).strip() == "(" for team in teams)]

    def between(self, first: int, second: int) -> str:
        """The text between two spans."""
        return self.commentary.text[self.commentary.spans[first].end : self.commentary.spans[second].start]


@cache
def key(name: str) -> Key:
    """A name's words, whatever their capitals and accents."""
    return tuple(re.findall(r"[^\W_]+", without_accents(name.translate(APOSTROPHES).casefold())))


def shortens(short: Key, long: Key, by_prefix: bool) -> bool:
    """Whether each word of `short` stands in `long`, in order, perhaps as an initial or ("Man City") a prefix."""
    rest = iter(long)
    clipped = [len(word) > 2 if by_prefix else len(word) == 1 and i + 1 < len(short) for i, word in enumerate(short)]
    return all(
        any(full.startswith(word) if cut else full == word for full in rest) for word, cut in zip(short, clipped)
    )


def full_names(mentions: Iterable[str], given: Iterable[str] = (), by_prefix: bool = False) -> dict[str, str]:
    """The fullest form of each name. One that could shorten two people's stays as it is. `given` names are full."""
    counts = Counter(mentions)
    spelling = {key(name): name for name in sorted(counts, key=lambda name: (not name.isupper(), counts[name]))}
    uses = Counter(key(name) for name in counts.elements())
    settled = {key(name): name for name in given}
    spelling |= settled
    full: dict[Key, Key] = {}
    for short in sorted(spelling, key=lambda words: -len("".join(words))):
        longer = {full[long] for long in full if shortens(short, long, by_prefix)}
        if not by_prefix:  # a lone word is a surname if it can be
            longer = {long for long in longer if long[-1] == short[-1]} or longer
        longer = (longer & settled.keys()) or {long for long in settled if shortens(long, short, by_prefix)} or longer
        usual = {long for long in longer if 8 * uses[long] > max(uses[other] for other in longer)} or longer
        full[short] = usual.pop() if len(usual) == 1 and short not in settled else short
    for short, long in list(full.items()):  # a rare longer form of a common full name is a slip of the tagger
        if len(short) > 1 and long not in settled and uses[short] > 4 * uses[long]:
            spelling[long] = spelling[short]
    return {name: spelling[full[key(name)]] for name in [*counts, *settled.values()]}


def name_entries(
    match: Sequence[Commentary], language: Language, teams: Sequence[str], lineups: Lineups
) -> list[Entry]:
    """The commentaries of one match with their names resolved."""
    listed = {"Team": [*teams], "Player": [player for team in teams for player in lineups.get(team, ())]}
    match = _one_label_a_name(match, listed, load_words(language.code)["and"])
    mentions = defaultdict(list)
    for commentary in match:
        for span in commentary.entities:
            if key(words := commentary.words(span)) and (span.label == "Team" or _is_name(words, language)):
                mentions[span.label].append(words)
    full = {label: full_names(own, listed.get(label, ()), label == "Team") for label, own in mentions.items()}
    return [
        Entry(item, {i: name for i, s in enumerate(item.spans) if (name := full.get(s.label, {}).get(item.words(s)))})
        for item in match
    ]


def _is_name(words: str, language: Language) -> bool:
    """Unlike "keeper" or "Spaniard"."""
    classes = language.classes_of(form := language.normalise(words))
    return not words.islower() and not (language.lists(form) and classes[0].startswith(("person.", "grammar.")))


def _one_label_a_name(match: Sequence[Commentary], listed: Lineups, conjunction: str) -> list[Commentary]:
    """Each name with the label that most of its mentions have (one sense per discourse), or that the user gave it."""
    votes: dict[Key, Counter[str]] = defaultdict(Counter)
    for commentary in match:
        for span in commentary.entities:
            votes[key(commentary.words(span))][span.label] += 1
        change = any(event.label.endswith("Substitution") for event in commentary.events)
        for first, second in itertools.pairwise(sorted(commentary.entities, key=lambda span: span.start)):
            gap = commentary.text[first.end : second.start].strip()
            if first.label == "Player" and gap == "(":
                votes[key(commentary.words(second))]["Team"] += 2 * commentary.text.startswith(")", second.end)
            if change and gap == conjunction and {first.label, second.label} == {"Player", "Referee"}:
                for span in first, second:  # a substitute may share a referee's surname
                    votes[key(commentary.words(span))]["Player"] += 2
    for label, names in listed.items():
        votes |= {key(name): Counter([label]) for name in names}

    def relabelled(commentary: Commentary, span: Span) -> Span:
        own = Counter() if span.is_event else votes[key(commentary.words(span))]
        return replace(span, label=own.most_common()[0][0]) if own and own[span.label] < max(own.values()) else span

    return [replace(item, spans=tuple(relabelled(item, span) for span in item.spans)) for item in match]
