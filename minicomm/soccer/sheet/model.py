"""The sheet's model: one weight vector w, which scores a reading y of a match x as w . phi(x, y) (a structured SVM).

A reading is made of parts: these two teams, this line a goal, this player its scorer. Each part has its features, and
phi is their sum over the parts of y. So decoding needs only each part's score. Most are the options of a `Choice`,
where the best wins; the goals depend on each other through the running score, and `chain.py` decodes them.

A margin is how much the best reading loses if it must do without a fact. A logistic curve, fitted on matches left out
of training, turns margins into confidences (Platt 1999). data_samples/models/train_sheet.py learns both.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar
from zlib import crc32

import numpy as np
from scipy import sparse
from scipy.special import expit

from minicomm.arrays import Floats
from minicomm.files.archive import open_archive, save_archive
from minicomm.files.samples import sample_path

KIND, VERSION = "soccer sheet", 1
SLOTS = 1 << 21  # that the features are hashed into
WORD_VALUE = 0.5  # scales the features that hold words, which are many, and say less about another site than classes do
WIDEST_MARGIN = 3.0  # the trainer asks for 1; beyond this, more is no surer

Features = dict[str, float]  # a name with "=" holds words, and the others hold classes
Option = TypeVar("Option")


class Choice(NamedTuple, Generic[Option]):
    """Options of which a reading takes one, each with its features. Each `kind` of choice has its own weights."""

    kind: str
    options: dict[Option, Features]


def flags(prefix: str, names: Iterable[object], value: float = 1.0) -> Features:
    """A feature for each name."""
    return {f"{prefix} {name}": value for name in names}


def prefixed(prefix: str, features: Features, scale: float = 1.0) -> Features:
    """The same features, with weights of their own."""
    return {f"{prefix} {name}": scale * value for name, value in features.items()}


def levels(name: str, value: float, steps: Sequence[float]) -> Features:
    """A number as a feature for each step that it reaches, so that a linear model can bend."""
    return flags(name, (step for step in steps if value >= step))


@lru_cache(maxsize=1 << 17)
def _slot(kind: str, name: str) -> tuple[int, float]:
    """A feature's place in w, which is odd if it holds words, and its scale."""
    place = crc32(f"{kind} {name}".encode(errors="replace")) * 2 % SLOTS
    return (place + 1, WORD_VALUE) if "=" in name else (place, 1.0)


def design(kind: str, parts: Sequence[Features]) -> sparse.csr_array:
    """A row of features for each part."""
    slots, scales = np.array([_slot(kind, name) for part in parts for name in part]).reshape(-1, 2).T
    values = scales * [value for part in parts for value in part.values()]
    return sparse.csr_array((values, slots.astype(int), np.cumsum([0, *map(len, parts)])), shape=(len(parts), SLOTS))


@dataclass(frozen=True)
class SheetModel:
    w: Floats  # (SLOTS,)
    calibration: dict[str, list[float]]  # for each kind of fact, an intercept and a slope for each of its margins

    def scores(self, kind: str, parts: Iterable[Features]) -> Floats:
        return np.asarray(design(kind, list(parts)) @ self.w, float)

    def decide(self, choice: Choice[Option], same: Callable[..., bool] = operator.eq) -> tuple[Option, float]:
        """The best option (of equals, the first), and its margin over the best that does not come to the same."""
        options, scores = list(choice.options), self.scores(choice.kind, choice.options.values())
        best, *rest = np.argsort(-scores, kind="stable")
        rivals = (scores[i] for i in rest if not same(options[best], options[i]))
        return options[best], float(scores[best] - next(rivals, -np.inf))

    def confidence(self, kind: str, *margins: float) -> float:
        """The probability that a fact of this kind is right."""
        return round(float(expit(np.dot(self.calibration[kind], [1, *np.minimum(margins, WIDEST_MARGIN)]))), 3)

    def save(self, path: str | Path) -> None:
        slots = np.flatnonzero(self.w.astype(np.float16)).astype(np.uint32)
        arrays = {"slots": slots, "weights": self.w[slots].astype(np.float16)}
        save_archive(path, KIND, VERSION, {"calibration": self.calibration}, arrays)


@cache
def shipped_sheet_model() -> SheetModel:
    """The one model for every language."""
    with open_archive(sample_path("models/sheet.npz"), KIND, VERSION) as (header, arrays):
        return SheetModel(np.bincount(arrays["slots"], arrays["weights"], SLOTS).astype(float), header["calibration"])
