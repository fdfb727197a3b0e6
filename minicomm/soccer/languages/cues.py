"""Cues: the event that a language pack expects a word to head, given the phrase around it.

"Mette" alone says little, but "mette in mezzo" is a kick and "mette fuori" a clearance. A few thousand labelled events
show most such phrases once or never. So a pack may list them, and the tagger learns how far to trust each kind of cue.
it.toml explains how a phrase is written.

>>> phrases = {"likely": {"Kick": "[mette] ~ in mezzo"}, "possible": {"Possession": "[mette]"}}
>>> book = Phrasebook(phrases, {}, stem=lambda word: word[:-1])
>>> book.cue(["mett"], before=[], after=["palla", "in", "mezzo"]), book.cue(["mett"], before=[], after=["ordine"])
(Cue(odds='likely', category='Kick'), Cue(odds='possible', category='Possession'))
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

PHRASE = re.compile(r"([^\[\]]*)\[([^\[\]]+)\]([^\[\]]*)")
GAP = r"(?:[\w'-]+ ){0,3}?"  # up to three words, and no punctuation


class Cue(NamedTuple):
    """How likely a word is to be an event, and of which category."""

    odds: str = ""
    category: str = ""


class Phrase(NamedTuple):
    """A cue, and the words that it needs on either side of its head."""

    cue: Cue
    before: re.Pattern[str]
    after: re.Pattern[str]


class Phrasebook:
    """A pack's phrases, filed under their heads: a `=word`, a stem or a `<class>`."""

    def __init__(
        self, cues: Mapping[str, Mapping[str, str]], classes: Mapping[str, str], stem: Callable[[str], str]
    ) -> None:
        self._by_head: dict[str, list[Phrase]] = {}
        for odds, categories in cues.items():
            for category, lines in categories.items():
                for line in lines.strip().splitlines():
                    if not (match := PHRASE.fullmatch(line)):
                        raise ValueError(f"expected one [head] in each phrase of a language pack, but got {line!r}")
                    before, after = _pattern(match[1], classes), _pattern(match[3], classes)
                    phrase = Phrase(Cue(odds, category), re.compile(rf"(?<!\S){before}$"), re.compile(after))
                    for head in match[2].split():
                        self._by_head.setdefault(head if head[0] in "=<" else stem(head), []).append(phrase)

    def cue(self, heads: Sequence[str], before: Sequence[str], after: Sequence[str]) -> Cue:
        """The cue of the phrase that matches the most words. Of equals, the earlier of `heads` wins."""
        phrases = [phrase for head in heads for phrase in self._by_head.get(head, ())]
        if not phrases:
            return Cue()
        left, right = " ".join([*before, ""]), " ".join([*after, ""])
        best, longest = Cue(), -1
        for phrase in phrases:
            start, end = phrase.before.search(left), phrase.after.match(right)
            length = (start[0] + end[0]).count(" ") if start and end else -1
            if length > longest:
                best, longest = phrase.cue, length
        return best


def _pattern(context: str, classes: Mapping[str, str]) -> str:
    """The regular expression for one side of a phrase, in which a space follows each word."""
    pattern = ""
    for term in context.split():
        choices = term.removesuffix("?").split("|")
        words = [word for choice in choices for word in classes.get(choice, choice).split()]
        either = "|".join(map(re.escape, words))
        pattern += GAP if term == "~" else f"(?:(?:{either}) ){'?' * term.endswith('?')}"
    return pattern
