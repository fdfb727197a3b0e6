"""What the three layers know of each word, before any label."""

import itertools
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from minicomm.learning.sequence.features import Features, shape, window_features
from minicomm.learning.sequence.metrics import chunks
from minicomm.soccer.languages import Entry, Language, Token
from minicomm.soccer.schema import Span

PHRASE_REACH = 6  # words on either side; no phrase is longer
NAME = "NAME"
SURNAME = "name.surname"  # the class of common surnames that are ordinary words too


class Word(NamedTuple):
    """The columns that templates can name. Those from `word` on hide a name, and hardly depend on capitals."""

    form: str  # the normal form
    tail: str  # its last two letters
    shape: str  # of its capitals, as they would be if it were not shouted
    case: str  # that shape, whether it is shouted, and whether the language pack lists it
    word: str  # the normal form, or NAME
    stem: str
    ending: str
    prefix: str
    suffix: str
    kind: str  # its first class in the language pack; failing that, NAME or its ending
    kinds: str  # all of its classes
    group: str  # of its first class
    cluster: str  # if it is known as an ordinary word, its number in the vocabulary; failing that, its ending
    listed: str  # whether the language pack lists it, or it is known only by its looks


@dataclass(frozen=True)
class Vocabulary:
    """A language pack, with the ordinary words of some texts."""

    language: Language
    ordinary: dict[str, int]  # all 0, but a model of format 1 or 2 numbers them by cluster

    def read(self, texts: Iterable[str]) -> "Sentences":
        """Tokenise and describe the texts."""
        describe = cache(self.describe)
        tokens, words = [], []
        for text in texts:
            tokens.append(self.language.tokenise(text))
            words.append([describe(word, text[start:end]) for word, start, end in tokens[-1]])
        return Sentences(self.language, tokens, words)

    def describe(self, form: str, written: str) -> Word:
        """A capitalised word is taken for a name unless it is known as an ordinary word."""
        written = unicodedata.normalize("NFC", written)
        classes, listed = self.language.classes_of(form), self.language.lists(form)
        is_ordinary = listed or form in self.ordinary
        if classes == (SURNAME,):  # it says no more than that, so treat it as any unknown word
            classes, listed, is_ordinary = (), False, False
        is_listed_name = listed and classes[0].startswith("name.")
        is_name = is_listed_name or (written[0].isupper() and not is_ordinary)
        calm = shape((written.title() if is_name else form) if written.isupper() else written)
        spelling = form, form[-2:], calm, f"{calm} {written.isupper()} {listed}"
        if is_listed_name or (is_name and not classes):
            kind = classes[0] if classes else NAME
            return Word(*spelling, NAME, NAME, NAME, NAME, NAME, kind, kind, NAME, NAME, "False")
        stem, ending = self.language.split(form)
        if not (classes or is_ordinary) and (meant := self.language.resembles(form)):
            stem, classes = self.language.split(meant)[0], (self.language.classes_of(meant)[0], "misspelled")
        kind = classes[0] if classes else "-" + ending
        group = kind if kind.startswith("grammar.") else kind.partition(".")[0]
        known = str(self.ordinary.get(form, "-" + ending)), str(self.language.lists(form))
        return Word(*spelling, form, stem, ending, form[:4], form[-3:], kind, " ".join(classes), group, *known)


@dataclass(frozen=True)
class Sentences:
    """Some commentaries, token by token. To a tagger, a whole commentary is one sentence."""

    language: Language
    tokens: list[list[Token]]
    words: list[list[Word]]

    def take(self, indices: Sequence[int]) -> "Sentences":
        """The commentaries with these indices, in this order."""
        return Sentences(self.language, [self.tokens[i] for i in indices], [self.words[i] for i in indices])

    def entries(self) -> list[Entry]:
        """The gazetteer's entry for every token. A commentary is read as if it stood between full stops."""
        entries = []
        for words in self.words:
            text = [".", *(word.word for word in words), "."]
            for i, word in enumerate(words, start=1):
                heads = f"={word.word}", word.stem, f"<{word.kind.partition('.')[2]}>", "*"
                before, after = text[max(i - PHRASE_REACH, 0) : i], text[i + 1 : i + 1 + PHRASE_REACH]
                entries.append(self.language.gazetteer.look_up(heads, before, after))
        return entries

    def features(self, templates: Sequence[str], **more: Sequence[str]) -> Features:
        """Apply the templates to the columns of `Word`, and to any more."""
        words = list(itertools.chain.from_iterable(self.words))
        columns = {name: [word[i] for word in words] for i, name in enumerate(Word._fields)}
        return window_features({**columns, **more}, [len(tokens) for tokens in self.tokens], templates)

    def spans(self, labels: list[str], confidence: list[float]) -> list[list[Span]]:
        """Each commentary's spans, from every token's label. A span's confidence is that of its least certain token."""
        spans, row = [], 0
        for tokens in self.tokens:
            own, found = confidence[row : row + len(tokens)], chunks(labels[row : row + len(tokens)])
            spans.append([Span(label, tokens[i].start, tokens[j - 1].end, min(own[i:j])) for i, j, label in found])
            row += len(tokens)
        return spans


def learn_vocabulary(language: Language, texts: Iterable[str], gazetteer: bool = False) -> Vocabulary:
    """Find the ordinary words of the texts: those that occur twice or more, and mostly in lower case.

    The paper has no `gazetteer`, so its experiments are repeated without the pack's.
    """
    votes, counts = Counter[str](), Counter[str]()
    for text in texts:
        for before, token in itertools.pairwise([Token(".", 0, 0), *language.tokenise(text)]):
            opens = before.word in (".", "!", "?", "...", ":")  # where any word has a capital
            votes[token.word] += 3 if not text[token.start].isupper() else 0 if opens else -1
            counts[token.word] += 1
    ordinary = {word: 0 for word in sorted(+votes) if counts[word] > 1}
    return Vocabulary(language if gazetteer else replace(language, phrases={}), ordinary)


def covered(tokens: Sequence[Token], span: Span) -> range:
    """The indices of the tokens that a span overlaps."""
    first = bisect_right(tokens, span.start, key=lambda token: token.end)
    return range(first, bisect_left(tokens, span.end, key=lambda token: token.start))
