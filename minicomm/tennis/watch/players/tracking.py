"""Step 3 of watching: both players, in every frame.

Source: Yan, Mikolajczyk and Kittler (2016), section III-A.

Five times a second, background subtraction (foreground.py) and persistence over time (occupancy.py) place each player.
A correlation filter (vision/kcf.py) follows him from each such sighting to the next, which then corrects its drift and
its size. It also carries on where the foreground shows nothing, as when he has stood still long enough to enter the
background. Pixels are those of the view's frames.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from minicomm.files.video import Frame
from minicomm.tennis.geometry import BASELINE, DOUBLES
from minicomm.tennis.point import End
from minicomm.tennis.watch.background import CourtView
from minicomm.tennis.watch.players.foreground import HALVE, foreground_masks
from minicomm.tennis.watch.players.occupancy import ACROSS, DEPTHS, WIDTH, best_path, ground, person_scores, stature
from minicomm.vision.arrays import Flags, Floats, Pixels
from minicomm.vision.homography import transform
from minicomm.vision.kcf import LOST, Tracker
from minicomm.vision.patch import Box, cut_patch

INTERVAL = 0.2  # seconds between looks at the foreground
STEPS = 3  # of the filter from one look to the next; in so short a step, a player moves in a straight line
SEEN = 0.06  # the least score of a sighting; a player in plain view scores about 0.35
UNCHANGED = 0.6  # the filter's confidence, above which a player has not even changed his pose
RATE = 0.4  # the share of the filter's template that each look renews: a runner's shape changes fast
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


def follow_players(view: CourtView, before: Players | None = None) -> Players:
    """The "near" and the "far" player in each frame. `before` is the result for the take's previous view, if any."""
    looks = _spread(0, len(view.times) - 1, round(np.ptp(view.times) / INTERVAL))
    masks, courts = foreground_masks(view, looks), view.courts[looks]
    players: Players = {}
    for end in ("near", "far"):
        scores = np.array([person_scores(mask, HALVE @ court, end) for mask, court in zip(masks, courts)])
        rows, columns = _path(view, looks, scores, before[end] if before else None).T
        sighted = scores[np.arange(len(looks)), rows, columns] >= SEEN
        bodies = np.array([_measure(*look) for look in zip(masks, courts, ground(end)[rows, columns], sighted)])
        for mask, body in zip(masks, bodies):  # so that the near player's head is not taken for the far player
            mask[_window(Box(*body[:4]), mask.shape)] = 0
        sighted[0] |= before is not None and before[end].seen[-1]
        players[end] = _track(view, looks, bodies, sighted, _partnered(scores, columns))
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


def _spread(first: int, last: int, steps: int) -> NDArray[np.int64]:
    """Frames from `first` to `last`, in this many even steps if there are frames enough."""
    return np.unique(np.linspace(first, last, max(steps, 1) + 1).round().astype(np.int64))


def _path(view: CourtView, looks: NDArray[np.int64], scores: Floats, before: PlayerTrack | None) -> NDArray[np.int64]:
    """His cell of the ground at each look.

    If he stays where the last view left him, he is part of this one's background. So that spot scores for as long as
    the picture there does not change, and no ball kid can lure the path away.
    """
    if before is None:
        return best_path(scores)
    x, y = before.positions[-1]
    row, column = np.abs(DEPTHS - abs(y)).argmin(), np.abs(ACROSS - x).argmin()
    stays = np.zeros_like(scores)
    if before.seen[-1]:
        tracker = Tracker(view.frames[0].luma, Box(*before.boxes[-1]))
        confidences = (tracker.detect(view.frames[k].luma).confidence for k in looks)
        still = list(itertools.takewhile(lambda confidence: confidence > UNCHANGED, confidences))
        stays[: len(still), row, column] = 2 * SEEN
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


def _partnered(scores: Floats, columns: NDArray[np.int64]) -> Flags:
    """At each look, whether a second figure shows clearly between the sidelines, well to one side of the player."""
    elsewhere = (abs(ACROSS - ACROSS[columns, None]) > PARTNER_GAP) & (abs(ACROSS) < DOUBLES)
    return np.asarray((scores[:, DEPTHS < BASELINE + 1].max(axis=1) * elsewhere).max(axis=1) > 3 * SEEN)


def _track(view: CourtView, looks: NDArray[np.int64], bodies: Floats, sighted: Flags, partnered: Flags) -> PlayerTrack:
    """From what was measured at the looks to every frame."""
    frames = np.arange(len(view.frames))
    bodies[:, 2:] = gaussian_filter1d(bodies[:, 2:], 1.5, axis=0, mode="nearest")  # sizes change slowly
    *guess, drop = (np.interp(frames, looks, column) for column in bodies.T)
    boxes, seen = _follow(view, np.column_stack(guess), looks, sighted)
    feet = boxes[:, :2] + np.outer(drop, (0, 1))
    positions = np.array([transform(H, foot) for H, foot in zip(np.linalg.inv(view.courts), feet)])
    crops = np.array([_crop(view, k, Box(*box)) for k, box in enumerate(boxes)])
    return PlayerTrack(view.times, boxes, feet, positions, seen, partnered[np.searchsorted(looks, frames)], crops)


def _follow(view: CourtView, guesses: Floats, looks: NDArray[np.int64], sighted: Flags) -> tuple[Floats, Flags]:
    """Run the filter from each look to the next, and spread its drift over the frames between."""
    boxes, seen = guesses.copy(), np.full(len(guesses), sighted[0])
    tracker, trusted = Tracker(view.frames[0].luma, Box(*boxes[0]), RATE), sighted[0]
    for first, last, sighting in zip(looks, looks[1:], sighted[1:]):
        for j, k in itertools.pairwise(_spread(first, last, STEPS)):
            expected = Box(*(boxes[j] + guesses[k] - guesses[j]))
            found = tracker.detect(view.frames[k].luma, expected)
            seen[j + 1 : k + 1] = trusted and found.confidence >= LOST
            boxes[j : k + 1] = np.linspace(boxes[j], found.box if seen[k] else expected, k + 1 - j)
        drift = boxes[last, :2] - guesses[last, :2]
        if sighting or not seen[last] or np.hypot(*drift) > boxes[last, 3]:
            boxes[first : last + 1, :2] -= np.linspace((0, 0), drift, last + 1 - first)
            seen[first + 1 : last + 1] |= trusted and sighting
            seen[last] = sighting
        if seen[last] and trusted:
            tracker.learn(view.frames[last].luma, Box(*boxes[last]))
        elif seen[last]:  # found again
            tracker = Tracker(view.frames[last].luma, Box(*boxes[last]), RATE)
        trusted = seen[last]
    return boxes, seen


def _crop(view: CourtView, k: int, box: Box) -> Pixels:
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
