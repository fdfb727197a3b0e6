"""The tuned twin of textbook/tagger.py: a linear SVM labels each token from its window and the labels before it.

This is the scheme of YamCha (Kudo and Matsumoto 2001), with explicit conjunctions in place of its quadratic kernel.
Training sees the true earlier labels. Tagging runs left to right, through all the sentences at once. On sentences of
one token, it is simply a classifier. `fit_tagger` takes any features, and `train_tagger` makes them from the words.

The high bits of a feature's key pick one of four million slots. Only the slots that training fills get a column of
the design matrix, so the model stays small, and finding a feature's column is one array look-up.

Shapes: n tokens in all the sentences, k labels; keys (n, m) and values (m,); scores and probabilities (n, k).

>>> sentences = [["Neri", "tira"], ["Passa", "Galli"], ["Galli", "tira"]]
>>> model = train_tagger(sentences, [["B-PER", "O"], ["O", "B-PER"], ["B-PER", "O"]], C=0.1)
>>> tag(model, ["Rossi", "tira"])
['B-PER', 'O']
"""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.special import softmax

from minicomm.arrays import Floats, Matrix, check_tokens
from minicomm.learning.sequence.features import Features, Keys, hash_strings, shape, window_features
from minicomm.learning.svm.linear import LinearSVM, fit_inverse_temperature, train_classifier
from minicomm.learning.svm.newton import TrainSVM, train_svm

SLOT_BITS = 22  # 300,000 features then fill 7% of the slots, and collisions cost no measurable accuracy
SPARE_BITS = np.uint32(32 - SLOT_BITS)  # of a key
MAX_FEATURES = 300_000  # beyond this the rarest are left out, which bounds a model's size and its collisions
WEIGHT_STEP = 2**-7  # compact weights are multiples of this, against a margin of 1
PILOT_TOKENS = 20_000  # a pilot tagger learns from two thirds of this many, and is calibrated on the rest
MIN_PILOT_TOKENS = 2000  # fewer hold too few mistakes to calibrate on
USUAL_INVERSE_TEMPERATURE = 2.2  # used then; pilots on names, chunks and events give 2 to 3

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

Words: TypeAlias = Sequence[str | Sequence[str]]  # a token is a word, or a row: the word, then such things as its tag


class Tagging(NamedTuple):
    """A label for each token, with the probabilities that it was chosen from."""

    labels: NDArray[np.str_]
    confidence: Floats  # the probability of each token's label
    probabilities: Floats  # columns in the order of `Tagger.classes`
    scores: Floats


@dataclass(frozen=True, repr=False)
class Tagger:
    """A trained tagger. It must be given features from the templates that it was trained on."""

    classifier: LinearSVM
    slots: Keys = field(default_factory=lambda: np.zeros(0, np.uint32))  # of the classifier's features, ascending

    @property
    def classes(self) -> NDArray[np.str_]:
        """The labels seen in training, sorted."""
        return self.classifier.classes

    @cached_property
    def _columns(self) -> NDArray[np.int32]:
        return _column_table(self.slots)

    def tag(self, features: Features) -> Tagging:
        """Label every token. Features that training never saw add nothing."""
        late = np.isin(np.arange(len(features.values)), sum(features.looks_back.values(), []))
        scores = self._scores(features.keys.compress(~late, axis=1), features.values[~late]) + self.classifier.bias
        class_keys = hash_strings(self.classes.tolist())
        given = np.zeros(len(scores), np.uint32)  # the keys of the labels so far
        for position in range(features.lengths.max(initial=0)):
            rows = features.starts[features.lengths > position] + position
            scores[rows] += self._scores(features.keys_given(given, rows)[:, late], features.values[late])
            given[rows] = class_keys[scores[rows].argmax(axis=1)]
        probabilities = softmax(self.classifier.inverse_temperature * scores, axis=1)
        return Tagging(self.classes[scores.argmax(axis=1)], probabilities.max(axis=1), probabilities, scores)

    def _scores(self, keys: Keys, values: Floats) -> Floats:
        return np.asarray(_sparse_rows(self._columns, len(self.slots), keys, values) @ self.classifier.weights)

    def compact(self) -> Self:
        """A copy that stores in a tenth of the space: weights are rounded, and features left with none are dropped."""
        weights = np.round(self.classifier.weights / WEIGHT_STEP) * WEIGHT_STEP + 0.0  # adding 0 turns -0 into 0
        used = weights.any(axis=1)
        return type(self)(replace(self.classifier, weights=weights[used]), self.slots[used])

    def arrays(self, prefix: str = "") -> dict[str, NDArray[Any]]:
        """For a model archive. Weights take 16 bits, which holds those of a compact tagger exactly."""
        weights = np.asfortranarray(self.classifier.weights, np.float16)
        gaps = np.diff(self.slots, prepend=np.uint32(0))
        return {**self.classifier.arrays(prefix), prefix + "weights": weights, prefix + "slot_gaps": gaps}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], prefix: str = "") -> Self:
        """The inverse of `arrays`."""
        if len(arrays[prefix + "slot_gaps"]) != len(arrays[prefix + "weights"]):
            raise ValueError(f"{prefix}weights do not fit the features")
        return cls(LinearSVM.from_arrays(arrays, prefix), np.cumsum(arrays[prefix + "slot_gaps"], dtype=np.uint32))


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


