"""A structured SVM closes its duality gap and learns which words fit a point, where counting features fails."""

from pathlib import Path

import numpy as np

from minicomm.figures.affinities import draw_ranks
from minicomm.figures.canvas import BLUE, GREY, ORANGE, panels, save
from minicomm.files.samples import sample_path
from minicomm.learning.sequence.ssvm import train_ssvm
from minicomm.learning.text.retrieval import score_retrieval
from minicomm.tennis.tell import Settings, read_points
from minicomm.tennis.tell.training import Corpus

C = 200


def run(out: Path) -> dict[str, float]:
    rows = read_points(sample_path("tennis/points.csv"))
    corpus = Corpus(rows[:80], Settings("ssvm", "tfidf"))
    problem, held_out = corpus.problem(), corpus.arrays(rows[-40:])

    counted = problem.features(problem.truth).sum(axis=0)  # the baseline rewards the truth, and never looks at a rival
    fit = train_ssvm(problem, C, tolerance=0.05)
    baseline, learned = (problem.chain(w).affinities(*held_out) for w in (counted, fit.w))

    figure, (before, bounds, after) = panels("The structured SVM (synthetic corpus)", 1, 3)
    draw_ranks(before, "Counting", baseline)
    draw_ranks(after, "Cutting planes", learned)
    primal, dual, decoded = np.transpose([(step.primal, step.dual, step.decoded) for step in fit.history])
    bounds.plot(primal, color=ORANGE, label="primal")
    bounds.plot(dual, "--", color=BLUE, label="dual")
    bounds.plot(np.flatnonzero(decoded), primal[decoded > 0], "|", color=GREY, label="a call of Viterbi")
    bounds.set(title="The optimum lies between the bounds", xlabel="iteration", ylabel="objective")
    bounds.legend()
    save(figure, out / "ssvm.png")

    return {
        "median rank of 40, structured SVM": score_retrieval(learned).median_rank,
        "median rank of 40, counting": score_retrieval(baseline).median_rank,
        "duality gap over the primal": float(1 - dual[-1] / primal[-1]),
    }
