"""The structured SVM beside its own plain form, which has no cache, no warm start and no damping."""

import numpy as np

from minicomm.files.samples import sample_path
from minicomm.learning.sequence.chain import ChainProblem
from minicomm.learning.sequence.ssvm import train_ssvm
from minicomm.tennis.tell import Settings, read_points
from minicomm.tennis.tell.training import GAP, Corpus

from . import Case

SIZE = "training on 200 commentaries, with CCA embeddings and C = 1000; the commentaries grow, in the same clauses"
POINTS, C = 200, 1000


def problem(table):
    return Corpus(read_points(table, commentaries=True)[:POINTS], Settings("ssvm", "cca")).problem()


def beside_peer(data):
    examples = problem(data / "tennis/points.csv" if data else sample_path("tennis/points.csv"))

    def check(ours, plain):
        a, b = ours.history[-1], plain.history[-1]
        assert a.converged and b.converged
        assert max(a.dual, b.dual) <= min(a.primal, b.primal)  # they bracket one optimum

    peers = {"its plain form": lambda: train_ssvm(examples, C, GAP, plain=True)}
    return Case(lambda: train_ssvm(examples, C, GAP), peers, check, repeats=1)


def workload(scale):
    base, rng = problem(sample_path("tennis/points.csv")), np.random.default_rng(0)
    rows = rng.integers(POINTS, size=round(POINTS * scale))
    x = base.x[rows] + rng.normal(0, 0.05, base.x[rows].shape)
    examples = ChainProblem(x, [base.truth[row] for row in rows], base.Z, base.allowed)
    return lambda: train_ssvm(examples, C, GAP)
