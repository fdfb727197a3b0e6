"""HOG3D: histograms of the gradients of a video cube, over space and time together.

A. Kläser, M. Marszałek and C. Schmid, "A Spatio-Temporal Descriptor Based on 3D-Gradients", BMVC 2008. An edge that
moves sweeps out a slanted plane in (t, y, x), so a gradient's direction tells both how the edge lies and how fast it
moves. Directions are binned on the faces of an icosahedron, the finest regular way to divide a sphere. Opposite faces
share a bin, so that a light shirt on a dark court is described as a dark shirt on a light one is.

    cube  (frames, height, width)      g  (..., 3) gradients along (t, y, x)      P  (10, 3) the faces' unit normals

>>> cube = np.zeros((4, 8, 8))
>>> cube[:, :, 4:] = 1  # an upright edge that stands still, so it falls in the faces nearest to the x axis
>>> FACES[hog3d(cube, cells=(1, 1, 1)).ravel() > 0.5].round(2).tolist()
[[0.0, 0.36, 0.93], [0.0, -0.36, 0.93]]
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from minicomm.arrays import Singles, checked

_PHI = (1 + 5**0.5) / 2
_TINY = 1e-30  # keeps 0 / 0 at 0
FACES = np.array(
    [
        *[(1, 1, 1), (1, 1, -1), (1, -1, 1), (1, -1, -1)],
        *[(0, 1 / _PHI, _PHI), (0, -1 / _PHI, _PHI)],
        *[(1 / _PHI, _PHI, 0), (-1 / _PHI, _PHI, 0)],
        *[(_PHI, 0, 1 / _PHI), (_PHI, 0, -1 / _PHI)],
    ]
) / np.sqrt(3)
NEIGHBOUR = 5**0.5 / 3  # the cosine between neighbouring faces: a gradient along one normal votes for that face alone
NOISE_FLOOR = 0.1  # of the cube's mean energy: added to each cell's, so that empty cells' noise is not blown up


def hog3d(cube: NDArray[Any], cells: tuple[int, int, int] = (2, 4, 4)) -> Singles:
    """The normalised histogram of each cell, with shape (*cells, 10). `cells` counts along time, height and width."""
    cube = checked("a cube", cube, "frames, height, width")
    if np.shape(cells) != (3,) or any(size < 2 or count < 1 or size % count for size, count in zip(cube.shape, cells)):
        raise ValueError(f"expected a cube of (frames, height, width) that divides into {cells}, but got {cube.shape}")
    g = np.stack([np.gradient(cube.astype(np.float32), axis=axis) for axis in range(3)], axis=-1)
    (T, H, W), (nt, ny, nx) = cube.shape, cells
    votes = face_votes(g).reshape(nt, T // nt, ny, H // ny, nx, W // nx, len(FACES))
    histograms = votes.sum(axis=1).sum(axis=2).sum(axis=3)  # over each cell's frames, rows and columns
    energy = (histograms**2).sum(axis=-1, keepdims=True)
    normalised: Singles = histograms / np.sqrt(energy + NOISE_FLOOR * energy.mean() + _TINY)
    return normalised


def face_votes(g: Singles) -> Singles:
    """Each gradient's votes for the faces, with shape (..., 10). They have the gradient's length."""
    length = _lengths(g)
    q = np.maximum(np.abs(g @ FACES.T.astype(np.float32)) - NEIGHBOUR * length, 0)  # project, and drop the far faces
    votes: Singles = q * (length / (_lengths(q) + _TINY))
    return votes


def _lengths(vectors: Singles) -> Singles:
    squared: Singles = np.einsum("...i,...i->...", vectors, vectors)
    return np.sqrt(squared)[..., None]
