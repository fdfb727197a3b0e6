"""Training a commentator on a points table.

One match is set aside to choose what the paper chooses by validation: the LSTM's number of epochs, or the structured
SVM's C. The commentator is then trained on all the matches, since a small table cannot spare one.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from minicomm.learning.arrays import Floats
from minicomm.learning.neural.captioner import LOSSES, Captioner, CaptionerFit, Recipe, train_captioner
from minicomm.learning.sequence.chain import Chain, ChainProblem
from minicomm.learning.sequence.ssvm import SSVMFit, train_ssvm
from minicomm.learning.text.retrieval import true_ranks
from minicomm.progress import progress
from minicomm.tennis.tell.clauses import words
from minicomm.tennis.tell.commentator import Commentator
from minicomm.tennis.tell.completion import complete
from minicomm.tennis.tell.embedding import EMBEDDINGS, fit_embedding
from minicomm.tennis.tell.features import FEATURE_SETS, fit_encoder
from minicomm.tennis.tell.grounding import fit_grounding
from minicomm.tennis.tell.table import PointRow

METHODS = ("lstm", "ssvm")
MIN_POINTS = 10  # fewer leave nothing to validate on
MAX_POINTS = 5_000  # some 25 matches; their TF-IDF vectors are held as one dense matrix
MAX_DISTINCT = 5_000  # clauses; decoding holds a table of their pairs
MAX_CHAIN_WORK = 3e9  # points x distinct clauses^2, the cost of one Viterbi pass
MAX_CHAIN_DIMENSIONS = 700  # of the embedding; each cutting plane holds its square
VALIDATION_SHARE = 1 / 6  # the paper validates on one match of six
C_GRID = [10.0**power for power in range(1, 6)]
GAP = 0.04  # of the primal; closing it further changes ranks less than another validation match would
WORTHWHILE = 0.8  # the next C takes three times as long: it is tried only if this one cut the mean rank to this share


@dataclass(frozen=True)
class Settings:
    method: str = "lstm"
    embedding: str = "cca"
    loss: str = "euclidean"  # this and the last two are the LSTM's
    features: str = "full"
    units: int = Recipe.units
    dropout: float = Recipe.dropout

    def __post_init__(self) -> None:
        options = {"method": METHODS, "embedding": EMBEDDINGS, "loss": tuple(LOSSES), "features": FEATURE_SETS}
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
    fit: CaptionerFit | SSVMFit = field(repr=False)  # the last fit, on all the points


class Corpus:
    """Training points as arrays: the features x, the tokens of each commentary, and the tokens' embeddings Z."""

    def __init__(self, rows: Sequence[PointRow], settings: Settings) -> None:
        rows = complete(rows)
        points, commentaries = [row.attributes for row in rows], [row.clauses for row in rows]
        self.repertoire = tuple(sorted({clause for clauses in commentaries for clause in clauses}))
        self.encoder = fit_encoder(points, settings.features)
        self.x = self.encoder.encode(points)
        self.embedding = fit_embedding(settings.embedding, self.x, commentaries)
        self.Z = self.embedding.token_matrix(self.repertoire)
        self.grounding = fit_grounding(rows, self.repertoire, settings.features)
        token = {clause: number for number, clause in enumerate(self.repertoire, 1)}
        self.tokens = [[token[clause] for clause in clauses] for clauses in commentaries]
        self.sequences = [self.Z[tokens] for tokens in self.tokens]

    def problem(self) -> ChainProblem:
        """Rivals keep the clauses' order. Otherwise one could repeat any well-scored clause, and no w would be safe."""
        return ChainProblem(self.x, self.tokens, self.Z, self.grounding.in_order())

    def arrays(self, rows: Sequence[PointRow]) -> tuple[Floats, list[Floats]]:
        """x and the embedded commentaries, for points held out of training."""
        x = self.encoder.encode([row.attributes for row in rows])
        return x, self.embedding.embed_each([row.clauses for row in rows])


