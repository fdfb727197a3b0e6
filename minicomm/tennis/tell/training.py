"""Training a commentator on a points table.

One match is set aside to choose what the paper chooses by validation: the LSTM's number of epochs, or the structured
SVM's C. The commentator is then trained on all the matches, since a small table cannot spare one.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from minicomm.arrays import Floats
from minicomm.learning.neural.captioner import DROPOUT, TEMPERATURES, UNITS, Captioner, CaptionerFit, train_captioner
from minicomm.learning.sequence.chain import Chain, ChainProblem
from minicomm.methods import DEFAULT, Methods
from minicomm.progress import progress
from minicomm.tennis.tell.clauses import words
from minicomm.tennis.tell.commentator import Commentator
from minicomm.tennis.tell.completion import complete
from minicomm.tennis.tell.constraints import fit_constraints
from minicomm.tennis.tell.embedding import EMBEDDINGS, fit_embedding
from minicomm.tennis.tell.evaluation import true_ranks
from minicomm.tennis.tell.features import FEATURE_SETS, fit_encoder
from minicomm.tennis.tell.table import PointRow
from minicomm.textbook.ssvm import SSVM

MIN_POINTS = 10  # fewer leave nothing to validate on
MAX_POINTS = 5_000  # some 25 matches; their TF-IDF vectors are held as one dense matrix
MAX_DISTINCT = 5_000  # clauses; decoding holds a table of their pairs
MAX_CHAIN_DIMENSIONS = 700  # of the embedding; each cutting plane holds its square
VALIDATION_SHARE = 1 / 6  # the paper validates on one match of six
MAX_EPOCHS, MAX_READINGS = 150, 30_000  # of all commentaries together: a large table needs fewer epochs
C_GRID = (10.0, 30.0, 100.0)  # a larger C takes several times as long, and gains less than one rank
GAP = 0.1  # of the primal; closing it further changes ranks less than another validation match would


@dataclass(frozen=True)
class Settings:
    """A commentator's hyperparameters."""

    method: str = "lstm"
    embedding: str = "cca"
    loss: str = "euclidean"  # this and the last two are the LSTM's
    features: str = "full"
    units: int = UNITS
    dropout: float = DROPOUT

    def __post_init__(self) -> None:
        options = {"method": ("lstm", "ssvm"), "embedding": EMBEDDINGS, "loss": TEMPERATURES, "features": FEATURE_SETS}
        for name, choices in options.items():
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} is {getattr(self, name)!r}, which is none of {', '.join(choices)}")
        if self.method == "ssvm" and self.loss != "euclidean":
            raise ValueError("the structured SVM has only the Euclidean loss; nll is for the LSTM")


@dataclass(frozen=True)
class Training:
    commentator: Commentator
    validation: dict[float, float]  # the LSTM's loss by epoch, or the structured SVM's mean rank by C
    chosen: float  # the epoch or C where that is least
    fit: CaptionerFit | SSVM = field(repr=False)  # the last fit, on all the points


