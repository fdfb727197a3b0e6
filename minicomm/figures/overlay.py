"""A clip with what was seen drawn on it: court, players, ball trail, bounces, a map, and the words of the moment.

A matplotlib figure for each frame would take longer than the analysis. So lines are stamped straight into the pixels,
and matplotlib only sets each caption, once.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike

from minicomm.figures.canvas import ORANGE, PURPLE, RED, SKY, YELLOW
from minicomm.figures.lettering import set_type
from minicomm.files.video import Video, write_video
from minicomm.progress import progress
from minicomm.tennis.geometry import LINES, NET_POST
from minicomm.tennis.point import Bounce
from minicomm.tennis.scene import Finding, Scene
from minicomm.vision.arrays import Floats, Pixels
from minicomm.vision.homography import transform

BLACK, WHITE = "#000000", "#FFFFFF"
PLAYER_COLOURS = ORANGE, PURPLE  # near, far
TRAIL = 0.5  # s of the ball's past that stay on the picture
BOUNCE_SHOWN = 1.5  # s for which a bounce stays on the court; it stays on the map for good
SHOT_SHOWN = 0.8  # s for which a shot's number and stroke stand beside the hitter
HELD = 0.5  # s for which a finding stays after its last frame, since repeats of that frame are not counted
MAP_REACH = np.array([8.0, 17.0])  # m from the net's centre to the map's edges
MAP_HEIGHT = 0.36  # of the picture's

# Shapes are segments (n, 2 ends, 2). A good bounce is a ring and a bad one a cross, so colour is not the only sign.
_CIRCLE = np.array([(np.cos(angle), np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 17)])
RING = np.stack([_CIRCLE[:-1], _CIRCLE[1:]], axis=1)
CROSS = np.array([[(-1.0, -1), (1, 1)], [(-1, 1), (1, -1)]])
BOX = np.array([[(0, 1), (2, 1)], [(2, 1), (2, 3)], [(2, 3), (0, 3)], [(0, 3), (0, 1)]])  # indices into a box


def write_overlay(path: str | Path, video: Video, scenes: Iterable[Scene], corner: str = "top-right") -> None:
    """Write the video again, without its sound, with the scenes drawn on it and a map in a corner, or "none"."""
    pictures = progress(video.pictures(), Path(path).name, round(video.duration * video.fps))
    write_video(path, overlay(pictures, video.fps, scenes, corner), video.fps)


def write_findings(path: str | Path, video: Video, findings: Sequence[Finding]) -> None:
    """Write a refused video again, with whatever was found in it."""
    pictures = progress(video.pictures(), Path(path).name, round(video.duration * video.fps))
    write_video(path, (draw_findings(each, n / video.fps, findings) for n, each in enumerate(pictures)), video.fps)


def draw_findings(picture: Pixels, time: float, findings: Sequence[Finding]) -> Pixels:
    """A copy of the picture taken at `time`: with the court, players and candidates, or else with the lines in red."""
    picture, unit = picture.copy(), picture.shape[0] / 720
    found = next((each for each in reversed(findings) if each.times[0] - 0.02 <= time <= each.times[-1] + HELD), None)
    if found is None:
        return picture
    frame = int(np.abs(found.times - time).argmin())
    _stroke(picture, transform(found.homographies[frame], found.lines), RED if found.boxes is None else SKY, 2 * unit)
    if found.boxes is None or found.candidates is None:
        _draw_caption(picture, "These lines were not taken for a court" if len(found.lines) else "No lines were found")
        return picture
    for box, colour in zip(found.boxes[frame], PLAYER_COLOURS):
        _stroke(picture, box[BOX], colour, 2 * unit)
    for candidate in found.candidates[frame]:
        _stroke(picture, candidate + 8 * unit * RING, YELLOW, 2 * unit)
    return picture


def overlay(
    pictures: Iterable[Pixels], fps: float, scenes: Iterable[Scene], corner: str = "top-right"
) -> Iterator[Pixels]:
    """Draw the scenes, which come in order of time, on RGB pictures. A picture outside them all passes unchanged."""
    scenes, half_frame = iter(scenes), 0.5 / fps
    scene = next(scenes, None)
    for number, picture in enumerate(pictures):
        time = number / fps
        while scene and time > scene.times[-1] + half_frame:
            scene = next(scenes, None)
        yield draw_scene(picture, time, scene, corner) if scene and time >= scene.times[0] - half_frame else picture


def draw_scene(picture: Pixels, time: float, scene: Scene, corner: str = "top-right") -> Pixels:
    """A copy of the picture taken at `time`, with the scene drawn as it stands then."""
    picture, unit = picture.copy(), picture.shape[0] / 720  # sizes are given for 720 rows
    frame = int(np.abs(scene.times - time).argmin())
    court, bounces = scene.courts[frame], [bounce for bounce in scene.point.bounces if bounce.time <= time]

    _stroke(picture, transform(court, LINES), SKY, 2 * unit)
    for bounce in bounces:
        if time - bounce.time < BOUNCE_SHOWN:
            _mark_bounce(picture, court, bounce, 0.4, 2 * unit)
    for box, colour in zip(scene.boxes[frame], PLAYER_COLOURS):
        _stroke(picture, box[BOX], colour, 2 * unit)
    trail = scene.ball[np.searchsorted(scene.times, time - TRAIL) : frame + 1]
    _stroke(picture, np.stack([trail[:-1], trail[1:]], axis=1), YELLOW, 2 * unit)
    _stroke(picture, scene.ball[frame] + 8 * unit * RING, YELLOW, 2 * unit)

    for number, shot in enumerate(scene.point.shots, 1):
        if 0 <= time - shot.time < SHOT_SHOWN:
            label = set_type(f"{number} {shot.stroke or ''}".strip(), round(0.7 * picture.shape[0]), picture.shape[1])
            _stamp(picture, label, round(shot.player[1] - 24 * unit), round(shot.player[0] + 40 * unit))
    if corner != "none":
        _draw_map(picture, _feet(court, scene.boxes[frame]), bounces, unit, corner)
    if words := " ".join(caption.text for caption in scene.captions if caption.start <= time < caption.end).strip():
        _draw_caption(picture, words)
    return picture


def _stroke(picture: Pixels, segments: ArrayLike, colour: str, width: float) -> None:
    """Stamp a square at every pixel along the segments. Those with NaN, or far outside the picture, are left out."""
    segments, (rows, columns) = np.asarray(segments), picture.shape[:2]
    segments = segments[(np.abs(segments) < 10 * max(rows, columns)).all(axis=(1, 2))]
    if not len(segments):
        return
    side = max(round(width), 1)
    points = np.concatenate([np.linspace(a, b, int(np.abs(b - a).max()) + 2) for a, b in segments])
    square = np.indices((side, side)).reshape(2, -1).T - (side - 1) / 2
    x, y = np.floor(points[:, None] + square + 0.5).astype(int).reshape(-1, 2).T
    inside = (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
    picture[y[inside], x[inside]] = np.multiply(to_rgb(colour), 255).round()


def _mark_bounce(picture: Pixels, court: Floats, bounce: Bounce, metres: float, width: float) -> None:
    shape, colour = (RING, WHITE) if bounce.inside else (CROSS, RED)
    mark = transform(court, bounce.position + metres * shape)
    _stroke(picture, mark, BLACK, 2 * width)  # an outline, or red would vanish on clay
    _stroke(picture, mark, colour, width)


def _feet(court: Floats, boxes: Floats) -> Floats:
    """Where the players stand, (2, 2) in metres."""
    if not np.isfinite(court).all():
        return np.full((2, 2), np.nan)
    return transform(np.linalg.inv(court).astype(float), np.c_[boxes[:, [0, 2]].mean(axis=1), boxes[:, 3]])


def _draw_map(picture: Pixels, feet: Floats, bounces: list[Bounce], unit: float, corner: str) -> None:
    """The court from above."""
    scale = MAP_HEIGHT * picture.shape[0] / (2 * MAP_REACH[1])  # px/m
    (width, height), margin = np.ceil(2 * scale * MAP_REACH).astype(int), round(16 * unit) + 1
    rows = slice(margin, margin + height) if corner.startswith("top") else slice(-margin - height, -margin)
    panel = picture[rows, slice(margin, margin + width) if corner.endswith("left") else slice(-margin - width, -margin)]
    panel //= 4
    to_panel = np.array([[scale, 0, width / 2], [0, -scale, height / 2], [0, 0, 1]])
    _stroke(panel, transform(to_panel, [*LINES, [(-NET_POST, 0), (NET_POST, 0)]]), SKY, unit)
    for bounce in bounces:
        _mark_bounce(panel, to_panel, bounce, 0.45, 2 * unit)
    for place, colour in zip(feet.clip(1 - MAP_REACH, MAP_REACH - 1), PLAYER_COLOURS):
        _stroke(panel, transform(to_panel, [[place, place]]), colour, 9 * unit)


def _draw_caption(picture: Pixels, words: str) -> None:
    """White on a darkened band, at the bottom."""
    rows, columns = picture.shape[:2]
    ink = set_type(words, rows, columns)
    _stamp(picture, ink, rows - rows // 30 - ink.shape[0], (columns - ink.shape[1]) // 2)


def _stamp(picture: Pixels, ink: Pixels, top: int, left: int) -> None:
    """As near to that place as fits in the picture."""
    top, left = np.clip((top, left), 0, np.subtract(picture.shape[:2], ink.shape[:2]))
    band = picture[top : top + ink.shape[0], left : left + ink.shape[1]]
    np.maximum(band // 4, ink, out=band)
