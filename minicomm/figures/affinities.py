"""A matrix of affinities, drawn as ranks so that models with different scales can stand side by side."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from minicomm.learning.text.retrieval import score_retrieval


def draw_ranks(panel: Axes, name: str, affinities: NDArray[np.floating[Any]]) -> None:
    """Each point's order of the commentaries. The truth is the diagonal, which a good model makes dark."""
    ranks = 1 + (affinities[:, None, :] > affinities[:, :, None]).sum(axis=2)
    panel.figure.colorbar(panel.imshow(ranks, cmap="cividis", norm="log"), label="rank", format="%g")
    title = f"{name}: median rank {score_retrieval(affinities).median_rank:g}"
    panel.set(title=title, xlabel="commentary (true on the diagonal)", ylabel="held-out point")
