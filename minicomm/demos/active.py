"""The same number of labelled commentaries teaches more when the model chooses them."""

from pathlib import Path

import numpy as np

from minicomm.figures.canvas import BLUE, GREEN, panels, save
from minicomm.figures.curves import draw_curves
from minicomm.files.samples import sample_path
from minicomm.learning.active.loop import STRATEGIES, Choice, Pool, Prediction, at_random, by_error_queue
from minicomm.learning.active.replay import learning_curve, mean_f1
from minicomm.soccer.annotate.simulation import event_task
from minicomm.soccer.corpus import read_corpus

POOL, BUDGET, SNAPSHOT = 500, 84, 44  # commentaries
BATCH_ENDS = {4, 8, 16, 24, 34, 44, 54, 64, 74}  # half as many retrainings as the paper's, to be quick
SEEDS = range(3)  # two seeds can differ by more than two strategies do


def run(out: Path) -> dict[str, float]:
    train, test = (read_corpus(sample_path(f"soccer/it_{part}.jsonl")) for part in ("train", "test"))
    task = event_task(train[:POOL], test, "it")
    queues = []

    def watched_queue(pool: Pool, prediction: Prediction, rng: np.random.Generator) -> Choice:
        """A strategy is any function like this. Ours notes the queue, and then chooses as the paper does."""
        queues.append(pool.waiting())
        return by_error_queue(pool, prediction, rng)

    strategies = {"error-queue": watched_queue, "random": at_random, "uncertainty": STRATEGIES["default"]}
    curves = {
        name: [
            learning_curve(*task, np.random.default_rng(seed), strategy, BUDGET, retrain_at=lambda n: n in BATCH_ENDS)
            for seed in SEEDS
        ]
        for name, strategy in strategies.items()
    }
    [whole] = learning_curve(*task, np.random.default_rng(0), at_random, retrain_at=lambda count: False)

    figure, (queue, *costs) = panels(f"Active learning on invented Italian commentaries, {len(SEEDS)} seeds", 1, 3)
    words = list(queues[SNAPSHOT])[:12]
    queue.barh(words, [queues[SNAPSHOT][word] for word in words], color=BLUE)
    queue.set(title=f"Head of the error queue after {SNAPSHOT}", xlabel="confidence in the wrong label", xlim=(0, 1))
    queue.invert_yaxis()
    for panel, cost, title in zip(costs, ("sentences", "tokens"), ("Paying by the commentary", "Paying by the token")):
        draw_curves(panel, curves, cost, "f1")
        panel.axhline(whole.f1, color=GREEN, linestyle=":", label=f"all {whole.sentences} labelled")
        panel.set(title=title, ylim=(0, 1))
    costs[0].legend(loc="upper left", ncols=2)
    save(figure, out / "active.png")
    return {f"{name} F1": mean_f1(seeds, BUDGET) for name, seeds in curves.items()} | {"whole pool F1": whole.f1}
