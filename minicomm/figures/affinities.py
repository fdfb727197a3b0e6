"""A matrix of affinities, drawn as ranks so that models with different scales can stand side by side."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from minicomm.tennis.tell.evaluation import true_ranks


def draw_ranks(panel: Axes, name: str, affinities: NDArray[np.floating[Any]]) -> float:
    """Each point's order of the commentaries. The truth is the diagonal, which a good model makes dark.

    Returns the truth's median rank.
    """
    ranks = 1 + (affinities[:, None, :] > affinities[:, :, None]).sum(axis=2)
    panel.figure.colorbar(panel.imshow(ranks, cmap="cividis", norm="log"), label="rank", format="%g")
    median = float(np.median(true_ranks(affinities)))
    panel.set(
        title=f"{name}: median rank {median:g}", xlabel="commentary (true on the diagonal)", ylabel="held-out point"
    )
    return median
