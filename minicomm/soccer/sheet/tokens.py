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
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from minicomm.soccer.languages import APOSTROPHES, load_language, without_accents
from minicomm.soccer.minutes import clock, leading_minute
from minicomm.soccer.schema import Commentary, Span
from minicomm.soccer.sheet.model import Features, flags, levels

Key = tuple[str, ...]  # a name's words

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


@dataclass(slots=True, eq=False)
class Token:
    word: str
    shape: str
    start: int
    end: int
    entity: Span | None = None  # the extractor's, if it lies in one
    tags: set[str] = field(default_factory=set)
    name: str = ""  # in full, if it is a name
    namesakes: Sequence[str] = ()  # the people whom it may mean, if there are several
    side: float = 0.0  # from +1, surely of the home team, to -1
    links: Sequence[tuple[str, str, int]] = ()  # each role that a name fills, with the event's tag and index

    @property
    def roles(self) -> Features:
        """A name's own tags, and its links."""
        return flags("is", self.tags) | {f"{role} of {event}": 1.0 for role, event, _ in self.links}


class Entry:
    """`opening` has the tags of the first few tokens, where a feed says what kind of entry this is."""

    def __init__(self, commentary: Commentary, tokens: list[Token]) -> None:
        self.commentary, self.tokens, self.minute = commentary, tokens, clock(commentary.minute)
        self.shapes = "".join(token.shape for token in tokens)
        self.tags, self.opening = tags_of(tokens), tags_of(tokens[:4])
        self.period: Features = {}  # such as "before play"; the roster fills it in

    @property
    def features(self) -> Features:
        """What any choice may want to know of it."""
        length = levels("tokens", len(self.tokens), (8, 20, 50))
        return flags("has", self.tags, 0.4) | flags("opens", self.opening) | length | self.period

    def places(self, shapes: str) -> list[int]:
        """Where the tokens with one of these shapes stand."""
        return [i for i, shape in enumerate(self.shapes) if shape in shapes]

    def named(self, shapes: str) -> list[Token]:
        return [token for token in self.tokens if token.shape in shapes]

    def words(self, start: int, end: int) -> Key:
        return tuple(token.word for token in self.tokens[start:end])

    def written(self, start: int, end: int) -> str:
        """The text of the tokens from `start` up to `end`."""
        return self.commentary.text[self.tokens[start].start : self.tokens[end - 1].end]

    def sentence(self, place: int) -> tuple[int, int]:
        """The start and end of a token's sentence."""
        return self.shapes.rfind(".", 0, place) + 1, (self.shapes + ".").index(".", place) + 1

    def context(self, start: int, end: int) -> Features:
        """What stands round these tokens in their sentence. The "nearest" have no person between."""
        found = []
        before, after = self.tokens[max(start - WINDOW, 0) : start], self.tokens[end : end + WINDOW]
        for way, near in ("<", before[::-1]), (">", after):
            words, nearest = [token.word for token in near[:3]] + ["|"] * 3, True
            found += [f"{way}{n}={' '.join(words[:n])}" for n in (1, 2, 3)]
            found.append(way + "".join(token.shape for token in near[:2]))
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
        between = self.shapes[min(place, word) + 1 : max(place, word)]
        before, apart = self.shapes[self.sentence(place)[0] : place], min(between.count("."), 2)
        unnamed = "P" not in self.shapes[self.sentence(word)[0] : word]
        found = [apart, f"past {min(between.count('P'), 2)}", f"{apart} subject {'P' not in before} {unnamed}"]
        found += [f"{apart} nearest {'P' not in between}", f"close {len(between) < 4}", f"opens {not before}"]
        return flags("<" if place < word else ">", [*found, f"after={self.words(place - 1, place)}"])


def tags_of(tokens: Sequence[Token]) -> set[str]:
    return {tag for token in tokens for tag in token.tags}


def minutes_apart(entries: Sequence[Entry], i: int, j: int) -> int:
    """Where there are no minutes, an entry counts as one."""
    one, other = entries[i].minute, entries[j].minute
    return abs(sum(one) - sum(other)) if one and other else abs(i - j)


def event_tag(event: Span) -> str:
    """Such as "Shot", or "Goal disallowed"."""
    return event.label.rpartition(".")[2] + f" {event.status}" * (event.status != "happened")


@lru_cache(maxsize=1 << 16)
def normal(written: str) -> str:
    """One spelling, whatever the capitals, accents and letters stretched in a shout."""
    word = without_accents(written.casefold())
    return "goal" if re.fullmatch("g+o+a*l+", word) else re.sub(r"(\D)\1{2,}|([!?])[!?]+", r"\1\2", word)


@lru_cache(maxsize=1 << 14)
def key(name: str) -> Key:
    """A name's words."""
    return tuple(normal(word) for word in TOKEN.findall(name.translate(APOSTROPHES)) if word[0] not in ".,-")


@cache
def load_pack(language: str) -> dict[str, Any]:
    """The tables of the language's file in this folder, and `phrases`: those of its gazetteer, by their first word."""
    path = files(__package__) / f"{language}.toml"
    pack = defaultdict(dict, tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {})
    for tag, listed in pack["gazetteer"].items():
        for phrase in listed.split(","):
            words = [normal(word) for word in TOKEN.findall(phrase)]
            pack["phrases"].setdefault(words[0], []).append((words, tag))
    return pack


def tokenise(commentary: Commentary, language: str) -> Entry:
    """The entry before its names are resolved."""
    phrases, text = load_pack(language)["phrases"], commentary.text.translate(APOSTROPHES)
    span_at = {place: span for span in commentary.spans for place in range(span.start, span.end)}
    found = list(TOKEN.finditer(text, leading_minute(text)[1]))
    tokens = [Token(normal(match[0]), "x", *match.span()) for match in found]
    words = [token.word for token in tokens]
    for i, token in enumerate(tokens):
        for phrase, tag in phrases.get(token.word, ()):
            if words[i : i + len(phrase)] == phrase:
                for own in tokens[i : i + len(phrase)]:
                    own.tags.add(tag)
        if (span := span_at.get(token.start)) and span.is_event:
            token.tags.add(event_tag(span))
        else:
            token.entity = span
        if not (token.tags & HEADINGS and token.word.isalpha()):
            token.shape = _shape(found[i][0], bool(token.entity), language)
    return Entry(commentary, tokens)


@lru_cache(maxsize=1 << 16)
def _shape(written: str, entity: bool, language: str) -> str:
    word, pack = normal(written), load_language(language)
    if word[0].isdigit():
        return "d" if word in map(str, range(MOST_GOALS + 1)) else "n"
    small = next((shape for shape, words in load_pack(language)["shapes"].items() if word in words.split()), "x")
    grammar = pack.lists(form := pack.normalise(written)) and pack.classes_of(form)[0].startswith("grammar.")
    if written[0].isupper() and small not in "&v" and (entity or small == "p" or not grammar):
        return "w" if small == "w" and not entity else "C"
    return MARKS.get(word[0], small)
