"""A clip with what was seen drawn on it: court, players, ball trail, bounces, a map, and the words of the moment.

A matplotlib figure for each frame would take longer than the analysis. So lines are stamped straight into the pixels,
and matplotlib only sets each caption, once.
"""

import textwrap
import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font

from minicomm.arrays import Floats, Pixels
from minicomm.figures.canvas import ORANGE, PURPLE, RED, SKY, YELLOW
from minicomm.files.video import Video, write_video
from minicomm.progress import progress
from minicomm.tennis.geometry import LINES, NET_POST
from minicomm.tennis.point import Bounce
from minicomm.tennis.watch.results import Finding, Scene
from minicomm.vision.homography import transform

BLACK, WHITE = "#000000", "#FFFFFF"
PLAYER_COLOURS = ORANGE, PURPLE  # near, far
TRAIL = 0.5  # s of the ball's past that stay on the picture
BOUNCE_SHOWN = 1.5  # s for which a bounce stays on the court; it stays on the map for good
SHOT_SHOWN = 0.8  # s for which a shot's number and stroke stand beside the hitter
HELD = 0.5  # s for which a finding stays after its last frame, since repeats of that frame are not counted
MARK = 0.4  # m from the middle of a bounce's mark to its edge
MAP_REACH = np.array([8.0, 17.0])  # m from the net's centre to the map's edges
MAP_HEIGHT = 0.36  # of the picture's
CAPTION_LINES = 3
USUAL_FONT = "DejaVu Sans"  # it comes with Matplotlib, and has no Chinese or Japanese

# A good bounce is a ring and a bad one a cross, so colour is not the only sign.
RING = np.array([(np.cos(angle), np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 17)])
CROSS = np.array([[(-1.0, -1), (1, 1)], [(-1, 1), (1, -1)]])
BOX = np.array([(0, 1), (2, 1), (2, 3), (0, 3), (0, 1)])  # indices into a box, from corner to corner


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
    picture = picture.copy()
    current = [each for each in findings if each.times[0] - 0.02 <= time <= each.times[-1] + HELD]
    if not current:
        return picture
    found, frame = current[-1], np.abs(current[-1].times - time).argmin()
    if found.boxes is None or found.candidates is None:
        _stroke(picture, transform(found.homographies[frame], found.lines), RED, len(picture) / 360)
        _caption(picture, "These lines were not taken for a court" if len(found.lines) else "No lines were found")
    else:
        _draw_play(picture, found.homographies[frame], found.boxes[frame], found.candidates[frame])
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

    _draw_play(picture, court, scene.boxes[frame], scene.ball[[frame]])
    _stroke(picture, scene.ball[np.searchsorted(scene.times, time - TRAIL) : frame + 1], YELLOW, 2 * unit)
    for bounce in bounces:
        if time - bounce.time < BOUNCE_SHOWN:
            _mark_bounce(picture, court, bounce, 2 * unit)
    for number, shot in enumerate(scene.point.shots, 1):
        if 0 <= time - shot.time < SHOT_SHOWN:
            label = set_type(f"{number} {shot.stroke or ''}".strip(), round(0.7 * picture.shape[0]), picture.shape[1])
            _stamp(picture, label, round(shot.player[1] - 24 * unit), round(shot.player[0] + 40 * unit))
    if corner != "none":
        feet = np.column_stack([scene.boxes[frame][:, [0, 2]].mean(axis=1), scene.boxes[frame][:, 3]])
        _draw_map(picture, transform(np.linalg.inv(court), feet), bounces, unit, corner)
    if words := " ".join(caption.text for caption in scene.captions if caption.start <= time < caption.end).strip():
        _caption(picture, words)
    return picture


def _draw_play(picture: Pixels, court: Floats, boxes: Floats, balls: Floats) -> None:
    unit = len(picture) / 720
    _stroke(picture, transform(court, LINES), SKY, 2 * unit)
    for box, colour in zip(boxes, PLAYER_COLOURS):
        _stroke(picture, box[BOX], colour, 2 * unit)
    _stroke(picture, balls[:, None] + 8 * unit * RING, YELLOW, 2 * unit)


