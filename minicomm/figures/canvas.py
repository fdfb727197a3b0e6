"""Panels to draw on, in colours that colour-blind readers can tell apart (Okabe and Ito's palette)."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from minicomm.files.atomic import replacing

BLUE, ORANGE, GREEN, RED, PURPLE, SKY, YELLOW = PALETTE = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
    "#F0E442",
)
GREY = "#777777"


def panels(title: str, rows: int, columns: int, size: tuple[float, float] = (4.4, 3.3)) -> tuple[Figure, list[Axes]]:
    """A titled figure and its panels, row by row. `size` is one panel's, in inches."""
    figure = Figure(figsize=(size[0] * columns, size[1] * rows + 0.4), layout="constrained")
    figure.suptitle(title, fontweight="bold", parse_math=False)
    axes = list(figure.subplots(rows, columns, squeeze=False).flat)
    for panel in axes:
        panel.set_prop_cycle(color=PALETTE)
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def save(figure: Figure, path: str | Path) -> None:
    """Write the figure, whole or not at all, in the format that the path's suffix names."""
    with replacing(path) as scratch:
        figure.savefig(scratch, dpi=90, format=scratch.suffix[1:] or "png")
