"""An LSTM learns commentary through CCA embeddings, where one-hot clauses leave it little to learn from."""

from pathlib import Path

import numpy as np

from minicomm.figures.affinities import draw_ranks
from minicomm.figures.canvas import BLUE, GREY, ORANGE, panels, save
from minicomm.files.samples import sample_path
from minicomm.learning.text.retrieval import score_retrieval
from minicomm.tennis.tell import Settings, read_points
from minicomm.tennis.tell.training import Corpus


def run(out: Path) -> dict[str, float]:
    rows = read_points(sample_path("tennis/points.csv"))
    training, validation, test = rows[:120], rows[300:350], rows[-40:]  # from three different matches

    figure, (before, curves, after) = panels("The LSTM (synthetic corpus)", 1, 3)
    headline = {}
    for kind, name, panel, colour in ("onehot", "One-hot", before, ORANGE), ("cca", "CCA", after, BLUE):
        corpus, rng = Corpus(training, Settings(embedding=kind)), np.random.default_rng(0)
        fit = corpus.train_lstm(rng, held_out=validation)
        affinities = fit.captioner.affinities(*corpus.arrays(test))
        headline[f"median rank of 40, {name}"] = score_retrieval(affinities).median_rank

        draw_ranks(panel, name, affinities)
        epochs = np.arange(len(fit.training_losses)) + 1
        curves.plot(epochs, fit.training_losses, ":", color=colour, label=f"{name}, training")
        curves.plot(epochs, fit.validation_losses, color=colour, label=f"{name}, validation")
        curves.plot(fit.epochs, min(fit.validation_losses), "o", color=GREY)
    curves.set(title="Early stopping keeps the marked epoch", xlabel="epoch", ylabel="Euclidean loss", ylim=(0, None))
    curves.legend(fontsize="small")
    save(figure, out / "lstm.png")
    return headline
