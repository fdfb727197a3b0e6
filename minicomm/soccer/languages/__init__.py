"""Language packs. Everything that depends on the language is in one TOML file of this folder, named by its code.

>>> italian = load_language("it")
>>> text = "45'+2 ⚽ GOOOOL dal limite dell’area"
>>> [(token.word, text[token.start : token.end]) for token in italian.tokenise(text)]
[('gol', 'GOOOOL'), ('dal', 'dal'), ('limite', 'limite'), ("dell'", 'dell’'), ('area', 'area')]
>>> italian.split("respingendolo"), italian.classes_of("respingendolo")
(('resping', 'endolo'), ('action.repel',))
"""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from typing import NamedTuple

from minicomm.soccer.minutes import leading_minute

APOSTROPHES = str.maketrans("’‘`´ʼ‐‑", "'''''--")  # one character for one, so that offsets stay true
LETTER = r"(?:[^\W_][\u0300-\u036f]*)"  # or digit, with any decomposed accents
PUNCTUATION = r"""\.{2,}|[!?]+|[.,;:()\[\]"'«»“”…–—/&%+-]"""  # anything else, such as an emoji, is no token
SAME_MARK = {"…": "...", "–": "-", "—": "-", "«": '"', "»": '"', "“": '"', "”": '"'}
STRETCHED = re.compile(r"(\w)\1{2,}")
MIN_LISTED = 0.35  # of a text's words; a pack lists about two thirds of a commentary in its own language
MISSPELLABLE = range(6, 30)  # letters; a shorter word resembles too many others
EXACT_GROUPS = ("grammar", "name")  # their words do not inflect, so their stems say nothing
PHRASE = re.compile(r"([^\[\]]*)\[([^\[\]]+)\]([^\[\]]*)")
GAP = r"(?:[\w'-]+ ){0,3}?"  # up to three words, and no punctuation

Entry = tuple[str, str]  # how likely a word is to be an event, and of which category


class Token(NamedTuple):
    """`word` is the normal form of `text[start:end]`."""

    word: str
    start: int
    end: int


class Gazetteer:
    """The event that a language pack expects a word to head, given the phrase around it.

    "Mette" alone says little, but "mette in mezzo" is a kick and "mette fuori" a clearance. A few thousand labelled
    events show most such phrases once or never. So a pack may list them, and the tagger learns how far to trust each
    kind. it.toml explains how a phrase is written. Each is filed under its heads: a `=word`, stem, `<class>` or `*`.

    >>> phrases = {"likely": {"Kick": "[mette] ~ in mezzo"}, "possible": {"Possession": "[mette]"}}
    >>> gazetteer = Gazetteer(phrases, {}, stem=lambda word: word[:-1])
    >>> gazetteer.look_up(["mett"], [], ["palla", "in", "mezzo"]), gazetteer.look_up(["mett"], [], ["ordine"])
    (('likely', 'Kick'), ('possible', 'Possession'))
    """

    def __init__(
        self, phrases: Mapping[str, Mapping[str, str]], classes: Mapping[str, str], stem: Callable[[str], str]
    ) -> None:
        self._by_head: dict[str, list[tuple[re.Pattern[str], Entry]]] = defaultdict(list)
        for odds, categories in phrases.items():
            for category, lines in categories.items():
                for line in lines.strip().splitlines():
                    if not (match := PHRASE.fullmatch(line)):
                        raise ValueError(f"expected one [head] in each phrase of a language pack, but got {line!r}")
                    pattern = re.compile(rf"(?<!\S){_pattern(match[1], classes)}\[\] {_pattern(match[3], classes)}")
                    for head in match[2].split():
                        self._by_head[head if head[0] in "=<*" else stem(head)].append((pattern, (odds, category)))

    def look_up(self, heads: Sequence[str], before: Sequence[str], after: Sequence[str]) -> Entry:
        """The entry of the phrase that matches the most words. Of equals, the earlier of `heads` wins."""
        text = " ".join([*before, "[]", *after, ""])
        phrases = [phrase for head in heads for phrase in self._by_head.get(head, ())]
        found = [(match[0].count(" "), entry) for pattern, entry in phrases if (match := pattern.search(text))]
        return max(found, key=lambda pair: pair[0])[1] if found else ("", "")


def _pattern(context: str, classes: Mapping[str, str]) -> str:
    """The regular expression for one side of a phrase, in which a space follows each word."""
    pattern = ""
    for term in context.split():
        choices = term.removesuffix("?").split("|")
        words = [word for choice in choices for word in classes.get(choice, choice).split()]
        either = "|".join(map(re.escape, words))
        pattern += GAP if term == "~" else f"(?:(?:{either}) ){'?' * term.endswith('?')}"
    return pattern


