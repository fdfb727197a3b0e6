"""A gazetteer: the event that a language pack expects a word to head, given the phrase around it.

"Mette" alone says little, but "mette in mezzo" is a kick and "mette fuori" a clearance. A few thousand labelled events
show most such phrases once or never. So a pack may list them, and the tagger learns how far to trust each kind.
it.toml explains how a phrase is written.

>>> phrases = {"likely": {"Kick": "[mette] ~ in mezzo"}, "possible": {"Possession": "[mette]"}}
>>> gazetteer = Gazetteer(phrases, {}, stem=lambda word: word[:-1])
>>> gazetteer.look_up(["mett"], [], ["palla", "in", "mezzo"]), gazetteer.look_up(["mett"], [], ["ordine"])
(('likely', 'Kick'), ('possible', 'Possession'))
"""

import re
from collections.abc import Callable, Mapping, Sequence

Entry = tuple[str, str]  # how likely a word is to be an event, and of which category

PHRASE = re.compile(r"([^\[\]]*)\[([^\[\]]+)\]([^\[\]]*)")
GAP = r"(?:[\w'-]+ ){0,3}?"  # up to three words, and no punctuation


class Gazetteer:
    """A pack's phrases, filed under their heads: a `=word`, a stem, a `<class>` or `*`."""

    def __init__(
        self, phrases: Mapping[str, Mapping[str, str]], classes: Mapping[str, str], stem: Callable[[str], str]
    ) -> None:
        self._by_head: dict[str, list[tuple[re.Pattern[str], re.Pattern[str], Entry]]] = {}
        for odds, categories in phrases.items():
            for category, lines in categories.items():
                for line in lines.strip().splitlines():
                    if not (match := PHRASE.fullmatch(line)):
                        raise ValueError(f"expected one [head] in each phrase of a language pack, but got {line!r}")
                    before, after = _pattern(match[1], classes), _pattern(match[3], classes)
                    phrase = re.compile(rf"(?<!\S){before}$"), re.compile(after), (odds, category)
                    for head in match[2].split():
                        self._by_head.setdefault(head if head[0] in "=<*" else stem(head), []).append(phrase)

    def look_up(self, heads: Sequence[str], before: Sequence[str], after: Sequence[str]) -> Entry:
        """The entry of the phrase that matches the most words. Of equals, the earlier of `heads` wins."""
        best, longest = ("", ""), -1
        for left, right, entry in (phrase for head in heads for phrase in self._by_head.get(head, ())):
            start, end = left.search(" ".join([*before, ""])), right.match(" ".join([*after, ""]))
            if start and end and (length := (start[0] + end[0]).count(" ")) > longest:
                best, longest = entry, length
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