def _stroke(picture: Pixels, paths: Floats, colour: str, width: float) -> None:
    """Stamp a square at every pixel along paths (..., corners, 2), except on steps with NaN or far off the picture."""
    steps = np.stack([paths[..., :-1, :], paths[..., 1:, :]], axis=-2).reshape(-1, 2, 2)
    side, size = max(round(width), 1), picture.shape[1::-1]
    square = np.indices((side, side)).reshape(2, -1).T - (side - 1) / 2
    ink = np.multiply(to_rgb(colour), 255).round()
    for start, end in steps[(np.abs(steps) < 10 * max(size)).all(axis=(1, 2))]:
        points = np.linspace(start, end, int(np.abs(end - start).max()) + 2)
        pixels = np.floor(points[:, None] + square + 0.5).astype(int)
        x, y = pixels[((pixels >= 0) & (pixels < size)).all(axis=2)].T
        picture[y, x] = ink


def _mark_bounce(picture: Pixels, court: Floats, bounce: Bounce, width: float) -> None:
    shape, colour = (RING, WHITE) if bounce.inside else (CROSS, RED)
    mark = transform(court, bounce.position + MARK * shape)
    _stroke(picture, mark, BLACK, 2 * width)  # an outline, or red would vanish on clay
    _stroke(picture, mark, colour, width)


def _draw_map(picture: Pixels, feet: Floats, bounces: list[Bounce], unit: float, corner: str) -> None:
    """The court from above, with the players' feet in metres."""
    scale = MAP_HEIGHT * picture.shape[0] / (2 * MAP_REACH[1])  # px/m
    (width, height), margin = np.ceil(2 * scale * MAP_REACH).astype(int), round(16 * unit) + 1
    rows = slice(margin, margin + height) if corner.startswith("top") else slice(-margin - height, -margin)
    panel = picture[rows, slice(margin, margin + width) if corner.endswith("left") else slice(-margin - width, -margin)]
    panel //= 4
    to_panel = np.array([[scale, 0, width / 2], [0, -scale, height / 2], [0, 0, 1]])
    _stroke(panel, transform(to_panel, [*LINES, [(-NET_POST, 0), (NET_POST, 0)]]), SKY, unit)
    for bounce in bounces:
        _mark_bounce(panel, to_panel, bounce, 2 * unit)
    for place, colour in zip(feet.clip(1 - MAP_REACH, MAP_REACH - 1), PLAYER_COLOURS):
        _stroke(panel, transform(to_panel, [place, place]), colour, 9 * unit)


def _caption(picture: Pixels, words: str) -> None:
    rows, columns = picture.shape[:2]
    ink = set_type(words, rows, columns)
    _stamp(picture, ink, rows - rows // 30 - ink.shape[0], (columns - ink.shape[1]) // 2)


def _stamp(picture: Pixels, ink: Pixels, top: int, left: int) -> None:
    """White on a darkened band, as near to that place as fits in the picture."""
    top, left = np.clip((top, left), 0, np.subtract(picture.shape[:2], ink.shape[:2]))
    band = picture[top : top + ink.shape[0], left : left + ink.shape[1]]
    np.maximum(band // 4, ink, out=band)


def families(words: str) -> list[str]:
    """The usual font, and as many more as the words need. It warns of letters that no font has."""
    found, missing = [], {ord(letter) for letter in words if not letter.isspace()}
    for font in sorted(fontManager.ttflist, key=lambda font: (font.name != USUAL_FONT, font.style != "normal")):
        if missing and "Last Resort" not in font.name and (own := missing & get_font(font.fname).get_charmap().keys()):
            found.append(font.name)
            missing -= own
    if missing:
        letters = "".join(map(chr, sorted(missing)))
        warnings.warn(f"no installed font has {letters}; install one such as Noto Sans CJK", stacklevel=2)
    return found or [USUAL_FONT]


@lru_cache(maxsize=8)
def set_type(words: str, rows: int, columns: int) -> Pixels:
    """The words in white on black, cropped to fit a picture of that size."""
    size = max(rows / 27, 4)  # px
    lines = textwrap.wrap(words, max(int(1.5 * columns / size), 8), max_lines=CAPTION_LINES, placeholder=" …")
    figure = Figure(figsize=(columns / 72, min(size * (1.25 * len(lines) + 0.6), rows / 2) / 72), dpi=72, facecolor="k")
    style = {"color": "w", "size": size, "ha": "center", "va": "center"}
    text = figure.text(0.5, 0.5, "\n".join(lines), style, family=families(words), parse_math=False, usetex=False)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # `families` has said it more plainly
        pixels, (width, height) = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
        spare = max(int(text.get_window_extent().x0 - size / 2), 0)
    return np.frombuffer(pixels, np.uint8).reshape(height, width, 4)[:, spare : width - spare, :3].copy()
