"""The paper's experiments on any points table (Yan, Mikolajczyk and Kittler 2016, Tables III to VIII and Figure 3).

Each match in turn is left out of training, and its fully recorded points are the test. Beside the paper's models stand
two plain baselines, which pick a whole training commentary and write nothing new.

A table has no clips, so the vision's mistakes are measured on other clips and made again. To misread a point, draw one
clip's `Sighting` and repeat its mistakes: so they come as often as they did, and in the same company.

>>> true, detected = Attributes(last_stroke="forehand", shots=5), Attributes(last_stroke="backhand", shots=4)
>>> misread = Sighting(true, detected).repeat_on(Attributes(last_stroke="backhand", shots=9))
>>> misread.last_stroke, misread.shots
('forehand', 8)
"""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass
from itertools import product
from typing import Any

import numpy as np

from minicomm.arrays import Floats
from minicomm.progress import progress
from minicomm.tennis.point import Attributes
from minicomm.tennis.tell.clauses import split_clauses
from minicomm.tennis.tell.embedding import correlate
from minicomm.tennis.tell.evaluation import Evaluation, Teller, evaluate_commentator
from minicomm.tennis.tell.features import ending, facts
from minicomm.tennis.tell.table import PointRow
from minicomm.tennis.tell.training import Corpus, Settings, check_size, train_commentator, validate

VERSION = 1  # of results.json
COLUMNS = ("Point to words: R@1", "R@10", "median rank", "Words to point: R@1", "R@10", "median rank", "Words agree")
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

# Each of these attributes is wrong by being the other of two values.
OPPOSITES: dict[str, tuple[Any, Any]] = {
    "first_stroke": ("forehand", "backhand"),
    "last_stroke": ("forehand", "backhand"),
    "last_bounce": ("in", "out"),
    "net": (False, True),
    "last_hitter": ("P1", "P2"),
}
PARTS = ("serve_seen", "finished")  # each of these is wrong by being missed
# Each of these is wrong by an amount, and stays within a range.
RANGES = {"serve_location": (0, 1), "frames": (0, np.inf), "shots": (1, np.inf)}


@dataclass(frozen=True)
class Sighting:
    true: Attributes
    detected: Attributes

    def repeat_on(self, point: Attributes) -> Attributes:
        """The point as it would be detected with this sighting's mistakes. What was missed there is unknown here."""
        seen: dict[str, Any] = {name: getattr(point, name) and getattr(self.detected, name) for name in PARTS}
        for name in (*OPPOSITES, *RANGES):
            own, true, detected = (getattr(each, name) for each in (point, self.true, self.detected))
            if own is None or true is None or detected == true:
                seen[name] = own
            elif detected is None:
                seen[name] = None
            elif name in RANGES:
                seen[name] = min(max(detected + (own - true), RANGES[name][0]), RANGES[name][1])
            else:
                seen[name] = next(value for value in OPPOSITES[name] if value != own)
        return Attributes(**seen)


class NearestNeighbour:
    """Says what was said of the training point with the nearest x. A commentary fits by its TF-IDF cosine to that."""

    def __init__(self, rows: Sequence[PointRow], features: str = "paper") -> None:
        self.rows, self.corpus = rows, Corpus(rows, Settings(embedding="tfidf", features=features))

    def clauses(self, attributes: Attributes) -> list[str]:
        distances = np.linalg.norm(self.corpus.x - self.corpus.encoder.encode([attributes]), axis=1)
        return self.rows[int(distances.argmin())].clauses

    def affinities(self, points: Sequence[Attributes], commentaries: Sequence[str]) -> Floats:
        said, given = list(map(self.clauses, points)), list(map(split_clauses, commentaries))
        return _cosines(self.corpus.embedding.sums(said), self.corpus.embedding.sums(given))


class CCAAlone:
    """A commentary fits a point by their cosine in CCA's shared space. Says the training commentary that fits best."""

    def __init__(self, rows: Sequence[PointRow], features: str = "paper") -> None:
        self.rows, self.corpus = rows, Corpus(rows, Settings(features=features))
        A, _, correlations = correlate(self.corpus.x, [row.clauses for row in rows])[1]
        self.A, self.known = A * correlations**2, self.corpus.embedding.sums([row.clauses for row in rows])

    def clauses(self, attributes: Attributes) -> list[str]:
        return self.rows[int(self._fits([attributes], self.known).argmax())].clauses

    def affinities(self, points: Sequence[Attributes], commentaries: Sequence[str]) -> Floats:
        return self._fits(points, self.corpus.embedding.sums(list(map(split_clauses, commentaries))))

    def _fits(self, points: Sequence[Attributes], sums: Floats) -> Floats:
        x = self.corpus.encoder.encode(points) - self.corpus.x.mean(axis=0)
        return _cosines(x @ self.A, sums - self.known.mean(axis=0))


def _cosines(a: Floats, b: Floats) -> Floats:
    lengths = np.outer(np.linalg.norm(a, axis=1), np.linalg.norm(b, axis=1))
    return a @ b.T / np.where(lengths > 0, lengths, 1.0)


@dataclass(frozen=True)
class Run:
    """One model on one match."""

    model: str
    attributes: str  # "annotated" or "detected"
    match: str
    seed: int
    points: int
    scores: Evaluation


@dataclass(frozen=True)
class Study:
    runs: list[Run]
    sightings: Sequence[Sighting]
    curves: dict[str, list[float]]  # each LSTM's validation loss by epoch, in its first run
    grid: Floats  # (UNITS, DROPOUTS): the default model's least validation loss, a mean over seeds
    embeddings: dict[str, Floats]  # of the rallies' closing clauses, by TF-IDF and by CCA
    endings: list[str]  # how the points of each of those clauses mostly end


