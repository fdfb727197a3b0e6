"""Step 3 of watching: both players, in every frame.

Source: Yan, Mikolajczyk and Kittler (2016), section III-A.

In five keyframes a second, background subtraction (foreground.py) and persistence over time (occupancy.py) place each
player. A correlation filter follows him from each such sighting to the next, which then corrects its drift and its
size. It also carries on where the foreground shows nothing, as when he has stood still long enough to enter the
background. Pixels are those of the view's frames.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from minicomm.files.video import Frame
from minicomm.methods import DEFAULT, Methods
from minicomm.tennis.geometry import BASELINE, DOUBLES
from minicomm.tennis.point import End
from minicomm.tennis.watch.background import View
from minicomm.tennis.watch.players.foreground import HALVE, foreground_masks
from minicomm.tennis.watch.players.occupancy import ACROSS, DEPTHS, WIDTH, best_path, ground, person_scores, stature
from minicomm.vision.arrays import Flags, Floats, Indices, Pixels
from minicomm.vision.homography import transform
from minicomm.vision.kcf import LOST
from minicomm.vision.patch import Box, cut_patch

INTERVAL = 0.2  # seconds between keyframes, in which the foreground is searched
STEPS = 3  # of the filter from one keyframe to the next; in so short a step, a player moves in a straight line
SEEN = 0.06  # the least score of a sighting; a player in plain view scores about 0.35
UNCHANGED = 0.6  # the filter's confidence, above which a player has not even changed his pose
WINDOW = 2.5  # times his box: the part of each frame that the filter is shown
SHOWN = 72, 32  # rows and columns to which that is resampled, so that the far player counts as much as the near one
TRUNK = 0.1  # player heights from the middle of his box up to the middle of his trunk
CROP = 40  # pixels along a crop's side
CROP_SPAN = 1.8  # player heights along a crop's side, which leaves room for the racket
CROP_LIFT = 0.2  # player heights by which a crop is raised, to take in the arm of a server
PARTNER_GAP = 1.5  # metres across the court, beyond which a second figure is not the player's racket or shadow
SHIRT, SHORTS = np.linspace(-0.28, -0.1, 5), np.linspace(0.02, 0.14, 5)  # player heights below the middle of his box
CHEST = np.linspace(-0.06, 0.06, 5)  # player heights: well inside the body, so that the court is left out


@dataclass(frozen=True)
class PlayerTrack:
    """One player in T frames. Where he is not `seen`, the rest is a best guess, and never NaN."""

    times: Floats  # (T,), seconds
    boxes: Floats  # (T, 4): x and y midway from head to feet, then the width and height of a player there
    feet: Floats  # (T, 2), pixels
    positions: Floats  # (T, 2), his feet in metres on the court
    seen: Flags  # (T,): the foreground shows him, or the filter is confident
    partnered: Flags  # (T,): someone else stands on his half of the court
    crops: Pixels  # (T, CROP, CROP): how much the square round him differs from the background

    @property
    def centres(self) -> Floats:
        """(T, 2), the middle of his trunk in pixels."""
        return self.boxes[:, :2] - np.outer(self.boxes[:, 3], (0, TRUNK))


Players = dict[End, PlayerTrack]


def follow_players(view: View, court: Floats, before: Players | None = None, methods: Methods = DEFAULT) -> Players:
    """The "near" and the "far" player in each frame.

    `court` maps metres to the background's pixels. `before` is the result for the take's previous view, if any.
    """
    keyframes = _spread(0, len(view.times) - 1, round(np.ptp(view.times) / INTERVAL))
    masks, courts = foreground_masks(view, keyframes), view.to_frames(court)
    players: Players = {}
    for end in ("near", "far"):
        scores = np.array([person_scores(mask, HALVE @ H, end) for mask, H in zip(masks, courts[keyframes])])
        rows, columns = _path(view, keyframes, scores, before[end] if before else None, methods).T
        sighted = scores[np.arange(len(keyframes)), rows, columns] >= SEEN
        bodies = np.array(list(map(_measure, masks, courts[keyframes], ground(end)[rows, columns], sighted)))
        for mask, body in zip(masks, bodies):  # so that the near player's head is not taken for the far player
            mask[_window(Box(*body[:4]), mask.shape)] = 0
        sighted[0] |= before is not None and before[end].seen[-1]

        frames = np.arange(len(view.frames))
        bodies[:, 2:] = gaussian_filter1d(bodies[:, 2:], 1.5, axis=0, mode="nearest")  # sizes change slowly
        *guess, drop = (np.interp(frames, keyframes, column) for column in bodies.T)
        boxes, seen = _follow(view, np.column_stack(guess), keyframes, sighted, methods)
        feet = boxes[:, :2] + np.outer(drop, (0, 1))
        positions = np.array(list(map(transform, np.linalg.inv(courts), feet)))
        partnered = _partnered(scores, columns)[np.searchsorted(keyframes, frames)]
        crops = np.array([_crop(view, k, Box(*box)) for k, box in enumerate(boxes)])
        players[end] = PlayerTrack(view.times, boxes, feet, positions, seen, partnered, crops)
    return players


def join_players(parts: Sequence[Players]) -> Players:
    """The results for consecutive views, as one."""
    names = [field.name for field in fields(PlayerTrack)]
    return {
        end: PlayerTrack(*(np.concatenate([getattr(part[end], name) for part in parts]) for name in names))
        for end in parts[0]
    }


def is_doubles(players: Players) -> bool:
    """Whether a second figure shares a half of the court most of the time."""
    return any(track.partnered.mean() > 0.5 for track in players.values())


def clothes(frames: list[Frame], player: PlayerTrack) -> Floats:
    """(T, 6): the median luma, blueness and redness of his shirt and of his shorts; NaN in the frames passed over."""
    colours = np.full((len(frames), 6), np.nan)
    for t in np.flatnonzero(player.seen)[::6]:
        (x, y, _, height), frame = player.boxes[t], frames[t]
        rows = (y + height * np.array([SHIRT, SHORTS])).clip(0, frame.luma.shape[0] - 1).astype(int)[..., None]
        columns = (x + height * CHEST).clip(0, frame.luma.shape[1] - 1).astype(int)
        planes = np.stack([frame.luma[rows, columns], *frame.chroma[:, rows // 2, columns // 2]], axis=1)
        colours[t] = np.median(planes, axis=(2, 3)).ravel()
    return colours


def _spread(first: int, last: int, steps: int) -> Indices:
    """Frames from `first` to `last`, in this many even steps if there are frames enough."""
    return np.unique(np.linspace(first, last, max(steps, 1) + 1).round().astype(np.intp))


def _path(view: View, keyframes: Indices, scores: Floats, before: PlayerTrack | None, methods: Methods) -> Indices:
    """His cell of the ground at each keyframe.

    If he stays where the last view left him, he is part of this one's background. So that spot scores for as long as
    the picture there does not change, and no ball kid can lure the path away.
    """
    if before is None:
        return best_path(scores)
    x, y = before.positions[-1]
    row, column = np.abs(DEPTHS - abs(y)).argmin(), np.abs(ACROSS - x).argmin()
    stays = np.zeros_like(scores)
    if before.seen[-1]:
        _, peaks = _filter(view, keyframes, np.tile(before.boxes[-1], (len(keyframes), 1)), methods)
        stays[np.logical_and.accumulate(peaks > UNCHANGED), row, column] = 2 * SEEN
    return best_path(np.maximum(scores, stays), start=np.array([row, column]))


def _window(box: Box, shape: tuple[int, ...]) -> tuple[slice, slice]:
    """The part of a half-size mask that holds all of a player, though he lunges or jumps."""
    top, bottom = np.clip((box.y + np.array([-0.6, 0.65]) * box.height) / 2, 0, shape[0]).round().astype(int)
    left, right = np.clip((box.x + np.array([-0.35, 0.35]) * box.height) / 2, 0, shape[1]).round().astype(int)
    return slice(top, bottom), slice(left, right)


def _measure(mask: Pixels, court: Floats, spot: Floats, sighted: bool) -> tuple[float, ...]:
    """The box of the player at `spot`, centred on his foreground, and how far below its centre his feet are."""
    (x, floor), height = transform(court, spot), float(stature(court, spot))
    box = Box(x, floor - height / 2, WIDTH * height, height)
    rows, columns = _window(box, mask.shape)
    if sighted and (weights := mask[rows, columns]).any():
        x = 2 * (columns.start + _quantile(weights.sum(axis=0), 0.5))
        head, floor = (2 * (rows.start + _quantile(weights.sum(axis=1), share)) for share in (0.02, 0.98))
        box = box._replace(x=x, y=(head + floor) / 2)
    return *box, floor - box.y


def _quantile(weights: NDArray[np.uint64], share: float) -> float:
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
            seen[between[1:]] = peaks[np.searchsorted(steps, between[1:])] >= LOST
        drift = boxes[last, :2] - guesses[last, :2]
        if sighting or not seen[last] or np.hypot(*drift) > boxes[last, 3]:
            boxes[between, :2] -= np.linspace((0, 0), drift, len(between))
            seen[between[1:]] |= trusted and sighting
            seen[last] = sighting
    return boxes, seen


def _filter(view: View, frames: Indices, boxes: Floats, methods: Methods) -> tuple[Floats, Floats]:
    """Where the first box's content is in these frames, and the filter's peaks. It sees what lies round each box."""
    windows, shown = boxes * (1, 1, WINDOW, WINDOW), np.array(SHOWN[::-1])
    pictures = np.array([cut_patch(view.frames[k].luma, Box(*window), SHOWN) for k, window in zip(frames, windows)])
    centres, peaks, *_ = methods.track(pictures / 255, (shown - 1) / 2, shown / WINDOW)
    return boxes[:, :2] + (np.asarray(centres) - centres[0]) * windows[:, 2:] / shown, np.asarray(peaks)


def _crop(view: View, k: int, box: Box) -> Pixels:
    """How much frame k differs from the background round a player, which leaves out the court's lines and boards."""
    luma, side = view.frames[k].luma, CROP_SPAN * box.height
    middle = np.array([box.x, box.y - CROP_LIFT * box.height])
    (x, y), (right, _) = transform(view.to_mosaic[k], [middle, middle + (side, 0)])
    picture = cut_patch(luma, Box(middle[0], middle[1], side, side), (CROP, CROP))
    background = cut_patch(view.background.luma, Box(x, y, right - x, right - x), (CROP, CROP))
    samples = middle + side * (np.arange(CROP)[:, None] - (CROP - 1) / 2) / CROP
    columns, rows = ((samples >= 0) & (samples < luma.shape[::-1])).T
    crop: Pixels = np.abs(picture - background).astype(np.uint8) * np.outer(rows, columns)
    return crop
