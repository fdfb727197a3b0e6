"""The soccer paper's plots: a commentary with its events, and the curves of active learning."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from minicomm.figures.canvas import BLUE, GREEN, GREY, ORANGE, panels, save
from minicomm.learning.active.replay import CurvePoint
from minicomm.soccer.report.page import COLOURS
from minicomm.soccer.schema import Commentary

Curves = Mapping[str, Sequence[Sequence[CurvePoint]]]  # by strategy, a curve for each seed

TEXT = {"family": "monospace", "size": 11}
WIDTH = 112  # characters of that font across a panel of 11 inches
STYLES = {"error-queue": (BLUE, "-"), "random": (GREY, "--"), "uncertainty": (ORANGE, "-.")}
AXIS_NAMES = {"sentences": "commentaries labelled", "tokens": "tokens labelled", "f1": "event F1"}
SETTLED = 0.05  # of the curve; before that it climbs from 0, which would flatten the rest


def draw_commentary(panel: Axes, commentary: Commentary) -> None:
    """One line of text, with its spans highlighted and its links as arcs. The x axis counts its characters."""
    for x, character in enumerate(commentary.text[:WIDTH]):
        panel.text(x + 0.5, 0, character, TEXT, ha="center", va="baseline", parse_math=False)
    middles = [(span.start + span.end) / 2 for span in commentary.spans]
    for span, middle in zip(commentary.spans, middles):
        colour, alpha = (COLOURS[span.category], 0.35) if span.is_event else (GREY, 0.15)
        panel.fill_between([span.start, span.end], -0.1, 0.25, color=colour, alpha=alpha, linewidth=0)
        panel.text(middle, -0.16, span.label.removesuffix(".Other").rpartition(".")[2], size=8, ha="center", va="top")
    for link in commentary.links:
        start, end = middles[link.event], middles[link.argument]
        top, colour = 0.3 + 0.15 * abs(end - start) ** 0.5, COLOURS[commentary.spans[link.event].category]
        start, end = (start + 0.7, end - 0.7) if start < end else (start - 0.7, end + 0.7)
        panel.plot([start, start, end, end], [0.27, top, top, 0.33], color=colour, linewidth=1)
        panel.plot(end, 0.33, "v", color=colour, markersize=4)
        panel.text((start + end) / 2, top, link.role, size=7, ha="center", va="bottom")
    panel.set(xlim=(0, WIDTH), ylim=(-0.45, 1.3))
    panel.set_axis_off()


def draw_curves(panel: Axes, curves: Curves, cost: str, measure: str) -> None:
    """Plot one field of `CurvePoint` against another: each strategy's mean, in the band that its seeds span."""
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
