"""The token tagger, ready for any task in columns: the first is the word, and any others are such things as its tag.

>>> training = [[["Neri"], ["tira"]], [["Passa"], ["Galli"]], [["Galli"], ["tira"]]]
>>> model = train_column_tagger(training, ["B-PER", "O", "O", "B-PER", "B-PER", "O"])
>>> model.tag([[["Rossi"], ["tira"]]]).labels.tolist()
['B-PER', 'O']
"""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Self, TypeAlias

from numpy.typing import NDArray

from minicomm.learning.sequence.features import Features, shape, window_features
from minicomm.learning.sequence.tagger import Tagger, Tagging, train_tagger
from minicomm.learning.svm.hashed import HashedSVM

Rows: TypeAlias = Sequence[Sequence[Sequence[str]]]  # sentences, of tokens, of cells

SPELLING = ("form", "word", "shape", "prefix3", "prefix4", "suffix2", "suffix3", "suffix4")
WORD_TEMPLATES = (
    *SPELLING,
    *("word[-2]", "word[-1]", "word[1]", "word[2]", "word[-1] word", "word word[1]"),
    *("shape[-1] shape", "shape shape[1]", "shape[-1] shape shape[1]", "word[-1] shape", "shape word[1]"),
    *("label[-1]", "label[-2] label[-1]", "label[-1] word", "label[-1] shape"),
)
COLUMN_TEMPLATES = (  # for each further column, whose name takes the place of @
    *("@", "@[-1]", "@[1]", "@[2]", "@[-2] @[-1]", "@[-1] @", "@ @[1]", "@[1] @[2]"),
    *("@[-2] @[-1] @", "@[-1] @ @[1]", "@ @[1] @[2]", "@[-1] word", "word @[1]", "word[-1] @", "@ word[1]"),
    *("label[-1] @", "label[-1] @ @[1]"),
)
WIDE_TEMPLATES = (  # in their place when the word is all there is
    *("word[-4..-1]", "word[1..4]", "word[-3..-1] shape", "shape word[1..3]", "word[-2] word[-1] shape"),
    *("shape[-2] shape[-1] shape", "shape shape[1] shape[2]", "suffix3[-1] shape", "suffix3 shape", "shape suffix3[1]"),
    *("label[-1] word[-1]", "label[-1] word shape[1]", "label[-2] word[-1] shape"),
)
MAX_LABELS = 200  # each is one SVM; more suggests that the last column holds words
MAX_COLUMNS = 12


@dataclass(frozen=True)
class ColumnTagger:
    """A tagger of tokens that have `width` columns."""

    tagger: Tagger
    width: int

    def tag(self, sentences: Rows) -> Tagging:
        """Label every token. Columns beyond the width, such as a true label, are not read."""
        return self.tagger.tag(column_features(sentences, self.width))

    def arrays(self) -> dict[str, Any]:
        """For a model archive."""
        return {**self.tagger.classifier.arrays(), "width": self.width}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        """The inverse of `arrays`."""
        return cls(Tagger(HashedSVM.from_arrays(arrays)), int(arrays["width"]))


def train_column_tagger(sentences: Rows, labels: Sequence[str]) -> ColumnTagger:
    """Learn one label for each token, from all its columns."""
    if len(set(labels)) > MAX_LABELS:
        raise ValueError(f"expected at most {MAX_LABELS} different labels, but there are {len(set(labels))}")
    width = max((len(row) for sentence in sentences for row in sentence), default=0)
    if not 1 <= width <= MAX_COLUMNS:
        raise ValueError(f"expected 1 to {MAX_COLUMNS} columns before the label, but there are {width}")
    tagger = train_tagger(column_features(sentences, width), labels)
    return ColumnTagger(Tagger(tagger.classifier.compact()), width)


def column_features(sentences: Rows, width: int) -> Features:
    """The features of each token, from its first `width` columns."""
    rows = [row for sentence in sentences for row in sentence]
    if any(len(row) < width for row in rows):
        raise ValueError(f"expected {width} columns for each token")
    spell = cache(_spelling)
    spellings = [spell(row[0]) for row in rows]
    columns = {name: [spelling[j] for spelling in spellings] for j, name in enumerate(SPELLING)}
    columns |= {f"column{j}": [row[j] for row in rows] for j in range(1, width)}
    more = [template.replace("@", f"column{j}") for j in range(1, width) for template in COLUMN_TEMPLATES]
    lengths = [len(sentence) for sentence in sentences]
    return window_features(columns, lengths, [*WORD_TEMPLATES, *(more or WIDE_TEMPLATES)])


def _spelling(written: str) -> tuple[str, ...]:
    form = unicodedata.normalize("NFC", written).replace("’", "'")
    word = form.lower()
    return form, word, shape(form), word[:3], word[:4], word[-2:], word[-3:], word[-4:]