@dataclass(frozen=True)
class Language:
    """A language pack, as its file holds it. en.toml explains the fields, and it.toml `phrases`."""

    code: str
    word: str
    ending: str
    respell: list[list[str]]
    classes: dict[str, dict[str, str]]
    phrases: dict[str, dict[str, str]] = field(default_factory=dict)
    class_weight: float = 2  # of events against none: a prediction that is right over F1 / 2 of the time adds to F1
    other_features: float = 0.5  # their scale beside the gazetteer's: ten times as many, they overfit a small corpus

    def tokenise(self, text: str) -> list[Token]:
        """The words and punctuation of a commentary, after any minute that opens it."""
        text, word = text.translate(APOSTROPHES), self.word.replace("<letter>", LETTER)
        matches = re.compile(f"(?:{word})|{PUNCTUATION}", re.VERBOSE).finditer(text, leading_minute(text)[1])
        return [Token(self._normalise(match[0]), *match.span()) for match in matches]

    def normalise(self, written: str) -> str:
        """One spelling for all the ways to type a word: any case, any kind of accent, letters stretched in a shout."""
        word = unicodedata.normalize("NFKC", SAME_MARK.get(written, written)).lower()
        word = re.sub(r"\d+", "0", re.sub(r"([!?])[!?]+", r"\1", re.sub(r"\.{2,}", "...", word)))
        for pattern, replacement in self.respell:
            word = re.sub(pattern, replacement, word)
        if STRETCHED.search(word):
            guesses = [STRETCHED.sub(r"\1", word), STRETCHED.sub(r"\1\1", word), re.sub(r"(\w)\1+", r"\1", word)]
            word = max(guesses, key=lambda guess: (self.lists(guess), bool(self.classes_of(guess))))
        return word

    def split(self, word: str) -> tuple[str, str]:
        """The stem and the ending of a normal form."""
        bare = without_accents(word)
        match = re.search(rf"(?<=\w{{3}})(?:{self.ending})$", bare, re.VERBOSE)
        return (bare[: match.start()], word[match.start() :]) if match else (bare, "")

    def lists(self, word: str) -> bool:
        """Whether some class lists this very word."""
        return word in self._lexicon[0] or without_accents(word) in self._lexicon[0]

    def classes_of(self, word: str) -> tuple[str, ...]:
        """The classes that list this word or, if none does, those that list a word with its stem."""
        by_word, by_stem = self._lexicon
        return by_word.get(word) or by_word.get(without_accents(word)) or by_stem.get(self.split(word)[0], ())

    def resembles(self, word: str) -> str | None:
        """A listed word of which this may be a misspelling: the two are the same after each loses at most a letter."""
        return next(filter(None, map(self._by_deletion.get, _deletions(word))), None)

    @cached_property
    def gazetteer(self) -> Gazetteer:
        """The phrases, ready for matching."""
        classes = {f"<{name}>": words for group in self.classes.values() for name, words in group.items()}
        return Gazetteer(self.phrases, classes, lambda word: self.split(word)[0])

    @cached_property
    def _by_deletion(self) -> dict[str, str]:
        inflected = [word for word, names in self._lexicon[0].items() if not names[0].startswith(EXACT_GROUPS)]
        return {short: word for word in reversed(inflected) for short in _deletions(word)}

    @cached_property
    def _normalise(self) -> Callable[[str], str]:
        return cache(self.normalise)

    @cached_property
    def _lexicon(self) -> tuple[dict[str, tuple[str, ...]], ...]:
        """The classes of each word, and of each stem."""
        by_word: dict[str, list[str]] = defaultdict(list)
        by_stem: dict[str, list[str]] = defaultdict(list)
        for group, classes in self.classes.items():
            for name, words in classes.items():
                for word in words.split():
                    by_word[word].append(f"{group}.{name}")
                    if group not in EXACT_GROUPS:
                        by_stem[self.split(word)[0]].append(f"{group}.{name}")
        return tuple({key: tuple(dict.fromkeys(names)) for key, names in table.items()} for table in (by_word, by_stem))


def language_codes() -> list[str]:
    """The code of every pack."""
    return sorted(path.name.removesuffix(".toml") for path in files(__name__).iterdir() if path.name.endswith(".toml"))


@cache
def load_language(code: str) -> Language:
    """The pack with this code, such as "it"."""
    if code not in language_codes():
        raise ValueError(f"no language pack {code!r}; there are {', '.join(language_codes())}")
    return Language(code, **tomllib.loads((files(__name__) / f"{code}.toml").read_text(encoding="utf-8")))


def guess_language(texts: Sequence[str]) -> str | None:
    """The code of the pack that lists far more of the texts' words than any other, and a good share of them.

    >>> guess_language(["Neri apre per Galli"]), guess_language(["Smith finds the winger"]), guess_language(["Ahi!"])
    ('it', 'en', None)
    """
    words = re.findall(r"[^\W\d]+", " ".join(texts[:200]).lower())
    *others, (listed, code) = sorted((sum(map(load_language(code).lists, words)), code) for code in language_codes())
    return code if listed > max(MIN_LISTED * len(words), *(1.5 * count for count, _ in others)) else None


def _deletions(word: str) -> list[str]:
    return [word, *(word[:i] + word[i + 1 :] for i in range(len(word)))] if len(word) in MISSPELLABLE else []


def without_accents(word: str) -> str:
    """The word without its accents."""
    return word if word.isascii() else re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))