def train_commentator(
    rows: Sequence[PointRow], settings: Settings | None = None, rng: np.random.Generator | None = None
) -> Training:
    """Train on points that all have commentaries. The default is an LSTM over CCA embeddings, with seed 0."""
    settings, rng = settings or Settings(), rng or np.random.default_rng(0)
    check_size(rows, settings)
    corpus = Corpus(rows, settings)
    model: Captioner | Chain
    fit: CaptionerFit | SSVMFit
    if settings.method == "lstm":
        validation = validate_epochs(rows, settings, rng)
        chosen = min(validation, key=validation.__getitem__)
        recipe = replace(_recipe(settings), epochs=int(chosen))
        fit = train_captioner(corpus.x, corpus.sequences, corpus.Z, rng, recipe)
        model = fit.captioner
    else:
        validation = validate_C(rows, settings)
        chosen = min(validation, key=validation.__getitem__)
        problem = corpus.problem()
        fit = train_ssvm(problem, chosen, GAP)
        model = problem.chain(fit.w)
    commentator = Commentator(corpus.repertoire, corpus.encoder, corpus.embedding, corpus.grounding, model)
    return Training(commentator, validation, chosen, fit)


def split_validation(rows: Sequence[PointRow]) -> tuple[list[PointRow], list[PointRow]]:
    """Training and validation points: the match nearest to a sixth of the table, or if none is near, its last sixth."""
    sizes, wanted = Counter(row.match for row in rows), round(VALIDATION_SHARE * len(rows))
    match = min(sorted(sizes), key=lambda name: abs(sizes[name] - wanted))
    if not wanted / 3 <= sizes[match] <= len(rows) / 2:
        return list(rows[:-wanted]), list(rows[-wanted:])
    return [row for row in rows if row.match != match], [row for row in rows if row.match == match]


def validate_epochs(rows: Sequence[PointRow], settings: Settings, rng: np.random.Generator) -> dict[float, float]:
    """The LSTM's validation loss after each epoch, until it has stopped falling."""
    training, held_out = split_validation(rows)
    corpus = Corpus(training, settings)
    fit = train_captioner(corpus.x, corpus.sequences, corpus.Z, rng, _recipe(settings), corpus.arrays(held_out))
    return dict(enumerate(fit.validation_losses, 1))


def validate_C(rows: Sequence[PointRow], settings: Settings) -> dict[float, float]:
    """The structured SVM's mean validation rank, searching both ways, for each power of ten while it falls fast."""
    training, held_out = split_validation(rows)
    corpus = Corpus(training, settings)
    problem, ranks = corpus.problem(), dict[float, float]()
    for C in progress(C_GRID, "values of C"):
        affinities = problem.chain(train_ssvm(problem, C, GAP).w).affinities(*corpus.arrays(held_out))
        before = min(ranks.values(), default=np.inf)
        ranks[C] = float(np.mean([true_ranks(affinities), true_ranks(affinities.T)]))
        if ranks[C] > WORTHWHILE * before:
            break
    return ranks


def _recipe(settings: Settings) -> Recipe:
    return Recipe(settings.loss, settings.units, settings.dropout)


def check_size(rows: Sequence[PointRow], settings: Settings) -> None:
    """Refuse a table that is too small to learn from, or too large for the method."""
    if not MIN_POINTS <= len(rows) <= MAX_POINTS:
        raise ValueError(f"training takes {MIN_POINTS} to {MAX_POINTS} points, not {len(rows)}")
    if not all(row.clauses for row in rows):
        raise ValueError("every training point needs a commentary")
    clauses = {clause for row in rows for clause in row.clauses}
    if len(clauses) > MAX_DISTINCT:
        raise ValueError(
            f"training takes {MAX_DISTINCT} distinct clauses, not {len(clauses)}; are the names P1 and P2?"
        )
    if settings.method == "ssvm":
        if len(rows) * len(clauses) ** 2 > MAX_CHAIN_WORK:
            raise ValueError(f"{len(rows)} points in {len(clauses)} clauses are too many for the structured SVM")
        widths = {
            "onehot": len(clauses),
            "tfidf": len({word for clause in clauses for word in words(clause)}),
            "cca": 0,
        }
        if (width := widths[settings.embedding]) > MAX_CHAIN_DIMENSIONS:
            raise ValueError(f"the structured SVM takes {MAX_CHAIN_DIMENSIONS} dimensions, not {width}; embed by cca")
