"""Train the match sheet's model. Run it again whenever a shipped extractor changes. MINICOMM_DATA names the real data.

    python data_samples/models/train_sheet.py

No feature is shared between kinds of choice, so the structured SVM's objective falls into one problem for each kind.
"""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from sheet_examples import (
    Example,
    GoalExample,
    as_examples,
    compact,
    detail_choices,
    end_of_play,
    fact_choices,
    roster_choices,
    tokenised,
    true_roster,
)
from sheet_matches import FOLDS, Facts, Match, all_matches, marked, right_score

from minicomm.methods import DEFAULT, Methods
from minicomm.progress import progress
from minicomm.soccer.sheet.build import read_sheet
from minicomm.soccer.sheet.model import SLOTS, WIDEST_MARGIN, SheetModel, design
from minicomm.soccer.sheet.roster import find_roster
from minicomm.soccer.sheet.scores import end_choice

C = defaultdict(
    lambda: 0.15, {"sides": 0.05, "goals": 0.06, "shoot-out": 1, "end": 0.5, "on": 0.4, "off": 0.4}
)  # for each example
TOLERANCE = 0.02  # of the duality gap
LEAST_MATCHES = 3  # in which a feature must occur
ROUNDS = 6  # of searching for paths
WITHOUT_WORDS = 0.5  # the weight of a copy of each example that keeps only the classes, as in another language
SYNTHETIC = 0.5  # the weight of an example that is not a real match as it was written
FIRST_GUESS = {
    "line opens goal": 2,
    "line has Goal": 1,
    "line sure 0": -1,
    "scores 1": 0.1,
    "untold": -1,
    "nameless": -1,
}


def fit(examples: Sequence[Example], methods: Methods) -> np.ndarray:
    """The weights of one kind. All the examples make one input, whose output is an option of each."""
    X, sizes = sparse.vstack([own.X for own in examples], "csr"), [size for own in examples for size in own.sizes]
    numbers: dict[tuple[str, int], int] = {}
    matches = [
        numbers.setdefault((own.match.source, own.match.number), len(numbers)) for own in examples for _ in own.sizes
    ]
    X, columns = compact(X)
    in_match = sparse.csr_array((np.ones(X.shape[0]), (np.repeat(matches, sizes), np.arange(X.shape[0]))))
    common = (in_match @ abs(X) > 0).sum(axis=0) >= LEAST_MATCHES
    X, columns = X[:, common], columns[common]
    classes = X @ sparse.diags_array(1.0 - columns % 2)
    X, sizes, losses = (
        sparse.vstack([X, classes], "csr"),
        sizes * 2,
        np.tile(np.concatenate([own.losses for own in examples]), 2),
    )
    weights = np.outer(
        [1, WITHOUT_WORDS], [1 if own.match.real else SYNTHETIC for own in examples for _ in own.sizes]
    ).ravel()
    starts = np.cumsum([0, *sizes[:-1]])

    def best(scores: np.ndarray) -> np.ndarray:
        """Each example's first row of the highest score."""
        highest = np.flatnonzero(scores == np.repeat(np.maximum.reduceat(scores, starts), sizes))
        return highest[np.searchsorted(highest, starts)]

    def phi(X: sparse.csr_array, rows: np.ndarray) -> np.ndarray:
        return np.asarray(np.bincount(rows, weights, X.shape[0]) @ X)

    def loss(_: np.ndarray, rows: np.ndarray) -> float:
        return float(losses[rows] @ weights)

    def most_violated(w: np.ndarray, X: sparse.csr_array, true: np.ndarray) -> np.ndarray:
        return best(np.where((losses > 0) | (np.bincount(true, minlength=len(losses)) > 0), X @ w + losses, -np.inf))

    w = np.zeros(len(columns))
    for _ in range(1 + (np.count_nonzero(losses == 0) > len(sizes))):  # again, if the right option is latent
        true = best(np.where(losses == 0, X @ w, -np.inf))
        w = methods.train_ssvm([X], [true], phi, loss, most_violated, C[examples[0].kind], TOLERANCE).w
    return np.bincount(columns, w, SLOTS)


def fit_all(examples: Iterable[Example], keep: Callable[[Match], bool], methods: Methods = DEFAULT) -> np.ndarray:
    """The weights of every kind, from the matches to `keep`."""
    kinds = defaultdict(list)
    for own in examples:
        kinds[own.kind] += [own] * keep(own.match)
    return np.asarray(sum(fit(own, methods) for own in kinds.values() if own))


