"""Precision, recall and F1 of labelled items, and the chunks that B- and I- labels spell.

>>> confusion = count_confusions(["Kick", "Kick", "O", "Goal"], ["Kick", "O", "O", "Kick"])
>>> score = confusion.score()
>>> score.precision, round(score.recall, 2), score.f1
(0.5, 0.33, 0.4)
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

SPELLINGS = (  # of a label that says where in its chunk a token stands: B-PER or b_per, a bare B, and PER-B
    re.compile(r"(?P<place>[BIMELSU])[-_:](?P<kind>.+)", re.IGNORECASE),
    re.compile(r"(?P<place>[BI])(?P<kind>)"),
    re.compile(r"(?P<kind>.+)[-_:](?P<place>[BIELSU])"),
)


@dataclass(frozen=True)
class Score:
    """Counts of items, and their ratios. A ratio of no items is 0."""

    matched: int
    true: int
    found: int

    @property
    def precision(self) -> float:
        return self.matched / max(self.found, 1)

    @property
    def recall(self) -> float:
        return self.matched / max(self.true, 1)

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall. Between two labellings, this is Dice's coefficient."""
        return 2 * self.matched / max(self.true + self.found, 1)


@dataclass(frozen=True)
class Confusion:
    """How often each true label (the first of a pair) was given each label. `outside` stands for no item."""

    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    outside: str = "O"

    @property
    def labels(self) -> list[str]:
        """Those that occur, sorted, without `outside`."""
        return sorted({label for pair in self.counts for label in pair} - {self.outside})

    def score(self, label: str | None = None) -> Score:
        """The score of one label, or of all the items together."""
        wanted = set(self.labels) if label is None else {label}
        return Score(
            matched=sum(self.counts[name, name] for name in wanted),
            true=sum(count for (true, _), count in self.counts.items() if true in wanted),
            found=sum(count for (_, found), count in self.counts.items() if found in wanted),
        )


def count_confusions(true: Iterable[str], found: Iterable[str]) -> Confusion:
    """Compare two labels for each item."""
    return Confusion(Counter(zip(map(str, true), map(str, found), strict=True)))


def chunks(labels: Sequence[str]) -> list[tuple[int, int, str]]:
    """The first token, the end and the type of each chunk, in IOB1, IOB2, BIOES, BILOU or BMES.

    A label in none of the `SPELLINGS` is one chunk.

    >>> chunks(["B-PER", "E-PER", "LOC_I", "O", "Offside"])
    [(0, 2, 'PER'), (2, 3, 'LOC'), (4, 5, 'Offside')]
    """
    found: list[tuple[int, int, str]] = []
    unfinished = False  # whether the token before left its chunk open
    for i, label in enumerate(labels):
        place, kind = _split(label)
        if place in "IMEL" and unfinished and found[-1][2] == kind:
            found[-1] = (found[-1][0], i + 1, kind)
        elif label not in ("O", "o"):
            found.append((i, i + 1, kind))
        unfinished = place in "BIM"
    return found


@lru_cache(1024)
def _split(label: str) -> tuple[str, str]:
    spelled = next(filter(None, (spelling.fullmatch(label) for spelling in SPELLINGS)), None)
    return (spelled["place"].upper(), spelled["kind"]) if spelled else ("S", label)


def chunk_score(true: Iterable[Sequence[str]], found: Iterable[Sequence[str]]) -> Score:
    """Compare two labellings of the same sentences. A chunk is right if its type and both its ends are."""
    wanted = {(i, chunk) for i, labels in enumerate(true) for chunk in chunks(labels)}
    given = {(i, chunk) for i, labels in enumerate(found) for chunk in chunks(labels)}
    return Score(len(wanted & given), len(wanted), len(given))