def fit_tagger(
    features: Features, labels: ArrayLike, C: float = 0.1, start: Tagger | None = None, train_svm: TrainSVM = train_svm
) -> Tagger:
    """Learn a label for each token, and how far to trust it.

    `start`, a tagger trained on some of the same sentences, saves time: it lends its weights and its calibration.

    >>> features = window_features({"word": ["we", "can", "the", "can"]}, [2, 2], ["word", "label[-1] word"])
    >>> fit_tagger(features, ["pronoun", "verb", "article", "noun"]).tag(features.take([1])).labels.tolist()
    ['article', 'noun']
    """
    labels = np.asarray(labels, dtype=str)
    if labels.shape != (len(features.keys),) or not len(labels):
        raise ValueError(f"expected some tokens and a label for each, but got {len(features.keys)} and {labels.size}")
    tagger = fit_weights(features, labels, C, start, train_svm)

    # On its own sentences a tagger is hardly ever wrong, so a small pilot is calibrated on some that it has not seen.
    sample = np.arange(0, len(features.lengths), 1 + len(labels) // PILOT_TOKENS)
    seen, unseen = np.split(sample, [2 * len(sample) // 3])
    scale = start.classifier.inverse_temperature if start else USUAL_INVERSE_TEMPERATURE
    if not start and min(features.lengths[seen].sum(), features.lengths[unseen].sum()) >= MIN_PILOT_TOKENS / 3:
        pilot = fit_weights(features.take(seen), labels[features.rows(seen)], C, None, train_svm)
        truth = labels[features.rows(unseen), None] == pilot.classes
        scale = fit_inverse_temperature(pilot.tag(features.take(unseen)).scores, truth)
    return replace(tagger, classifier=replace(tagger.classifier, inverse_temperature=scale))


def fit_weights(features: Features, labels: ArrayLike, C: float, start: Tagger | None, train_svm: TrainSVM) -> Tagger:
    """The same, for labels whose confidence is of no use. `start` keeps its weights for the features that it shares."""
    classes = np.unique(labels)
    if len(classes) == 1:  # nothing to tell apart yet, as at the start of active learning
        return Tagger(LinearSVM(classes, np.zeros((0, 1)), np.ones(1), 0.0, True))
    keys = features.keys_given(hash_strings(np.asarray(labels).tolist()), np.arange(len(features.keys)))
    slots, X = design_matrix(keys, features.values)
    earlier = None
    if start:
        padded = np.pad(start.classifier.weights, ((1, 0), (0, 0)))  # a new slot gets the row of zeros
        earlier = replace(start.classifier, weights=padded[start._columns[slots]])
    return Tagger(train_classifier(X, labels, C, start=earlier, train_svm=train_svm), slots)


def design_matrix(keys: Keys, values: Floats) -> tuple[Keys, Matrix]:
    """The slots that these rows fill, and the rows as a sparse matrix with a column for each."""
    slots, counts = np.unique(keys >> SPARE_BITS, return_counts=True)
    if len(slots) > MAX_FEATURES:
        slots = slots[counts > np.sort(counts)[-MAX_FEATURES - 1]]
    X = _sparse_rows(_column_table(slots), len(slots), keys, values)
    X.sum_duplicates()
    return slots, X


def _column_table(slots: Keys) -> NDArray[np.int32]:
    """For every slot its column, counted from 1, or 0 if it has none."""
    table = np.zeros(2**SLOT_BITS, np.int32)
    table[slots] = np.arange(1, len(slots) + 1)
    return table


def _sparse_rows(table: NDArray[np.int32], width: int, keys: Keys, values: Floats) -> Matrix:
    columns = table.take(keys >> SPARE_BITS)
    known = columns > 0
    row_starts = np.append(0, np.cumsum(known.sum(axis=1))).astype(np.int32)
    data = np.broadcast_to(values, keys.shape)[known]
    return sparse.csr_array((data, columns[known] - 1, row_starts), shape=(len(keys), width))
