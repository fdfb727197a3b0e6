"""Learning curves: each strategy's mean over its seeds, in a band from the lowest seed to the highest."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from minicomm.figures.canvas import BLUE, GREEN, GREY, ORANGE, panels, save
from minicomm.learning.active.replay import CurvePoint

Curves = Mapping[str, Sequence[Sequence[CurvePoint]]]  # by strategy, a curve for each seed

STYLES = {"error-queue": (BLUE, "-"), "random": (GREY, "--"), "uncertainty": (ORANGE, "-.")}
AXIS_NAMES = {"sentences": "commentaries labelled", "tokens": "tokens labelled", "f1": "event F1"}
SETTLED = 0.05  # of the curve; before that it climbs from 0, which would flatten the rest


def draw_curves(panel: Axes, curves: Curves, cost: str, measure: str) -> None:
    """Plot one field of `CurvePoint` against another."""
    lowest = 1.0
    for name, seeds in curves.items():
        x = np.linspace(max(getattr(c[0], cost) for c in seeds), min(getattr(c[-1], cost) for c in seeds), 200)
        y = np.array([np.interp(x, [getattr(p, cost) for p in c], [getattr(p, measure) for p in c]) for c in seeds])
        colour, dashes = STYLES.get(name, (GREEN, ":"))
        panel.plot(x, y.mean(axis=0), dashes, color=colour, label=name)
        panel.fill_between(x, y.min(axis=0), y.max(axis=0), color=colour, alpha=0.2, linewidth=0)
        lowest = min(lowest, y[:, int(SETTLED * len(x)) :].min())
    panel.set(xlabel=AXIS_NAMES[cost], ylabel=AXIS_NAMES.get(measure, measure))
    panel.set_ylim(bottom=max(lowest - 0.05, 0))
    panel.locator_params(axis="x", nbins=6)
    panel.grid(alpha=0.25)


def plot_curves(curves: Curves, path: str | Path) -> None:
    """Precision, recall and F1, against commentaries and against tokens."""
    seeds = max(map(len, curves.values()))
    figure, axes = panels("Learning curves" + (f": mean and range of {seeds} seeds" if seeds > 1 else ""), 2, 3)
    views = [(cost, measure) for cost in ("sentences", "tokens") for measure in ("precision", "recall", "f1")]
    for panel, (cost, measure) in zip(axes, views):
        draw_curves(panel, curves, cost, measure)
    axes[2].legend(loc="lower right")
    save(figure, path)
