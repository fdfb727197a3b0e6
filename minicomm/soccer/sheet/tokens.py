"""An entry as a row of tokens, each with its tags: the extractor's events, and the classes of the language's gazetteer.

A token also has a one-letter shape, so that a score, a fixture or a list of names is a short regular expression:

    C capitalised   x ordinary   p particle ("van")   d number of goals   w one in words   n any other number
    v "versus"   & "and"   - a dash   . the end of a sentence   , : ( ) themselves
    and, once names are resolved, P a person   T one of the two teams   O another team

>>> entry = tokenise(Commentary("FULL-TIME: Essen 04 1-0 Bury"), "en")
>>> entry.shapes, entry.tokens[0].tags
('xx:Cnd-dC', {'full_time'})
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from importlib.resources import files
from itertools import accumulate
from typing import Any

from minicomm.soccer.languages import APOSTROPHES, load_language, without_accents
from minicomm.soccer.minutes import clock, leading_minute
from minicomm.soccer.schema import Commentary

Key = tuple[str, ...]
Features = dict[str, float]

TOKEN = re.compile(
    r"""\d+(?:\.\d+)?'? | (?:[^\W\d_][\u0300-\u036f]*)+ | [!?]+ | (?<!\b[A-Z])(?<!\bSt)(?<!\b[Vv]s)\.+
    | [,;:()\[\]&⚽🟨🟥🔄🔁] | (?<![^\W\d])[-–—] | [-–—](?![^\W\d])  # a hyphen only parts two words""",
    re.VERBOSE,
)
MARKS = dict(zip("!?.,;:()[]&-–—", "...,,:()()&---"))
HEADINGS = {"goal", "full_time", "half_time", "bench", "line_up"}  # capitalised, but never part of a name
MOST_GOALS = 20  # of a match
MOST_NAMES = 12  # of one entry, that may be a scorer or be booked
WINDOW = 8  # tokens on each side that make the context


@dataclass(slots=True)
class Token:
    word: str
    shape: str
    start: int
    end: int
    tags: set[str] = field(default_factory=set)
    span: int | None = None  # the extractor's span that it lies in
    name: str = ""  # in full, if it is a name
    side: float = 0.0  # from +1, surely of the home team, to -1


@dataclass
class Entry:
    commentary: Commentary
    tokens: list[Token]

    @cached_property
    def shapes(self) -> str:
        return "".join(token.shape for token in self.tokens)

    @cached_property
    def tags(self) -> set[str]:
        return {tag for token in self.tokens for tag in token.tags}

    @cached_property
    def opening(self) -> set[str]:
        """The tags of the first few tokens, where a feed says what kind of entry this is."""
        return {tag for token in self.tokens[:4] for tag in token.tags}

    @cached_property
    def minute(self) -> tuple[int, int] | None:
        return clock(self.commentary.minute)

    @cached_property
    def sentences(self) -> list[int]:
        """The number of each token's sentence."""
        return list(accumulate((shape == "." for shape in self.shapes[:-1]), initial=0))

    def named(self, shapes: str) -> list[int]:
        """The places of the tokens with one of these shapes."""
        return [i for i, shape in enumerate(self.shapes) if shape in shapes]

    def written(self, start: int, end: int) -> str:
        """The text of the tokens from `start` up to `end`."""
        return self.commentary.text[self.tokens[start].start : self.tokens[end - 1].end]

    @cached_property
    def links(self) -> dict[int, list[tuple[str, str, int]]]:
        """For a name's place, each (role, event, its span) that it fills. "The striker" is the last person named."""
        spans, places, last = self.commentary.spans, {}, None
        for i, token in enumerate(self.tokens):
            last = i if token.shape == "P" else last
            if token.span is not None and (token.name or (spans[token.span].label == "Player" and last is not None)):
                places[token.span] = i if token.name else last or 0
        found = defaultdict(list)
        for link in self.commentary.links:
            if link.argument in places:
                found[places[link.argument]].append((link.role, event_tag(self.commentary, link.event), link.event))
        return dict(found)

    def context(self, start: int, end: int) -> Features:
        """What stands round these tokens in their sentence. A feature with "=" holds words, and the others classes."""
        found = []
        for way, near in ("<", self.tokens[max(start - WINDOW, 0) : start][::-1]), (">", self.tokens[end:][:WINDOW]):
            words = [token.word for token in near[:3]] + ["|"] * 3
            found += [f"{way}{n}={' '.join(words[:n])}" for n in (1, 2, 3)]
            found.append(way + "".join(token.shape for token in near[:2]))
            nearest = True
            for distance, token in enumerate(near):
                if token.shape == "." and distance:
                    break
                reach = ["", *["close "] * (distance < 3), *["nearest "] * nearest]
                found += [f"{way}{how}{tag}" for tag in token.tags for how in reach]
                found += [f"{way}={token.word}"] * (nearest and token.shape == "x")
                nearest = nearest and token.shape != "P"
        return dict.fromkeys(found, 1.0)

    def bearing(self, place: int, word: int) -> Features:
        """How a name stands to a word, such as "booked", that may be said of it."""
        way, apart = "<" if place < word else ">", min(abs(self.sentences[place] - self.sentences[word]), 2)
        between = self.shapes[min(place, word) + 1 : max(place, word)]
        before = self.shapes[self.shapes.rfind(".", 0, place) + 1 : place]
        unnamed = "P" not in self.shapes[self.shapes.rfind(".", 0, word) + 1 : word]
        found = [f"{apart}", f"past {min(between.count('P'), 2)}", f"{apart} subject {'P' not in before} {unnamed}"]
        found += [f"{apart} nearest {'P' not in between}", f"close {len(between) < 4}", f"opens {not before}"]
        return flags(way, found) | flags(
            f"{way} after=", [token.word for token in self.tokens[max(place - 1, 0) : place]]
        )

    def roles(self, place: int) -> Features:
        """A name's own tags, and its links."""
        links = (f"{role} of {event}" for role, event, _ in self.links.get(place, ()))
        return flags("is", self.tokens[place].tags) | dict.fromkeys(links, 1.0)


