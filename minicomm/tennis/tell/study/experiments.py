"""The paper's experiments on any points table (Yan, Mikolajczyk and Kittler 2016, Tables III to VIII and Figure 3).

Each match in turn is left out of training, and its fully recorded points are the test.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from minicomm.learning.arrays import Floats
from minicomm.learning.text.retrieval import Retrieval
from minicomm.progress import progress
from minicomm.tennis.tell.evaluation import Teller, evaluate_commentator
from minicomm.tennis.tell.features import ending, facts
from minicomm.tennis.tell.study.baselines import CCAAlone, NearestNeighbour
from minicomm.tennis.tell.study.mistakes import Sighting
from minicomm.tennis.tell.table import PointRow
from minicomm.tennis.tell.training import Corpus, Settings, check_size, train_commentator, validate

MIN_TEST_POINTS = 10  # a median rank among fewer says little
UNITS, DROPOUTS = (16, 64, 128), (0.0, 0.3, 0.6)  # the grid, round the defaults
DEFAULT = "LSTM, CCA, all attributes"
VARIANTS = {
    "LSTM, TF-IDF": Settings("lstm", "tfidf", features="paper"),
    "LSTM, CCA": Settings("lstm", "cca", features="paper"),
    "SSVM, TF-IDF": Settings("ssvm", "tfidf", features="paper"),
    "SSVM, CCA": Settings("ssvm", "cca", features="paper"),
    "LSTM, one-hot": Settings("lstm", "onehot", features="paper"),
    "LSTM, one-hot, likelihood": Settings("lstm", "onehot", "nll", features="paper"),
    DEFAULT: Settings(),
}


@dataclass(frozen=True)
class Result:
    """One model on one match."""

    model: str
    attributes: str  # "annotated" or "detected"
    match: str
    seed: int
    points: int
    point_to_words: Retrieval
    words_to_point: Retrieval
    agreement: float
    table_agreement: float


@dataclass(frozen=True)
class Study:
    results: list[Result]
    sightings: Sequence[Sighting]
    curves: dict[str, list[float]]  # each LSTM's validation loss by epoch, in its first run
    grid: Floats  # (UNITS, DROPOUTS): the default model's least validation loss, a mean over seeds
    maps: dict[str, Floats]  # by embedding: (closing clauses, 2), on their first two principal axes
    endings: list[str]  # how the points of each of those clauses mostly end


def split_matches(rows: Sequence[PointRow]) -> dict[str, tuple[list[PointRow], list[PointRow]]]:
    """Training and test points for each match that can be left out."""
    folds = {}
    for match in sorted({row.match for row in rows}):
        training = [row for row in rows if row.match != match]
        test = [row for row in rows if row.match == match and None not in facts(row.attributes, "paper").values()]
        if min(len(training), len(test)) >= MIN_TEST_POINTS:
            folds[match] = training, test
    if not folds:
        raise ValueError(f"a study needs two matches in the column match, one with {MIN_TEST_POINTS} recorded points")
    return folds


def check_study(rows: Sequence[PointRow]) -> None:
    """Refuse at once a table on which some part of the study would fail."""
    for (training, _), settings in product(split_matches(rows).values(), VARIANTS.values()):
        check_size(training, settings)


def run_study(rows: Sequence[PointRow], seeds: int = 3, sightings: Sequence[Sighting] = ()) -> Study:
    """Train and test every variant. With `sightings`, also test on attributes that have the vision's mistakes."""
    folds, results, curves = split_matches(rows), [], dict[str, list[float]]()
    for match, seed in progress(list(product(folds, range(seeds))), "matches and seeds"):
        training, test = folds[match]
        draws = np.random.default_rng(0).integers(len(sightings), size=len(test)) if sightings else ()
        views = {"annotated": [row.attributes for row in test]}
        if sightings:
            views["detected"] = [sightings[k].repeat_on(row.attributes) for k, row in zip(draws, test)]
        for (name, teller), view in product(_tellers(training, seed, curves), views):
            e = evaluate_commentator(teller, test, views[view])
            scores = e.point_to_words, e.words_to_point, e.agreement, e.table_agreement
            results.append(Result(name, view, match, seed, len(test), *scores))
    return Study(results, sightings, curves, _grid(rows, seeds), *clause_maps(rows))


def _tellers(rows: Sequence[PointRow], seed: int, curves: dict[str, list[float]]) -> Iterator[tuple[str, Teller]]:
    """Each trained model. Those that use no randomness are trained for seed 0 only."""
    for name, settings in VARIANTS.items():
        if settings.method == "lstm" or seed == 0:
            training = train_commentator(rows, settings, np.random.default_rng(seed))
            if settings.method == "lstm":
                curves.setdefault(name, list(training.validation.values()))
            yield name, training.commentator
    if seed == 0:
        yield "Nearest neighbour", NearestNeighbour(rows, "paper")
        yield "CCA alone", CCAAlone(rows, "paper")


def _grid(rows: Sequence[PointRow], seeds: int) -> Floats:
    losses = [
        min(validate(rows, Settings(units=units, dropout=dropout), np.random.default_rng(seed)).values())
        for units, dropout, seed in progress(list(product(UNITS, DROPOUTS, range(seeds))), "grid")
    ]
    return np.asarray(np.reshape(losses, (len(UNITS), len(DROPOUTS), seeds)).mean(axis=2))


def clause_maps(rows: Sequence[PointRow]) -> tuple[dict[str, Floats], list[str]]:
    """The closing clauses of rallies in a plane, before and after CCA, and the ending that each mostly goes with."""
    endings: dict[str, Counter[str]] = {}
    for row in rows:
        if (how := ending(row.attributes)) and row.attributes.first_stroke != "none":
            endings.setdefault(row.clauses[-1], Counter())[how] += 1
    maps = {}
    for kind in ("tfidf", "cca"):
        z = Corpus(rows, Settings(embedding=kind, features="paper")).embedding.embed(list(endings))
        z -= z.mean(axis=0)
        maps[kind] = z @ np.linalg.svd(z, full_matrices=False)[2][:2].T
    return maps, [counts.most_common(1)[0][0] for counts in endings.values()]