def collect(matches: Sequence[Match], methods: Methods = DEFAULT) -> list[Example]:
    """Every example. The facts learn from rosters as they come out on a match that the model has not seen."""
    found, read, goals = [], [], []
    for match in progress(matches, "rosters"):
        read.append(tokenised(match))
        found += as_examples(match, roster_choices(match, *read[-1]))
    models = [SheetModel(fit_all(found, lambda own, k=k: own.fold != k, methods), {}) for k in range(FOLDS)]
    for match in progress(matches, "facts"):
        if roster := true_roster(match, *read.pop(0), models[match.fold]):
            end = end_of_play(match, roster.entries)
            if end is None and len(end_choice(roster.entries).options) > 1:
                continue
            end = end or len(roster.entries)
            found += [
                *as_examples(match, fact_choices(match, roster, end)),
                *as_examples(match, detail_choices(match, roster)),
            ]
            goals.append(GoalExample(match, roster, end))
    goals = [own for own in goals if sum(own.result) <= own.chain.states[:, 0].max()]
    w = design("goals", [FIRST_GUESS]).toarray()[0]
    for last in progress([False] * ROUNDS + [True], "rounds"):
        for own in goals:
            own.search(w, methods.viterbi)
        w = w if last else fit(goals, methods)
    return found + goals


class Margins(float):
    """Stands for a confidence until there is a calibration."""

    margins: tuple[float, ...]


@dataclass(frozen=True)
class Uncalibrated(SheetModel):
    def confidence(self, kind: str, *margins: float) -> float:
        found = Margins(1)
        found.margins = margins
        return found


def sheet_of(match: Match, model: SheetModel, methods: Methods = DEFAULT) -> Facts:
    return asdict(read_sheet(find_roster(match.entries, match.language, model=model), methods, model))


def judged(sheet: Facts, facts: Facts) -> Iterable[tuple[str, Any, bool]]:
    """The kind, the confidence and the truth of each thing that a sheet says."""
    if len(sheet["score"]) == 2:
        yield "score", sheet["confidence"], right_score(sheet, facts)
    for kind, listed, roles in (
        ("goal", "goals", ["player"]),
        ("card", "yellow", ["player"]),
        ("card", "red", ["player"]),
        ("substitution", "subs", ["on", "off"]),
    ):
        for fact, *marks in zip(sheet[listed], *(marked(sheet, facts, listed, who)[0] for who in roles)):
            if any(mark is not None for mark in marks):
                yield kind, fact["confidence"], False not in marks


def calibrate(sheets: Iterable[tuple[Match, Facts]]) -> dict[str, list[float]]:
    """A logistic regression for each kind, from uncalibrated sheets. No margin may lower a confidence."""
    rows = defaultdict(list)
    for kind, confidence, right in (own for match, sheet in sheets for own in judged(sheet, match.facts)):
        rows[kind].append([2 * right - 1, *np.minimum(confidence.margins, WIDEST_MARGIN) * (2 * right - 1)])

    def fitted(Z: np.ndarray) -> list[float]:
        bounds = [(None, None)] + [(0, None)] * (Z.shape[1] - 1)
        found = minimize(lambda v: np.logaddexp(0, -Z @ v).sum() + v @ v / 20, np.zeros(Z.shape[1]), bounds=bounds)
        return list(found.x.round(3).tolist())

    return {kind: fitted(np.array(own)) for kind, own in rows.items()}


def cross_validate(
    matches: Sequence[Match], examples: Sequence[Example], methods: Methods = DEFAULT
) -> tuple[list[np.ndarray], list[tuple[Match, Facts]]]:
    """The weights without each fold, and their uncalibrated sheets of its real and restyled matches."""
    weights = [fit_all(examples, lambda own, k=k: own.fold != k, methods) for k in progress(range(FOLDS), "folds")]
    real = progress([own for own in matches if own.real or own.restyled], "sheets")
    return weights, [(own, sheet_of(own, Uncalibrated(weights[own.fold], {}), methods)) for own in real]


if __name__ == "__main__":
    gc.disable()  # millions of tokens and no cycles: looking for some would take a third of the time
    matches = all_matches()
    examples = collect(matches)
    calibration = calibrate(cross_validate(matches, examples)[1])
    SheetModel(fit_all(examples, lambda _: True), calibration).save(Path(__file__).with_name("sheet.npz"))
