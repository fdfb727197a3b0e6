"""A linear SVM over hashed features.

The high bits of a feature's key pick one of four million slots. Only the slots that training fills get a column of
the design matrix, so the model stays small, and finding a feature's column is one array look-up.

Shapes: keys (n, m) and values (m,), as `window_features` makes them; slots (d,); scores (n, k).

>>> keys, values = np.array([[1 << 20], [2 << 20], [1 << 20], [2 << 20]], np.uint32), np.ones(1)
>>> model = train_hashed(keys, values, ["a", "b", "a", "b"])
>>> model.svm.classes[model.scores(keys[:2], values).argmax(axis=1)].tolist()
['a', 'b']
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from minicomm.learning.arrays import Floats, Matrix
from minicomm.learning.sequence.features import Keys
from minicomm.learning.svm.linear import LinearSVM, train_classifier
from minicomm.learning.svm.newton import TrainSVM, train_svm

SLOT_BITS = 22  # 300,000 features then fill 7% of the slots, and collisions cost no measurable accuracy
MAX_FEATURES = 300_000  # beyond this the rarest are left out, which bounds a model's size and its collisions
WEIGHT_STEP = 2**-7  # compact weights are multiples of this, against a margin of 1


@dataclass(frozen=True)
class HashedSVM:
    """`svm` has one feature for each of the ascending `slots`."""

    slots: Keys
    svm: LinearSVM

    @cached_property
    def _columns(self) -> NDArray[np.int32]:
        return _column_table(self.slots)

    def scores(self, keys: Keys, values: Floats) -> Floats:
        """Each row's score for each class. Features that training never saw add nothing."""
        return np.asarray(_fill(self._columns, len(self.slots), keys, values) @ self.svm.weights + self.svm.bias)

    def compact(self) -> Self:
        """A copy that stores in a tenth of the space: weights are rounded, and features left with none are dropped."""
        weights = np.round(self.svm.weights / WEIGHT_STEP) * WEIGHT_STEP + 0.0  # adding 0 turns -0 into 0
        used = weights.any(axis=1)
        return replace(self, slots=self.slots[used], svm=replace(self.svm, weights=weights[used]))

    def arrays(self, prefix: str = "") -> dict[str, NDArray[Any]]:
        """For a model archive. Weights take 16 bits, which holds those of a compact model exactly."""
        weights = np.asfortranarray(self.svm.weights, np.float16)
        gaps = np.diff(self.slots, prepend=np.uint32(0))
        return {**self.svm.arrays(prefix), prefix + "weights": weights, prefix + "slot_gaps": gaps}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], prefix: str = "") -> Self:
        """The inverse of `arrays`."""
        if len(arrays[prefix + "slot_gaps"]) != len(arrays[prefix + "weights"]):
            raise ValueError(f"{prefix}weights do not fit the features")
        return cls(np.cumsum(arrays[prefix + "slot_gaps"], dtype=np.uint32), LinearSVM.from_arrays(arrays, prefix))


def train_hashed(
    keys: Keys,
    values: Floats,
    y: ArrayLike,
    C: float = 1.0,
    start: HashedSVM | None = None,
    train_svm: TrainSVM = train_svm,
) -> HashedSVM:
    """Fit the classes of `y`. `start` may have other features and classes: those in common keep their weights."""
    classes = np.unique(y)
    if len(classes) == 1:  # nothing to tell apart yet, as at the start of active learning
        return HashedSVM(np.zeros(0, np.uint32), LinearSVM(classes, np.zeros((0, 1)), np.ones(1), 0.0, True))
    slots, X = design_matrix(keys, values)
    earlier = None
    if start:  # a new slot gets the row of zeros
        earlier = replace(start.svm, weights=np.pad(start.svm.weights, ((1, 0), (0, 0)))[start._columns[slots]])
    return HashedSVM(slots, train_classifier(X, y, C, start=earlier, train_svm=train_svm))


def design_matrix(keys: Keys, values: Floats) -> tuple[Keys, Matrix]:
    """The slots that these rows fill, and the rows as a sparse matrix with a column for each."""
    slots, counts = np.unique(_slots_of(keys), return_counts=True)
    if len(slots) > MAX_FEATURES:
        slots = slots[counts > np.sort(counts)[-MAX_FEATURES - 1]]
    X = _fill(_column_table(slots), len(slots), keys, values)
    X.sum_duplicates()
    return slots, X


def _slots_of(keys: Keys) -> Keys:
    return keys >> np.uint32(32 - SLOT_BITS)


def _column_table(slots: Keys) -> NDArray[np.int32]:
    """For every slot its column, counted from 1, or 0 if it has none."""
    table = np.zeros(2**SLOT_BITS, np.int32)
    table[slots] = np.arange(1, len(slots) + 1)
    return table


def _fill(table: NDArray[np.int32], width: int, keys: Keys, values: Floats) -> Matrix:
    columns = table.take(_slots_of(keys))
    known = columns > 0
    row_starts = np.append(0, np.cumsum(known.sum(axis=1))).astype(np.int32)
    data = np.broadcast_to(values, keys.shape)[known]
    return sparse.csr_array((data, columns[known] - 1, row_starts), shape=(len(keys), width))
