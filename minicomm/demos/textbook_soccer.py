"""The soccer paper's real pipeline, with the textbook's functions in the place of the tuned ones."""

from minicomm.figures.canvas import panels
from minicomm.figures.soccer import draw_commentary, draw_curves
from minicomm.files.samples import sample_path
from minicomm.methods import load_methods
from minicomm.soccer import read_corpus, train_extractor
from minicomm.soccer.annotate.simulation import simulate

BUDGET, TRAINING = 24, 60  # commentaries
EXAMPLE = "Bassani salta Fabbrini e crossa per Galli: il tiro è parato dal portiere."

pool, test = (read_corpus(sample_path(f"soccer/it_{part}.jsonl")) for part in ("train", "test"))
methods = load_methods("textbook")
[taught] = simulate(pool, test, "it", ["error-queue"], BUDGET, methods=methods)
[found] = train_extractor(pool[:TRAINING], "it", methods=methods).extract([EXAMPLE])

figure, (curve, line) = panels("The textbook's error queue and SVM (model-written Italian)", 2, 1, (9, 2.6))
draw_curves(curve, {taught.strategy: [taught.curve]}, "sentences", "f1")
draw_commentary(line, found)
line.set_title(f"All the layers, learned from {TRAINING} commentaries")
calls = {f"calls of {own.name}": own.calls for own in methods.user_functions() if own.calls}
results = calls | {f"events F1 after {BUDGET} commentaries": taught.curve[-1].f1}
