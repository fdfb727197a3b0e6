"""A structured SVM closes its duality gap, and learns which words fit a point."""

from minicomm.figures.canvas import panels
from minicomm.figures.tennis import draw_ranks
from minicomm.files.samples import sample_path
from minicomm.tennis.tell import Settings, read_points
from minicomm.tennis.tell.training import Corpus

rows = read_points(sample_path("tennis/points.csv"))
corpus = Corpus(rows[:80], Settings("ssvm", "tfidf"))
chain, fit = corpus.train_ssvm(C=100)

figure, (bounds, ranks) = panels("The structured SVM (synthetic corpus)", 1, 2)
bounds.plot(fit.bounds, label=["primal", "dual"])
bounds.set(title="The optimum lies between the bounds", xlabel="iteration", ylabel="objective")
bounds.legend()
rank = draw_ranks(ranks, "Held out", chain.affinities(*corpus.arrays(rows[-40:])))
results = {"median rank of 40": rank, "duality gap over the primal": float(1 - fit.bounds[-1][1] / fit.objective)}
