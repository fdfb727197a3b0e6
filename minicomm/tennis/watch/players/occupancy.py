"""Where on his half of the court a player stands: the path over the ground that best explains the foreground.

Each spot of a grid on the ground is scored by how well a person-sized box that stands there fits the foreground (after
Fleuret et al. 2008, "Multicamera People Tracking with a Probabilistic Occupancy Map"). Persistence over time is then a
best path through those scores, found by dynamic programming. A ball kid who dashes out may outscore the player for a
moment, but not by enough to pay for the jump there and back.

The recursion is Viterbi's. `learning.viterbi` would need a matrix of 44 million steps between the spots; here a step's
cost splits by axis, so a moment takes a few shifts of the grid.

    K  moments      scores  (K, DEPTHS from the net, ACROSS the court)      path  (K, 2), a row and a column

>>> scores = np.zeros((3, len(DEPTHS), len(ACROSS)))
>>> scores[0, 30, 40] = scores[2, 30, 44] = 0.5  # the player, unseen at the second moment
>>> scores[1, 5, 100] = 0.9  # someone else
>>> best_path(scores).tolist()
[[30, 40], [30, 42], [30, 44]]
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from minicomm.tennis.geometry import BASELINE, DOUBLES
from minicomm.tennis.point import End
from minicomm.tennis.watch.players.foreground import SURE
from minicomm.vision.arrays import Floats, Pixels
from minicomm.vision.homography import transform

ACROSS = np.linspace(-9, 9, 121)  # metres; the stands begin about here
DEPTHS = np.linspace(1, 19, 55)  # metres from the net
HEIGHT = 1.8  # metres: a player with bent knees
WIDTH = 0.42  # of the height
FILL_WORTH = (0, 0.45, 1), (0, 0.45, 0.55)  # a body fills about half of its box; a fuller box may be just a torso
CLUTTER = 0.06  # a fit this poor is worth nothing, so that it cannot lure the path from a player who is out of sight
STEEPEST = 0.8  # sin θ; from higher still, a player is as long as his stride

STRIDE = 10  # cells that a player can cross between two moments: 1.5 m across the court
STEP_COST = 0.002  # for each squared cell of a step, in the scores' units
JUMP_COST = 1.5  # for any longer step: about a second of a player in plain view


def ground(end: End) -> Floats:
    """The grid's spots, (rows, columns, 2) in metres."""
    return np.stack(np.meshgrid(ACROSS, DEPTHS if end == "far" else -DEPTHS), axis=2)


def stature(court: Floats, spots: ArrayLike) -> Floats:
    """The height in pixels of a player at each spot.

    A camera that looks down at an angle θ shortens the ground's depth by sin θ, and whatever is upright by cos θ.
    """
    spots, step = np.asarray(spots), 0.01
    across, along = ((transform(court, spots + way) - transform(court, spots)) / step for way in step * np.eye(2))
    metre = np.hypot(across[..., 0], across[..., 1])
    sine = np.minimum(abs(along[..., 1]) / metre, STEEPEST)
    return np.asarray(HEIGHT * metre * np.sqrt(1 - sine**2))


def person_scores(mask: Pixels, court: Floats, end: End) -> Floats:
    """For each spot, the foreground in a player's box there, less that in a ring round him, over the box's area.

    `court` maps metres to the mask's pixels. Four look-ups in the integral image sum a box of any size.
    """
    spots = ground(end)
    x, y = transform(court, spots).transpose(2, 0, 1)
    height = stature(court, spots[:, [len(ACROSS) // 2]])
    mask = mask[: int(np.clip((y + height).max(), 0, len(mask)))]  # the far half needs only the top of the picture
    integral = np.zeros((mask.shape[0] + 1, mask.shape[1] + 1), np.int32)
    np.cumsum(mask.cumsum(axis=1, dtype=np.int32), axis=0, out=integral[1:, 1:])

    def total(half_width: float, above: float, below: float) -> Floats:
        left, right = ((x + side * height + 1).clip(0, mask.shape[1]).astype(int) for side in (-half_width, half_width))
        top, bottom = ((y + side * height + 1).clip(0, mask.shape[0]).astype(int) for side in (-above, below))
        inside = integral[bottom, right] - integral[top, right] - integral[bottom, left] + integral[top, left]
        return np.asarray(inside / (SURE**2 * height**2))

    body, limbs, surroundings = total(WIDTH / 2, 1, 0), total(0.33, 1.05, 0.03), total(0.5, 1.25, 0.25)
    fit = np.interp(body / WIDTH, *FILL_WORTH) - (surroundings - limbs) / WIDTH
    return np.asarray(np.maximum(fit * _welcome(spots) - CLUTTER, 0))


def best_path(scores: Floats, start: NDArray[np.int64] | None = None) -> NDArray[np.int64]:
    """The cells whose scores, less the costs of the steps between them, sum highest. It steps off from `start`."""
    values = [scores[0] if start is None else scores[0] - _costs_from(start)]
    for score in scores[1:]:
        reached = _step(_step(values[-1]).T).T  # a squared length is a sum over the axes, so take them in turn
        values.append(score + np.maximum(reached, values[-1].max() - JUMP_COST))
    path = [_best_cell(values[-1])]
    for value in reversed(values[:-1]):
        path.append(_best_cell(value - _costs_from(path[-1])))
    return np.array(path[::-1])


def _welcome(spots: Floats) -> Floats:
    """What a score counts for at each spot. Officials and ball kids keep to the walls and to the ends of the net."""
    side, depth = abs(spots[0, :, 0]), abs(spots[:, 0, 1])
    room = np.interp(depth, [2, 8], [1.2, 4])  # metres beyond the sideline that a player may be drawn
    aside = np.clip(1 - (side - DOUBLES) / room[:, None], 0.15, 1)
    return np.asarray(aside * np.interp(depth, [BASELINE + 3, DEPTHS[-1]], [1, 0.5])[:, None])


def _step(value: Floats) -> Floats:
    """The best value with which each cell can be reached from another in its column."""
    reached = value.copy()
    for length in range(1, STRIDE + 1):
        paid = value - STEP_COST * length**2
        reached[length:] = np.maximum(reached[length:], paid[:-length])
        reached[:-length] = np.maximum(reached[:-length], paid[length:])
    return reached


def _costs_from(cell: NDArray[np.int64]) -> Floats:
    rows, columns = np.abs(np.arange(len(DEPTHS)) - cell[0])[:, None], np.abs(np.arange(len(ACROSS)) - cell[1])
    return np.where((rows <= STRIDE) & (columns <= STRIDE), STEP_COST * (rows**2 + columns**2), JUMP_COST)


def _best_cell(value: Floats) -> NDArray[np.int64]:
    return np.array(np.unravel_index(value.argmax(), value.shape))