def run_study(rows: Sequence[PointRow], seeds: int = 3, sightings: Sequence[Sighting] = ()) -> Study:
    """Train and test every variant. With `sightings`, also test on attributes that have the vision's mistakes."""
    folds, runs, curves = split_matches(rows), [], dict[str, list[float]]()
    for match, seed in progress(list(product(folds, range(seeds))), "matches and seeds"):
        (training, test), tellers = folds[match], dict[str, Teller]()
        for name, settings in VARIANTS.items():
            if settings.method == "lstm" or seed == 0:  # the others use no randomness
                trained = train_commentator(training, settings, np.random.default_rng(seed))
                tellers[name] = trained.commentator
                if settings.method == "lstm":
                    curves.setdefault(name, list(trained.validation.values()))
        if seed == 0:
            tellers |= {"Nearest neighbour": NearestNeighbour(training), "CCA alone": CCAAlone(training)}
        views = {"annotated": [row.attributes for row in test]}
        if sightings:
            draws = np.random.default_rng(0).integers(len(sightings), size=len(test))
            views["detected"] = [sightings[k].repeat_on(row.attributes) for k, row in zip(draws, test)]
        for name, view in product(tellers, views):
            runs.append(Run(name, view, match, seed, len(test), evaluate_commentator(tellers[name], test, views[view])))

    losses = [
        min(validate(rows, Settings(units=units, dropout=dropout), np.random.default_rng(seed)).values())
        for units, dropout, seed in progress(list(product(UNITS, DROPOUTS, range(seeds))), "grid")
    ]
    grid = np.reshape(losses, (len(UNITS), len(DROPOUTS), seeds)).mean(axis=2)
    return Study(runs, sightings, curves, grid, *_closing_clauses(rows))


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


def _closing_clauses(rows: Sequence[PointRow]) -> tuple[dict[str, Floats], list[str]]:
    endings: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        if (how := ending(row.attributes)) and row.attributes.first_stroke != "none":
            endings[row.clauses[-1]][how] += 1
    corpora = {kind: Corpus(rows, Settings(embedding=kind, features="paper")) for kind in ("tfidf", "cca")}
    embeddings = {kind: corpus.embedding.embed(list(endings)) for kind, corpus in corpora.items()}
    return embeddings, [counts.most_common(1)[0][0] for counts in endings.values()]


def error_rates(sightings: Sequence[Sighting]) -> dict[str, float]:
    """The paper's Table III: how often each attribute is wrong or missed, but the serve location's mean distance."""
    pairs = {
        name: [(getattr(each.true, name), getattr(each.detected, name)) for each in sightings]
        for name in (*OPPOSITES, "shots", "serve_location")
    }
    distances = [abs(true - found) for true, found in pairs.pop("serve_location") if None not in (true, found)]
    rates = {name: float(np.mean([true != found for true, found in both])) for name, both in pairs.items()}
    return rates | ({"serve_location": float(np.mean(distances))} if distances else {})


def study_json(study: Study) -> str:
    """Every run, with the numbers behind the figures."""
    results = [asdict(run) for run in study.runs]
    for result in results:
        scores = result.pop("scores")
        result |= {name: scores[name] for name in ("point_to_words", "words_to_point", "agreement", "table_agreement")}
    record = {
        "version": VERSION,
        "results": results,
        "sightings": [asdict(sighting) for sighting in study.sightings],
        "validation_loss_by_epoch": study.curves,
        "grid": {"units": UNITS, "dropouts": DROPOUTS, "validation_loss": study.grid.tolist()},
    }
    return json.dumps(record, indent=1, allow_nan=False) + "\n"


def study_tables(study: Study) -> str:
    """The results in Markdown."""
    matches = {run.match: run for run in study.runs}.values()
    sizes, own = ", ".join(str(run.points) for run in matches), np.mean([run.scores.table_agreement for run in matches])
    text = f"Test matches of {sizes} points. Figures are means over matches and seeds, ± a standard deviation.\n"
    text += f"Of the table's own commentaries, {own:.0%} agree with it.\n"
    first, ten, rank = np.mean([astuple(run.scores.chance) for run in matches], axis=0)
    chance = ["Chance", *[f"{first:.0%}", f"{ten:.0%}", f"{rank:.1f}"] * 2, ""]
    scores: dict[str, dict[str, list[Evaluation]]] = defaultdict(lambda: defaultdict(list))
    for run in study.runs:
        scores[run.attributes][run.model].append(run.scores)
    for view, models in scores.items():
        rows = [[model, *_cells(runs)] for model, runs in models.items()]
        text += _table(f"{view.capitalize()} attributes", ["Model", *COLUMNS], *rows, chance)
    if study.sightings:
        rates = error_rates(study.sightings)
        cells = [f"{rate:.2f}" if name == "serve_location" else f"{rate:.0%}" for name, rate in rates.items()]
        text += _table(f"Errors of the vision on {len(study.sightings)} simulated clips", list(rates), cells)
    return text


def _cells(runs: Sequence[Evaluation]) -> list[str]:
    cells = []
    for way in ("point_to_words", "words_to_point"):
        first, ten, rank = np.transpose([astuple(getattr(run, way)) for run in runs])
        cells += [f"{first.mean():.0%}", f"{ten.mean():.0%}", f"{rank.mean():.1f} ± {rank.std():.1f}"]
    return [*cells, f"{np.mean([run.agreement for run in runs]):.0%}"]


def _table(title: str, header: list[str], *rows: list[str]) -> str:
    lines = [f"| {' | '.join(cells)} |\n" for cells in (header, ["---"] * len(header), *rows)]
    return f"\n### {title}\n\n{''.join(lines)}"
