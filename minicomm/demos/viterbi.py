"""Viterbi recovers a path from noisy scores, where taking the best state at each position fails."""

from pathlib import Path

import numpy as np

from minicomm.figures.canvas import GREY, ORANGE, RED, SKY, panels, save
from minicomm.textbook.viterbi import fill_trellis, viterbi

POSITIONS, STATES = 40, 15
SIGNAL = 2.0  # how far the true state's score stands out, in deviations of the noise


def run(out: Path) -> dict[str, float]:
    rng, positions, states = np.random.default_rng(0), np.arange(POSITIONS), np.arange(STATES)
    truth = np.round(7 + 5 * np.sin(positions / 6)).astype(int)
    unary = SIGNAL * (rng.normal(size=(POSITIONS, STATES)) + SIGNAL * (states == truth[:, None]))  # log-likelihoods
    pairwise = np.where(np.abs(states[:, None] - states) <= 1, 0.0, -np.inf)  # a step moves by one state at most

    greedy = unary.argmax(axis=1)
    path, (best, _) = np.array(viterbi(unary, pairwise).labels), fill_trellis(unary, pairwise)

    figure, (scores, trellis, result) = panels("Viterbi (synthetic scores)", 1, 3)
    figure.colorbar(scores.imshow(unary.T, cmap="Greys", origin="lower", aspect="auto"), label="unary score")
    scores.set_title("The evidence at each position")
    behind = best - best.max(axis=1, keepdims=True)
    figure.colorbar(trellis.imshow(behind.T, cmap="cividis", origin="lower", aspect="auto"), label="behind the leader")
    trellis.plot(path, color=RED, linewidth=2)
    trellis.set_title("The trellis, and the path traced back")
    result.plot(truth, color=GREY, alpha=0.5, linewidth=7, label="truth")
    result.plot(greedy, "x:", color=ORANGE, linewidth=0.8, label="best at each position")
    result.plot(path, color=SKY, linewidth=2, label="Viterbi")
    result.set_title("The result")
    result.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=3, columnspacing=0.8, fontsize="small")
    for panel in scores, trellis, result:
        panel.set(xlabel="position", ylabel="state")
    save(figure, out / "viterbi.png")

    return {
        "Viterbi's mean error (states)": float(np.abs(path - truth).mean()),
        "greedy mean error (states)": float(np.abs(greedy - truth).mean()),
    }
