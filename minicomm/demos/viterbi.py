"""Viterbi recovers a path from noisy scores, where taking the best state at each position fails."""

import numpy as np

from minicomm.figures.canvas import panels
from minicomm.learning import viterbi

states, truth = np.arange(15), np.round(7 + 5 * np.sin(np.arange(40) / 6))
unary = np.random.default_rng(0).normal(size=(40, 15)) + 2 * (states == truth[:, None])
pairwise = np.where(np.abs(states[:, None] - states) <= 1, 0.0, -np.inf)  # a step moves by one state at most
paths = {"Viterbi": np.array(viterbi(unary, pairwise).labels), "greedy": unary.argmax(axis=1)}

figure, [panel] = panels("Viterbi (synthetic scores; the true path is a sine)", 1, 1, (8, 3.3))
panel.imshow(unary.T, cmap="Greys", origin="lower", aspect="auto")
for (name, path), style in zip(paths.items(), "-x"):
    panel.plot(path, style, label=name)
panel.set(xlabel="position", ylabel="state")
figure.legend(loc="outside right center")
results = {f"mean error (states), {name}": float(np.abs(path - truth).mean()) for name, path in paths.items()}
