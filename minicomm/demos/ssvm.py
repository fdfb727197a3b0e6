"""A structured SVM closes its duality gap and learns which words fit a point, where counting features fails."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from minicomm.figures.affinities import draw_ranks
from minicomm.figures.canvas import BLUE, ORANGE, panels, save
from minicomm.files.samples import sample_path
from minicomm.learning import joint_features
from minicomm.learning.text.retrieval import score_retrieval
from minicomm.tennis.tell import Settings, read_points
from minicomm.tennis.tell.training import Corpus

C = 100


def run(out: Path) -> dict[str, float]:
    rows = read_points(sample_path("tennis/points.csv"))
    corpus = Corpus(rows[:80], Settings("ssvm", "tfidf"))
    chain, fit = corpus.train_ssvm(C)

    # The baseline's w rewards the truth's features, and never looks at a rival.
    counted = sum(joint_features(x, y, corpus.Z) for x, y in zip(corpus.x, corpus.tokens))
    Wx, Wz = np.split(np.reshape(counted, (-1, len(chain.Wz))), [len(chain.Wx)])
    baseline, learned = (one.affinities(*corpus.arrays(rows[-40:])) for one in (replace(chain, Wx=Wx, Wz=Wz), chain))

    figure, (before, bounds, after) = panels("The structured SVM (synthetic corpus)", 1, 3)
    draw_ranks(before, "Counting", baseline)
    draw_ranks(after, "Cutting planes", learned)
    primal, dual = np.transpose(fit.bounds)
    bounds.plot(primal, color=ORANGE, label="primal")
    bounds.plot(dual, "--", color=BLUE, label="dual")
    bounds.set(title="The optimum lies between the bounds", xlabel="iteration", ylabel="objective")
    bounds.legend()
    save(figure, out / "ssvm.png")

    return {
        "median rank of 40, structured SVM": score_retrieval(learned).median_rank,
        "median rank of 40, counting": score_retrieval(baseline).median_rank,
        "duality gap over the primal": float(1 - dual[-1] / primal[-1]),
    }
