"""The tuned twin of textbook/tagger.py: hashed features of the words' spelling, and of any further columns.

>>> sentences = [["Neri", "tira"], ["Passa", "Galli"], ["Galli", "tira"]]
>>> model = train_tagger(sentences, [["B-PER", "O"], ["O", "B-PER"], ["B-PER", "O"]], C=0.1)
>>> tag(model, ["Rossi", "tira"])
['B-PER', 'O']
"""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from minicomm.learning.arrays import check_tokens
from minicomm.learning.sequence.features import Features, shape, window_features
from minicomm.learning.sequence.tagger import Tagger, fit_tagger
from minicomm.learning.svm.newton import TrainSVM, train_svm

Words: TypeAlias = Sequence[str | Sequence[str]]  # a token is a word, or a row: the word, then such things as its tag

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


class ColumnTagger(NamedTuple):
    """A tagger of tokens that have `width` columns."""

    tagger: Tagger
    width: int


def train_tagger(
    sentences: Sequence[Words], labels: Sequence[Sequence[str]], C: float, train_svm: TrainSVM = train_svm
) -> ColumnTagger:
    """Learn one label for each token, from all its columns."""
    check_tokens("the sentences and their labels", [*sentences, *labels])
    if list(map(len, sentences)) != list(map(len, labels)):
        raise ValueError("expected a label for each token of each sentence")
    width = max((1 if isinstance(token, str) else len(token) for words in sentences for token in words), default=1)
    y = [label for truth in labels for label in truth]
    return ColumnTagger(fit_tagger(column_features(sentences, width), y, C, train_svm=train_svm).compact(), width)


def tag(model: ColumnTagger, words: Words) -> list[str]:
    """Each token's label. For many sentences, it is quicker to give their `column_features` to the model's tagger."""
    check_tokens("the words", [words])
    return list(model.tagger.tag(column_features([words], model.width)).labels.tolist())


def column_features(sentences: Sequence[Words], width: int) -> Features:
    """The features of each token, from its first `width` columns."""
    rows = [[token] if isinstance(token, str) else token for sentence in sentences for token in sentence]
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
