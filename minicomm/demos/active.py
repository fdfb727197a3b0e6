"""The same number of labelled commentaries teaches more when the model chooses them."""

from minicomm.figures.canvas import panels
from minicomm.figures.soccer import draw_curves
from minicomm.files.samples import sample_path
from minicomm.learning.active.replay import mean_f1
from minicomm.methods import Methods
from minicomm.soccer import read_corpus
from minicomm.soccer.annotate.simulation import simulate

POOL, BUDGET = 500, 84  # commentaries
SEEDS = 3  # two seeds can differ by more than two strategies do

train, test = (read_corpus(sample_path(f"soccer/it_{part}.jsonl")) for part in ("train", "test"))
names, seldom = ("error-queue", "random", "default"), Methods(batch_ends=lambda n: n % 10 == 4)  # to be quick
runs = list(simulate(train[:POOL], test, "it", names, BUDGET, SEEDS, seldom))
curves = {name: [run.curve for run in runs if run.strategy == name] for name in names}
curves["uncertainty"] = curves.pop("default")

figure, axes = panels(f"Active learning on invented Italian commentaries, {SEEDS} seeds", 1, 2)
for panel, cost in zip(axes, ("sentences", "tokens")):
    draw_curves(panel, curves, cost, "f1")
axes[0].legend()
results = {f"{name} F1": mean_f1(seeds, BUDGET) for name, seeds in curves.items()}
