"""An LSTM learns commentary through CCA embeddings, where one-hot clauses leave it little to learn from."""

import numpy as np

from minicomm.figures.canvas import panels
from minicomm.figures.tennis import draw_ranks
from minicomm.files.samples import sample_path
from minicomm.tennis.tell import Settings, read_points
from minicomm.tennis.tell.training import Corpus

rows = read_points(sample_path("tennis/points.csv"))
figure, axes = panels("The LSTM (synthetic corpus)", 1, 2)
results = {}
for panel, kind in zip(axes, ("onehot", "cca")):
    corpus = Corpus(rows[:120], Settings(embedding=kind))
    fit = corpus.train_lstm(np.random.default_rng(0), held_out=rows[300:350])
    affinities = fit.captioner.affinities(*corpus.arrays(rows[-40:]))
    results[f"median rank of 40, {kind}"] = draw_ranks(panel, kind, affinities)