class Corpus:
    """Training points as arrays: the features x, the tokens of each commentary, and the tokens' embeddings Z."""

    def __init__(self, rows: Sequence[PointRow], settings: Settings, methods: Methods = DEFAULT) -> None:
        self.settings, self.methods, rows = settings, methods, complete(rows, methods)
        points, commentaries = [row.attributes for row in rows], [row.clauses for row in rows]
        self.vocabulary = tuple(sorted({clause for clauses in commentaries for clause in clauses}))
        self.encoder = fit_encoder(points, settings.features)
        self.x = self.encoder.encode(points)
        self.embedding = fit_embedding(settings.embedding, self.x, commentaries, methods)
        self.Z = self.embedding.embed(["", *self.vocabulary])
        self.Z[0] = np.arange(self.Z.shape[1]) == 0  # the stop
        self.constraints = fit_constraints(rows, self.vocabulary, settings.features)
        token = {clause: number for number, clause in enumerate(self.vocabulary, 1)}
        self.tokens = [[token[clause] for clause in clauses] for clauses in commentaries]

    def arrays(self, rows: Sequence[PointRow]) -> tuple[Floats, list[Floats]]:
        """x and the embedded commentaries, for points held out of training."""
        x = self.encoder.encode([row.attributes for row in rows])
        return x, self.embedding.embed_each([row.clauses for row in rows])

    def commentator(self, model: Captioner | Chain) -> Commentator:
        return Commentator(self.vocabulary, self.encoder, self.embedding, self.constraints, model)

    def train_lstm(self, rng: np.random.Generator, epochs: int = 0, held_out: Sequence[PointRow] = ()) -> CaptionerFit:
        """For so many epochs, or until the loss on the points `held_out` has stopped falling."""
        options: dict[str, Any] = {name: getattr(self.settings, name) for name in ("loss", "units", "dropout")}
        options |= {name: getattr(self.methods, name) for name in ("lstm_forward", "lstm_backward", "euclidean_loss")}
        options["epochs"] = epochs or min(MAX_EPOCHS, MAX_READINGS // len(self.x))
        sequences, validation = [self.Z[tokens] for tokens in self.tokens], self.arrays(held_out) if held_out else None
        return train_captioner(self.x, sequences, self.Z, rng, validation=validation, **options)

    def train_ssvm(self, C: float) -> tuple[Chain, SSVM]:
        """Rivals keep the clauses' order. Otherwise one could repeat any well-scored clause, and no w would be safe."""
        functions = self.methods.joint_features, self.methods.sequence_loss, self.methods.loss_augmented_viterbi
        problem = ChainProblem(self.x, self.tokens, self.Z, self.constraints.in_order(), *functions)
        fit = SSVM(*self.methods.train_ssvm(*problem.arguments, C, GAP)[: len(SSVM._fields)])
        return problem.chain(fit.w), fit


def train_commentator(
    rows: Sequence[PointRow],
    settings: Settings | None = None,
    rng: np.random.Generator | None = None,
    methods: Methods = DEFAULT,
) -> Training:
    """Train on points that all have commentaries. The default is an LSTM over CCA embeddings, with seed 0."""
    settings, rng = settings or Settings(), rng or np.random.default_rng(0)
    check_size(rows, settings)
    corpus, validation = Corpus(rows, settings, methods), validate(rows, settings, rng, methods)
    chosen = min(validation, key=validation.__getitem__)
    if settings.method == "ssvm":
        chain, ssvm = corpus.train_ssvm(chosen)
        return Training(corpus.commentator(chain), validation, chosen, ssvm)
    fit = corpus.train_lstm(rng, int(chosen))
    return Training(corpus.commentator(fit.captioner), validation, chosen, fit)


def validate(
    rows: Sequence[PointRow], settings: Settings, rng: np.random.Generator, methods: Methods = DEFAULT
) -> dict[float, float]:
    """The LSTM's validation loss after each epoch, or the structured SVM's mean rank, both ways, for each C."""
    training, held_out = split_validation(rows)
    corpus = Corpus(training, settings, methods)
    if settings.method == "lstm":
        return dict(enumerate(corpus.train_lstm(rng, held_out=held_out).validation_losses, 1))
    ranks = {}
    for C in progress(C_GRID, "values of C"):
        affinities = corpus.train_ssvm(C)[0].affinities(*corpus.arrays(held_out))
        ranks[C] = float(np.mean([true_ranks(affinities), true_ranks(affinities.T)]))
    return ranks


def split_validation(rows: Sequence[PointRow]) -> tuple[list[PointRow], list[PointRow]]:
    """Training and validation points: the match nearest to a sixth of the table, or if none is near, its last sixth."""
    sizes, wanted = Counter(row.match for row in rows), round(VALIDATION_SHARE * len(rows))
    match = min(sorted(sizes), key=lambda name: abs(sizes[name] - wanted))
    if not wanted / 3 <= sizes[match] <= len(rows) / 2:
        return list(rows[:-wanted]), list(rows[-wanted:])
    return [row for row in rows if row.match != match], [row for row in rows if row.match == match]


def check_size(rows: Sequence[PointRow], settings: Settings) -> None:
    """Refuse a table that is too small to learn from, or too large for the method."""
    if not MIN_POINTS <= len(rows) <= MAX_POINTS:
        raise ValueError(f"training takes {MIN_POINTS} to {MAX_POINTS} points, not {len(rows)}")
    if not all(row.clauses for row in rows):
        raise ValueError("every training point needs a commentary")
    clauses = {clause for row in rows for clause in row.clauses}
    if (count := len(clauses)) > MAX_DISTINCT:
        raise ValueError(f"training takes {MAX_DISTINCT} distinct clauses, not {count}; are the names P1 and P2?")
    width = count if settings.embedding == "onehot" else len(set(words(" ".join(clauses))))
    if settings.method == "ssvm" and settings.embedding != "cca" and width > MAX_CHAIN_DIMENSIONS:
        raise ValueError(f"the structured SVM takes {MAX_CHAIN_DIMENSIONS} dimensions, not {width}; embed by cca")
