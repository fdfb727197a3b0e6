"""The study's figures: validation loss by epoch, the grid of size and dropout, and the clauses before and after CCA."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from minicomm.figures.canvas import BLUE, GREEN, GREY, ORANGE, panels, save
from minicomm.learning.arrays import Floats
from minicomm.tennis.tell.study import DROPOUTS, UNITS, Study

ENDING_STYLES = {"in": (BLUE, "o"), "out": (ORANGE, "^"), "net": (GREEN, "s"), "unfinished": (GREY, "x")}
LINE_STYLES = ("-", "--", "-.", ":")


def draw_study(study: Study, folder: Path) -> None:
    """Write training.png and clauses.png."""
    figure, (curves, grid) = panels("Training the LSTM", 1, 2, size=(5.2, 4.2))
    for number, (name, losses) in enumerate(study.curves.items()):
        style = LINE_STYLES[number % len(LINE_STYLES)]
        curves.plot(np.arange(1, len(losses) + 1), np.divide(losses, losses[0]), style, label=name)
    curves.set(title="Validation loss by epoch", xlabel="epoch", ylabel="loss over the first epoch's")
    curves.legend(fontsize="small", loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=2)
    figure.colorbar(grid.imshow(study.grid, cmap="cividis", aspect="auto"))
    for (row, column), loss in np.ndenumerate(study.grid):
        grid.text(column, row, f"{loss:.4f}", ha="center", va="center", bbox={"color": "white"})
    grid.set_xticks(range(len(DROPOUTS)), map(str, DROPOUTS))
    grid.set_yticks(range(len(UNITS)), map(str, UNITS))
    grid.set(title="Least validation loss of the default model", xlabel="dropout", ylabel="embedding size (units)")
    save(figure, folder / "training.png")

    figure, (before, after) = panels("Closing clauses, marked by how their points end", 1, 2, size=(5.2, 3.9))
    draw_clause_map(before, "Before: TF-IDF", study.embeddings["tfidf"], study.endings)
    draw_clause_map(after, "After: CCA", study.embeddings["cca"], study.endings)
    save(figure, folder / "clauses.png")


def draw_clause_map(panel: Axes, title: str, z: Floats, endings: Sequence[str]) -> None:
    """The clauses' embeddings z, on their first two principal axes."""
    centred = z - z.mean(axis=0)
    places = centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T
    for name, (colour, marker) in ENDING_STYLES.items():
        if name in endings:
            across, up = places[np.array(endings) == name].T
            panel.scatter(across, up, s=16, c=colour, marker=marker, alpha=0.7, label=name)
    panel.set(title=title, xlabel="first principal axis", ylabel="second principal axis")
    panel.legend(title="ending", fontsize="small", loc="upper left", bbox_to_anchor=(1, 1))