def flags(prefix: str, names: Iterable[object], value: float = 1.0) -> Features:
    """A feature for each name."""
    return {f"{prefix} {name}": value for name in names}


def prefixed(prefix: str, features: Features, scale: float = 1.0) -> Features:
    """The same features, with weights of their own."""
    return {f"{prefix} {name}": scale * value for name, value in features.items()}


def levels(name: str, value: float, steps: Sequence[float]) -> Features:
    """A number as a feature for each step that it reaches, so that a linear model can bend."""
    return flags(name, (step for step in steps if value >= step))


def event_tag(commentary: Commentary, index: int) -> str:
    """Such as "Shot", or "Goal disallowed"."""
    span = commentary.spans[index]
    return span.label.rpartition(".")[2] + f" {span.status}" * (span.status != "happened")


@lru_cache(maxsize=1 << 16)
def normal(written: str) -> str:
    """One spelling, whatever the capitals, accents and letters stretched in a shout."""
    word = without_accents(written.casefold())
    return "goal" if re.fullmatch("g+o+a*l+", word) else re.sub(r"(\D)\1{2,}|([!?])[!?]+", r"\1\2", word)


@lru_cache(maxsize=1 << 14)
def key(name: str) -> Key:
    """A name's words."""
    return tuple(normal(word) for word in TOKEN.findall(name.translate(APOSTROPHES)) if word[0] not in ".,-")


@lru_cache
def load_pack(language: str) -> dict[str, Any]:
    """The language's file of this folder, with each phrase of its gazetteer under its first word."""
    path = files(__package__) / f"{language}.toml"
    pack = tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
    phrases = defaultdict(list)
    for tag, listed in pack.get("gazetteer", {}).items():
        for phrase in listed.split(","):
            words = [normal(word) for word in TOKEN.findall(phrase)]
            phrases[words[0]].append((words, tag))
    small = {kind: words.split() for kind, words in pack.get("shapes", {}).items()}
    letters = {"numbers": "w", "and": "&", "versus": "v", "to": "-", "particles": "p"}
    return {
        "phrases": dict(phrases),
        "shapes": {word: letters[kind] for kind, words in small.items() for word in words},
        "numbers": small.get("numbers", []),
        "nicknames": pack.get("nicknames", {}),
        "articles": pack.get("articles", "").split(),
    }


def tokenise(commentary: Commentary, language: str) -> Entry:
    """The entry before its names are resolved."""
    pack, text = load_pack(language), commentary.text.translate(APOSTROPHES)
    span_at = {place: i for i, span in enumerate(commentary.spans) for place in range(span.start, span.end)}
    found = list(TOKEN.finditer(text, leading_minute(text)[1]))
    words = [normal(match[0]) for match in found]
    tokens = [Token(word, "x", *match.span(), span=span_at.get(match.start())) for word, match in zip(words, found)]
    for i, (token, match) in enumerate(zip(tokens, found)):
        for phrase, tag in pack["phrases"].get(token.word, ()):
            if words[i : i + len(phrase)] == phrase:
                for own in tokens[i : i + len(phrase)]:
                    own.tags.add(tag)
        entity = token.span is not None and not commentary.spans[token.span].is_event
        if token.span is not None and not entity:
            token.tags.add(event_tag(commentary, token.span))
        token.shape = "x" if token.tags & HEADINGS and token.word.isalpha() else _shape(match[0], entity, language)
    return Entry(commentary, tokens)


@lru_cache(maxsize=1 << 16)
def _shape(written: str, entity: bool, language: str) -> str:
    small, word = load_pack(language)["shapes"].get(normal(written), "x"), normal(written)
    if word[0].isdigit():
        return "d" if word in map(str, range(MOST_GOALS + 1)) else "n"
    if written[0].isupper() and small not in "&v" and (entity or small == "p" or not _is_grammar(written, language)):
        return "w" if small == "w" and not entity else "C"
    return MARKS.get(word[0], small)


def _is_grammar(written: str, language: str) -> bool:
    pack = load_language(language)
    return pack.lists(form := pack.normalise(written)) and pack.classes_of(form)[0].startswith("grammar.")
