"""The tennis paper's plots: the stages of finding a court, and the study of the commentators."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from minicomm.arrays import Floats, Pixels
from minicomm.figures.canvas import BLUE, GREEN, GREY, ORANGE, YELLOW, panels, save
from minicomm.files.images import read_image
from minicomm.tennis.geometry import LINES
from minicomm.tennis.tell.evaluation import true_ranks
from minicomm.tennis.tell.study import DROPOUTS, UNITS, Study
from minicomm.tennis.watch import Court
from minicomm.vision import Lines

OVERLAY_WIDTH = 14  # inches for a single picture
MAX_SHOWN_WIDTH = 1920  # px of a picture that a panel keeps
POOL = 6  # Hough cells of ρ that are drawn as one, by their maximum, so that a sharp peak survives
ENDING_STYLES = {"in": (BLUE, "o"), "out": (ORANGE, "^"), "net": (GREEN, "s"), "unfinished": (GREY, "x")}
LINE_STYLES = ("-", "--", "-.", ":")


def draw_picture(panel: Axes, picture: Pixels) -> None:
    """Show a picture, and keep whatever is drawn later from widening the view."""
    height, width = picture.shape[:2]
    step = math.ceil(width / MAX_SHOWN_WIDTH)
    panel.imshow(picture[::step, ::step].copy(), extent=(-0.5, width - 0.5, height - 0.5, -0.5))
    panel.set(xlabel="x (pixels)", ylabel="y (pixels)", autoscale_on=False)


def draw_accumulator(panel: Axes, lines: Lines) -> None:
    """The votes, with a ring round each line that was found."""
    angles, cells = lines.accumulator.shape
    pooled = lines.accumulator[:, : cells // POOL * POOL].reshape(angles, -1, POOL).max(axis=2)
    extent = (0, 180, -(cells // 2), pooled.shape[1] * POOL - cells // 2)
    votes = panel.imshow(pooled.T, cmap="Greys", norm="symlog", extent=extent, origin="lower", aspect="auto")
    panel.figure.colorbar(votes, ax=panel, label="votes")
    panel.scatter(np.degrees(lines.theta), lines.rho, s=70, facecolors="none", edgecolors=ORANGE, clip_on=False)
    panel.set(xlabel="θ (degrees)", ylabel="ρ (pixels)")


def draw_court(panel: Axes, court: Court) -> None:
    """The model's lines and keypoints, over a picture that `draw_picture` has shown."""
    x, y = court.to_pixels(LINES).T
    panel.plot(x, y, color="black", linewidth=2.2)
    panel.plot(x, y, color=YELLOW, linewidth=1)
    panel.plot(*court.keypoints.T, "o", color=YELLOW, markeredgecolor="black", markersize=4)


def save_overlay(out: str | Path, found: Sequence[tuple[Path, Court]]) -> None:
    """Draw each court on the picture at its path, all in one figure."""
    columns = math.ceil(math.sqrt(len(found)))
    width = OVERLAY_WIDTH / math.sqrt(columns)
    figure, axes = panels("The fitted court", math.ceil(len(found) / columns), columns, (width, 0.6 * width + 1))
    for panel, (path, court) in zip(axes, found):
        draw_picture(panel, read_image(path))
        draw_court(panel, court)
        panel.set_title("\n".join([f"{path.name}: support {court.support:.0%}", *court.warnings]), parse_math=False)
    for panel in axes[len(found) :]:
        panel.remove()
    save(figure, out)


def draw_ranks(panel: Axes, name: str, affinities: NDArray[Any]) -> float:
    """Each point's order of the commentaries; a good model darkens the diagonal. Returns the truth's median rank."""
    ranks = 1 + (affinities[:, None, :] > affinities[:, :, None]).sum(axis=2)
    panel.figure.colorbar(panel.imshow(ranks, cmap="cividis", norm="log"), label="rank", format="%g")
    median = float(np.median(true_ranks(affinities)))
    panel.set_title(f"{name}: median rank {median:g}")
    panel.set(xlabel="commentary (true on the diagonal)", ylabel="held-out point")
    return median


def draw_study(study: Study, folder: Path) -> None:
    """Write training.png, with the validation losses, and clauses.png, with the clauses before and after CCA."""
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
