"""Sparse features of a token in its window, written as templates and hashed (Weinberger et al. 2009).

A token is described by named columns of strings, such as its word and its suffix. A template joins cells near it:

    word[0]                 the token's own word; a bare `word` means the same
    word[-1] suffix[0]      a conjunction: one feature for each pair of values, as a quadratic kernel would give
    word[0] word[1..4]      a bag: the same feature, wherever among the next four tokens the second word stands
    label[-1] word[0]       the previous token's label, which the tagger fills in as it goes

Each feature is a 32-bit key, so a template costs a few array operations for a whole corpus.

Shapes: n tokens in all the sentences, m features a token; keys (n, m); values (m,); lengths (sentences,).

>>> features = window_features({"word": ["a", "b", "a", "c"]}, [2, 2], ["word", "word word[1]"])
>>> (features.keys[0] == features.keys[2]).tolist()  # the same word, before different ones
[True, False]
"""

import itertools
import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from minicomm.arrays import Floats, Indices, check_tokens

Keys: TypeAlias = NDArray[np.uint32]

LABEL = "label"  # the column that is not known beforehand
TERM = re.compile(r"(\w+)(?:\[(-?\d+)(?:\.\.(-?\d+))?\])?")


@dataclass(frozen=True)
class Features:
    """The features of some sentences. They depend on no model, so those of a pool are computed once."""

    keys: Keys
    values: Floats
    lengths: Indices
    looks_back: dict[int, list[int]]  # the keys, by position in a row, that still lack the label so many tokens back

    @cached_property
    def starts(self) -> Indices:
        """The row of each sentence's first token."""
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def positions(self) -> Indices:
        """Each token's position in its sentence."""
        return _positions(self.lengths)

    def rows(self, sentences: ArrayLike) -> Indices:
        """The rows of the tokens of the sentences with these indices, in this order."""
        chosen = np.asarray(sentences, dtype=np.intp)
        return np.repeat(self.starts[chosen], self.lengths[chosen]) + _positions(self.lengths[chosen])

    def take(self, sentences: ArrayLike) -> Self:
        """The features of those sentences alone."""
        return replace(self, keys=self.keys[self.rows(sentences)], lengths=self.lengths[np.asarray(sentences, np.intp)])

    def tokens(self, rows: Sequence[int] | Indices) -> Self:
        """The features of those tokens alone, each as a sentence of its own."""
        return replace(self, keys=self.keys[rows], lengths=np.ones(len(rows), np.intp), looks_back={})

    def keys_given(self, labels: Keys, rows: Indices) -> Keys:
        """The whole keys of those rows, given the keys of the labels of the tokens before them."""
        keys = self.keys[rows]
        for back, columns in self.looks_back.items():
            earlier = labels.take(rows - back, mode="clip") * (self.positions[rows] >= back)
            keys[:, columns] = _mix(keys[:, columns], earlier[:, None])
        return keys


def window_features(columns: Mapping[str, Sequence[str]], lengths: ArrayLike, templates: Sequence[str]) -> Features:
    """Apply the templates. Each column runs through all the sentences, and no window crosses from one to the next."""
    lengths = np.asarray(lengths, dtype=np.intp)
    check_tokens("the columns and templates", [*columns.values(), templates])
    n = int(lengths.sum())
    if uneven := [name for name, column in columns.items() if len(column) != n]:
        raise ValueError(f"expected {n} cells in column {uneven[0]}, one for each token")
    positions, ends = _positions(lengths), np.repeat(lengths, lengths)

    @cache
    def cells(name: str, offset: int) -> Keys:
        """The hashed cell `offset` tokens on from each token, or 0 beyond its sentence."""
        if n and name not in columns:
            raise ValueError(f"a template names the column {name}, but there are only {', '.join(columns)}")
        if offset == 0:
            return hash_strings(columns.get(name, []))
        inside = (positions + offset >= 0) & (positions + offset < ends)
        return np.asarray(np.roll(cells(name, 0), -offset) * inside)

    keys: list[Keys] = []
    values = []
    looks_back: dict[int, list[int]] = {}
    for template in templates:
        bag = _expand(template)
        for terms in bag:
            key = np.repeat(hash_strings([template]), n)
            for name, offset in terms:
                if name == LABEL:
                    looks_back.setdefault(-offset, []).append(len(keys))
                else:
                    key = _mix(key, cells(name, offset))
            keys.append(key)
            values.append(len(bag) ** -0.5)  # a whole bag has the length of one ordinary feature
    return Features(np.array(keys).T.copy(), np.array(values), lengths, looks_back)


def _positions(lengths: Indices) -> Indices:
    return np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)


def _expand(template: str) -> list[tuple[tuple[str, int], ...]]:
    """Each choice of offsets that the template allows, as (column, offset) pairs."""
    choices = []
    for term in template.split():
        if not (match := TERM.fullmatch(term)):
            raise ValueError(f"expected terms like word[-1] or word[1..3], but a template has {term}")
        first = int(match[2] or 0)
        last = int(match[3] or first)
        if last < first or (match[1] == LABEL and last >= 0):
            raise ValueError(f"expected offsets that ascend, and only earlier labels, but a template has {term}")
        choices.append([(match[1], offset) for offset in range(first, last + 1)])
    return list(itertools.product(*choices))


def hash_strings(strings: Sequence[str]) -> Keys:
    """A key for each string: the same in every run, unlike Python's own hash, and not 0 for the empty string."""
    known = {string: zlib.crc32(string.encode(errors="replace"), 1) for string in set(strings)}
    return np.fromiter(map(known.__getitem__, strings), np.uint32, len(strings))


def _mix(key: Keys, cell: Keys) -> Keys:
    """The key of a conjunction: multiplying by 2^32 over the golden ratio stirs every bit into the high ones."""
    return np.asarray((key ^ (key >> 15) ^ cell) * np.uint32(0x9E3779B1))


def shape(word: str) -> str:
    """The pattern of a word's capitals, small letters and digits.

    >>> shape("McTominay"), shape("2-1"), shape("GOL")
    ('XxXx', '0-0', 'X')
    """
    kinds = ("X" if char.isupper() else "x" if char.isalpha() else "0" if char.isdigit() else char for char in word)
    return "".join(kind for kind, _ in itertools.groupby(kinds))
