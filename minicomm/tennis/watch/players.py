"""Step 3 of watching: both players, in every frame.

Source: Yan, Mikolajczyk and Kittler (2016), section III-A.

In five keyframes a second, each spot of a grid on the ground is scored by how well a person-sized box that stands there
fits the foreground (after Fleuret et al. 2008, "Multicamera People Tracking with a Probabilistic Occupancy Map").
Persistence over time is a best path through those scores. A ball kid who dashes out may outscore the player for a
moment, but not by enough to pay for the jump there and back.

A correlation filter follows the player from each such sighting to the next, which then corrects its drift and its size.
It also carries on where the foreground shows nothing, as when he has stood still long enough to enter the background.

    K  keyframes      scores  (K, DEPTHS from the net, ACROSS the court)      path  (K, 2), a row and a column

>>> scores = np.zeros((3, len(DEPTHS), len(ACROSS)))
>>> scores[0, 30, 40] = scores[2, 30, 44] = 0.5  # the player, unseen at the second moment
>>> scores[1, 5, 100] = 0.9  # someone else
>>> best_path(scores).tolist()
[[30, 40], [30, 42], [30, 44]]
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import gaussian_filter1d, grey_dilation

from minicomm.arrays import Flags, Floats, Indices, Pixels
from minicomm.files.video import Frame
from minicomm.methods import DEFAULT, Methods
from minicomm.tennis.geometry import BASELINE, DOUBLES
from minicomm.tennis.point import End
from minicomm.tennis.watch.background import SURE, View, foreground_masks
from minicomm.vision.homography import HALVE, transform, transform_each
from minicomm.vision.kcf import LOST
from minicomm.vision.patch import Box, cut_patch

INTERVAL = 0.2  # seconds between keyframes
ACROSS = np.linspace(-9, 9, 121)  # metres; the stands begin about here
DEPTHS = np.linspace(1, 19, 55)  # metres from the net
HEIGHT = 1.8  # metres: a player with bent knees
WIDTH = 0.42  # of the height
STEEPEST = 0.8  # sin θ; from higher still, a player is as long as his stride
FILL_WORTH = (0, 0.45, 1), (0, 0.45, 0.55)  # a body fills about half of its box; a fuller box may be just a torso
CLUTTER = 0.06  # a fit this poor is worth nothing, so that it cannot lure the path from a player who is out of sight
SEEN = 0.06  # the least score of a sighting; a player in plain view scores about 0.35
STRIDE = 10  # cells that a player can cross between two keyframes: 1.5 m across the court
STEP_COST = 0.002  # for each squared cell of a step, in the scores' units
JUMP_COST = 1.5  # for any longer step: about a second of a player in plain view
PARTNER_GAP = 1.5  # metres across the court, beyond which a second figure is not the player's racket or shadow

STEPS = 2  # of the filter from one keyframe to the next; in so short a step, a player moves in a straight line
UNCHANGED = 0.6  # the filter's confidence, above which a player has not even changed his pose
WINDOW = 2.5  # times his box: the part of each frame that the filter is shown
SHOWN = 72, 32  # rows and columns to which that is resampled, so that the far player counts as much as the near one

TRUNK = 0.1  # player heights from the middle of his box up to the middle of his trunk
CROP = 40  # pixels along a crop's side
CROP_SPAN = 1.8  # player heights along a crop's side, which leaves room for the racket
CROP_LIFT = 0.2  # player heights by which a crop is raised, to take in the arm of a server
SHIRT, SHORTS = np.linspace(-0.28, -0.1, 5), np.linspace(0.02, 0.14, 5)  # player heights below the middle of his box
CHEST = np.linspace(-0.06, 0.06, 5)  # player heights: well inside the body, so that the court is left out

# What a score counts for at each spot. Officials and ball kids keep to the walls and to the ends of the net.
_ROOM = np.interp(DEPTHS, [2, 8], [1.2, 4])[:, None]  # metres beyond the sideline that a player may be drawn
WELCOME = np.clip(1 - (abs(ACROSS) - DOUBLES) / _ROOM, 0.15, 1)
WELCOME *= np.interp(DEPTHS, [BASELINE + 3, DEPTHS[-1]], [1, 0.5])[:, None]


@dataclass(frozen=True)
class PlayerTrack:
    """One player in T frames. Where he is not `seen`, his place is a best guess, and never NaN."""

    times: Floats  # (T,), seconds
    boxes: Floats  # (T, 4), pixels: x and y midway from head to feet, then the width and height of a player there
    positions: Floats  # (T, 2), his feet in metres on the court
    seen: Flags  # (T,): the foreground shows him, or the filter is confident
    partnered: Flags  # (T,): someone else stands on his half of the court
    crops: Pixels  # (T, CROP, CROP): how much the square round him differs from the background
    clothes: Floats  # (T, 6): the luma, blueness and redness of his shirt and of his shorts; NaN in most frames

    @property
    def centres(self) -> Floats:
        """(T, 2), the middle of his trunk in pixels."""
        return self.boxes[:, :2] - np.outer(self.boxes[:, 3], (0, TRUNK))


Players = dict[End, PlayerTrack]


def follow_players(view: View, court: Floats, before: Players | None = None, methods: Methods = DEFAULT) -> Players:
    """The "near" and the "far" player in each frame.

    `court` maps metres to the background's pixels. `before` is the result for the take's previous view, if any.
    """
    frames, courts = np.arange(len(view.frames)), view.to_frames(court)
    keyframes = _spread(0, frames[-1], round(np.ptp(view.times) / INTERVAL))
    masks = foreground_masks(view, keyframes)
    players: Players = {}
    for end in ("near", "far"):
        scores = np.array([person_scores(mask, HALVE @ H, end) for mask, H in zip(masks, courts[keyframes])])
        rows, columns = (_path_on(before[end], view, keyframes, scores, methods) if before else best_path(scores)).T
        sighted = scores[np.arange(len(keyframes)), rows, columns] >= SEEN
        bodies = np.array(list(map(_take_body, masks, courts[keyframes], ground(end)[rows, columns], sighted)))
        bodies[:, 2:] = gaussian_filter1d(bodies[:, 2:], 1.5, axis=0, mode="nearest")  # sizes change slowly
        sighted[0] |= before is not None and before[end].seen[-1]

        *guess, drop = (np.interp(frames, keyframes, column) for column in bodies.T)
        boxes, seen = _follow(view, np.column_stack(guess), keyframes, sighted, methods)
        positions = transform_each(np.linalg.inv(courts), boxes[:, :2] + np.outer(drop, (0, 1)))
        partnered = _partnered(scores, columns)[np.searchsorted(keyframes, frames)]
        clothes = np.full((len(frames), 6), np.nan)
        for t in frames[seen][::6]:
            clothes[t] = _clothes(view.frames[t], Box(*boxes[t]))
        players[end] = PlayerTrack(view.times, boxes, positions, seen, partnered, _crops(view, boxes), clothes)
    return players


def is_doubles(players: Players) -> bool:
    """Whether a second figure shares a half of the court most of the time."""
    return any(track.partnered.mean() > 0.5 for track in players.values())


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
    return np.asarray(np.maximum(fit * WELCOME - CLUTTER, 0))


def best_path(scores: Floats, start: Indices | None = None) -> Indices:
    """The cells whose scores, less the costs of the steps between them, sum highest. It steps off from `start`.

    The recursion is Viterbi's, but `viterbi` would need a matrix of 44 million steps between the spots. A squared
    length is a sum over the axes, so the best step into each cell is a dilation along the rows, then the columns.
    """
    cells = np.moveaxis(np.indices(scores.shape[1:]), 0, 2)
    gains: Any = -STEP_COST * np.arange(-STRIDE, STRIDE + 1)[None] ** 2  # SciPy's stubs wrongly want integers

    def costs_from(cell: Indices) -> Floats:
        rows, columns = np.abs(cells - cell).transpose(2, 0, 1)
        return np.where(np.maximum(rows, columns) <= STRIDE, STEP_COST * (rows**2 + columns**2), JUMP_COST)

    values = [scores[0] if start is None else scores[0] - costs_from(start)]
    for score in scores[1:]:
        reached = grey_dilation(grey_dilation(values[-1], structure=gains), structure=gains.T)
        values.append(score + np.maximum(reached, values[-1].max() - JUMP_COST))
    path: list[Indices] = []
    for value in reversed(values):
        path.append(cells.reshape(-1, 2)[np.argmax(value - costs_from(path[-1]) if path else value)])
    return np.array(path[::-1])


def _path_on(before: PlayerTrack, view: View, keyframes: Indices, scores: Floats, methods: Methods) -> Indices:
    """The best path from where the last view left him.

    If he stays there, he is part of this view's background. So that spot scores for as long as the picture there does
    not change, and no ball kid can lure the path away.
    """
    x, y = before.positions[-1]
    row, column = np.abs(DEPTHS - abs(y)).argmin(), np.abs(ACROSS - x).argmin()
    stays = np.zeros_like(scores)
    if before.seen[-1]:
        _, peaks = _filter(view, keyframes, np.tile(before.boxes[-1], (len(keyframes), 1)), methods)
        stays[np.logical_and.accumulate(peaks > UNCHANGED), row, column] = 2 * SEEN
    return best_path(np.maximum(scores, stays), start=np.array([row, column]))


def _take_body(mask: Pixels, court: Floats, spot: Floats, sighted: bool) -> tuple[float, ...]:
    """The box of the player at `spot`, centred on his foreground, and how far below its centre his feet are.

    He is rubbed out of the half-size mask, so that the near player's head is not taken for the far player.
    """
    (x, feet), height = transform(court, spot), float(stature(court, spot))
    head = feet - height
    window = (x, feet) + height * np.array([(-0.35, -1.1), (0.35, 0.15)])  # it holds him, though he lunges or jumps
    (left, top), (right, bottom) = (window / 2).clip(0, mask.shape[::-1]).round().astype(int)
    body = mask[top:bottom, left:right]
    if sighted and body.any():
        x = 2 * (left + _quantile(body.sum(axis=0), 0.5))
        head, feet = (2 * (top + _quantile(body.sum(axis=1), share)) for share in (0.02, 0.98))
    body[:] = 0
    return x, (head + feet) / 2, WIDTH * height, height, (feet - head) / 2


def _quantile(weights: ArrayLike, share: float) -> float:
    """The place before which this share of the weight lies."""
    running = np.concatenate([[0], np.cumsum(weights)])
    return float(np.interp(share * running[-1], running, np.arange(len(running))))


def _partnered(scores: Floats, columns: Indices) -> Flags:
    """At each keyframe, whether a second figure shows clearly between the sidelines, well to one side of the player."""
    elsewhere = (abs(ACROSS - ACROSS[columns, None]) > PARTNER_GAP) & (abs(ACROSS) < DOUBLES)
    return np.asarray((scores[:, DEPTHS < BASELINE + 1].max(axis=1) * elsewhere).max(axis=1) > 3 * SEEN)


def _follow(view: View, guesses: Floats, keyframes: Indices, sighted: Flags, methods: Methods) -> tuple[Floats, Flags]:
    """Run the filter from each keyframe to the next, and spread its drift over the frames between."""
    boxes, seen = guesses.copy(), np.full(len(guesses), sighted[0])
    for first, last, sighting in zip(keyframes, keyframes[1:], sighted[1:]):
        between, steps = np.arange(first, last + 1), _spread(first, last, STEPS)
        boxes[between] = guesses[between] + boxes[first] - guesses[first]
        seen[between[1:]] = trusted = seen[first]
        if trusted:
            centres, peaks = _filter(view, steps, boxes[steps], methods)
            moves = np.where(peaks[:, None] >= LOST, centres - boxes[steps, :2], 0)
            boxes[between, :2] += np.transpose([np.interp(between, steps, move) for move in moves.T])
            seen[between[1:]] = sighting | (peaks[np.searchsorted(steps, between[1:])] >= LOST)
        drift = boxes[last, :2] - guesses[last, :2]
        if sighting or not seen[last] or np.hypot(*drift) > boxes[last, 3]:
            boxes[between, :2] -= np.linspace((0, 0), drift, len(between))
            seen[last] = sighting
    return boxes, seen


def _spread(first: int, last: int, steps: int) -> Indices:
    """Frames from `first` to `last`, in this many even steps if there are frames enough."""
    return np.unique(np.linspace(first, last, max(steps, 1) + 1).round().astype(np.intp))


def _filter(view: View, frames: Indices, boxes: Floats, methods: Methods) -> tuple[Floats, Floats]:
    """Where the first box's content is in these frames, and the filter's peaks. It sees what lies round each box."""
    windows, shown = boxes * (1, 1, WINDOW, WINDOW), np.array(SHOWN[::-1])
    pictures = np.array([cut_patch(view.frames[k].luma, Box(*window), SHOWN) for k, window in zip(frames, windows)])
    centres, peaks, *_ = methods.track(pictures / 255, (shown - 1) / 2, shown / WINDOW)
    return boxes[:, :2] + (np.asarray(centres) - centres[0]) * windows[:, 2:] / shown, np.asarray(peaks)


def _crops(view: View, boxes: Floats) -> Pixels:
    """How much each frame differs from the background round a player, which leaves out the court's lines and boards."""
    middles, sides = boxes[:, :2] - np.outer(boxes[:, 3], (0, CROP_LIFT)), CROP_SPAN * boxes[:, 3]
    centres, rights = transform_each(view.to_mosaic, [middles, middles + np.outer(sides, (1, 0))])
    crops = []
    for frame, (x, y), side, (u, v), span in zip(view.frames, middles, sides, centres, (rights - centres)[:, 0]):
        picture = cut_patch(frame.luma, Box(x, y, side, side), (CROP, CROP))
        background = cut_patch(view.background.luma, Box(u, v, span, span), (CROP, CROP))
        samples = (x, y) + side * (np.arange(CROP)[:, None] - (CROP - 1) / 2) / CROP
        columns, rows = ((samples >= 0) & (samples < frame.luma.shape[::-1])).T
        crops.append(np.abs(picture - background).astype(np.uint8) * np.outer(rows, columns))
    return np.array(crops)


def _clothes(frame: Frame, box: Box) -> Floats:
    rows = (box.y + box.height * np.array([SHIRT, SHORTS])).clip(0, frame.luma.shape[0] - 1).astype(int)[..., None]
    columns = (box.x + box.height * CHEST).clip(0, frame.luma.shape[1] - 1).astype(int)
    planes = np.stack([frame.luma[rows, columns], *frame.chroma[:, rows // 2, columns // 2]], axis=1)
    return np.median(planes, axis=(2, 3)).ravel()
