"""The structured SVM beside the textbook's, which has no cache and no damping. No compiled library has this model."""

import numpy as np

from minicomm.files.samples import sample_path
from minicomm.learning.sequence.chain import ChainProblem
from minicomm.learning.sequence.ssvm import train_ssvm
from minicomm.tennis.tell import Settings, read_points
from minicomm.tennis.tell.training import GAP, Corpus
from minicomm.textbook import ssvm

from . import Case

SIZE = "training on 200 commentaries, with CCA embeddings and C = 1000; the commentaries grow, in the same clauses"
POINTS, C = 200, 1000


def problem(table):
    return Corpus(read_points(table, commentaries=True)[:POINTS], Settings("ssvm", "cca")).problem()


def beside_peer(data):
    examples = problem(data / "tennis/points.csv" if data else sample_path("tennis/points.csv"))

    def textbook():
        """All the examples are one input, so that both sides decode in one batch and only the training differs."""
        return ssvm.train_ssvm(
            [examples.x],
            [examples.truth],
            phi=lambda _, outputs: examples.features(outputs).mean(axis=0),
            loss=lambda _, outputs: examples.losses(outputs).mean(),
            most_violated=lambda w, *_: examples.most_violating(w),
            C=C,
            tolerance=GAP,
        )

    def check(ours, plain):
        last = ours.history[-1]
        assert last.converged and plain.converged
        assert last.dual <= plain.objective and (1 - GAP) * plain.objective <= last.primal  # they bracket one optimum

    peers = {"the textbook's": textbook}
    return Case(lambda: train_ssvm(examples, C, GAP), peers, check, repeats=1)


def workload(scale):
    base, rng = problem(sample_path("tennis/points.csv")), np.random.default_rng(0)
    rows = rng.integers(POINTS, size=round(POINTS * scale))
    x = base.x[rows] + rng.normal(0, 0.05, base.x[rows].shape)
    examples = ChainProblem(x, [base.truth[row] for row in rows], base.Z, base.allowed)
    return lambda: train_ssvm(examples, C, GAP)
