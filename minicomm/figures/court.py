"""The stages of finding a court, each on a panel; and the overlay of `minicomm tennis court`."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from minicomm.figures.canvas import ORANGE, YELLOW, panels, save
from minicomm.files.images import read_image
from minicomm.tennis.geometry import LINES
from minicomm.tennis.watch.court import Court
from minicomm.vision import Lines
from minicomm.vision.arrays import Pixels
from minicomm.vision.ridges import LinePixels

OVERLAY_WIDTH = 14  # inches for a single picture
MAX_SHOWN_WIDTH = 1920  # px of a picture that a panel keeps
POOL = 6  # Hough cells of ρ that are drawn as one, by their maximum, so that a sharp peak survives


def draw_picture(panel: Axes, picture: Pixels) -> None:
    """Show a picture, and keep whatever is drawn later from widening the view."""
    height, width = picture.shape[:2]
    step = math.ceil(width / MAX_SHOWN_WIDTH)
    panel.imshow(picture[::step, ::step].copy(), extent=(-0.5, width - 0.5, height - 0.5, -0.5))
    panel.set(xlabel="x (pixels)", ylabel="y (pixels)", autoscale_on=False)


def draw_white_pixels(panel: Axes, white: LinePixels) -> None:
    draw_picture(panel, np.zeros((*white.shape, 3), dtype=np.uint8))
    panel.scatter(white.points[:, 0], white.points[:, 1], s=0.5, color="white", linewidths=0)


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
