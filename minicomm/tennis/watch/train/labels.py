"""The labelled data that training reads: clips with known shots, and ball tracks with known hits and bounces.

A clip is NAME.mp4, with NAME.shots.json beside it, and NAME.ball.csv if the ball is marked.
"""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

import numpy as np

from minicomm.arrays import Floats, Indices
from minicomm.files import VIDEO_SUFFIXES, tracks
from minicomm.files.text import read_text
from minicomm.files.tracks import TrackTable, read_track
from minicomm.tennis.point import End, Ending, Hand, Shot, Stroke
from minicomm.tennis.watch.events import HEIGHT, SeenBall
from minicomm.tennis.watch.order import BOUNCE, FAR_HIT, NEAR_HIT, PAUSE

CAMERA_FILE = "camera.json"
USUAL_HEIGHTS = (360, 480, 720, 1080, 1440, 2160)
USUAL_RATES = np.array([25, 30, 50, 60])
SHOT_SECONDS = 1.2  # the usual time from one hit to the next in a professional rally


@dataclass(frozen=True)
class LabelledClip:
    path: Path
    hands: dict[End, Hand]
    shots: tuple[Shot, ...]
    ball: TrackTable | None
    ending: Ending | None


def load_labelled_clips(folder: Path) -> list[LabelledClip]:
    labels = sorted(folder.glob("[!.]*.shots.json"))
    if not labels:
        raise ValueError(f"{folder}: holds no labelled clips, as NAME.mp4 with NAME.shots.json")
    return [_load(path) for path in labels]


def _load(path: Path) -> LabelledClip:
    name = path.name.removesuffix(".shots.json")
    clips = [clip for suffix in VIDEO_SUFFIXES if (clip := path.with_name(name + suffix)).exists()]
    if not clips:
        raise ValueError(f"{path}: there is no {name}.mp4 beside it")
    text, marks = read_text(path), path.with_name(f"{name}.ball.csv")
    try:
        label = json.loads(text)
        hands = {_one_of(End, end): _one_of(Hand, hand) for end, hand in label.get("hands", {}).items()}
        shots = tuple(map(_shot, label["shots"]))
        ending = _one_of(Ending, label["ending"]) if label.get("ending") else None
    except KeyError as key:
        raise ValueError(f"{path}: the key {key} is missing") from None
    except (ValueError, TypeError, AttributeError) as error:
        raise ValueError(f"{path}: not a list of shots ({error})") from None
    return LabelledClip(clips[0], hands, shots, read_track(marks) if marks.exists() else None, ending)


def _shot(entry: dict[str, Any]) -> Shot:
    x, y = map(float, entry.get("player", (0, 0)))
    return Shot(float(entry["time"]), _one_of(End, entry["end"]), _one_of(Stroke, entry["stroke"]), (x, y))


def _one_of(kind: Any, word: str) -> Any:
    if word.lower() not in get_args(kind):
        raise ValueError(f"{word!r} is none of {', '.join(get_args(kind))}")
    return word.lower()


@dataclass(frozen=True)
class LabelledTrack:
    times: Floats  # (n,) seconds
    positions: Floats  # (n, 2) pixels at 720p, NaN where the ball is unseen
    hits: Floats  # seconds, ascending
    bounces: Floats
    name: str = ""

    @property
    def source(self) -> str:
        return self.name.partition("/")[0]

    @cached_property
    def ball(self) -> SeenBall:
        return SeenBall.of(self.times, self.positions)

    def events(self) -> tuple[Floats, Indices]:
        """The time and kind of each event. A hit is the near player's if it sends the ball up the picture."""
        arrivals = np.array([self._arrival(hit) for hit in self.hits])
        kinds = np.where(self.ball.at(arrivals)[:, 1] < self.ball.at(self.hits)[:, 1], NEAR_HIT, FAR_HIT)
        return np.concatenate([self.hits, self.bounces]), np.concatenate([kinds, np.full(len(self.bounces), BOUNCE)])

    def _arrival(self, hit: float) -> float:
        """When a shot has crossed the court: at the reply or just after its bounce, or else half a shot later."""
        later = np.concatenate([self.hits, self.bounces + 0.3])
        return float(min(later[(later > hit + 0.4) & (later < hit + PAUSE)], default=hit + SHOT_SECONDS / 2))


def load_labelled_tracks(folder: str | Path) -> list[LabelledTrack]:
    """The tracks `folder/tracks/SOURCE/*.csv`, each named "SOURCE/stem".

    One source has one camera, stated in its camera.json as {"fps": 30, "height": 720}, or else by `infer_camera`.
    """
    paths = sorted(Path(folder).glob("tracks/*/[!.]*.csv"))
    if not paths:
        raise ValueError(f"{folder}: holds no labelled tracks, as tracks/SOURCE/NAME.csv")
    labelled = []
    for source in sorted({path.parent for path in paths}):
        tables = {path.stem: read_track(path) for path in paths if path.parent == source}
        stated = source / CAMERA_FILE
        fps, height = _read_camera(stated) if stated.exists() else infer_camera(source, list(tables.values()))
        for stem, table in tables.items():
            hits, bounces = (_marked(table, status) / fps for status in (tracks.HIT, tracks.BOUNCE))
            positions = table.positions * HEIGHT / height
            labelled.append(LabelledTrack(table.frames / fps, positions, hits, bounces, f"{source.name}/{stem}"))
    return labelled


def infer_camera(source: Path, tables: list[TrackTable]) -> tuple[float, float]:
    """The usual rate that best fits the frames between hits, and the least usual 16:9 height that holds the ball."""
    shots = np.concatenate([np.diff(_marked(table, tracks.HIT)) for table in tables])
    positions = np.vstack([table.positions for table in tables])
    if not len(shots) or np.isnan(positions).all():
        raise ValueError(f"{source}: no labelled rally to tell the frame rate from; state it in {CAMERA_FILE}")
    fps = USUAL_RATES[np.abs(np.log(USUAL_RATES * SHOT_SECONDS / np.median(shots))).argmin()]
    needed = np.nanquantile(positions * (9 / 16, 1), 0.999, axis=0).max()
    return float(fps), next((height for height in USUAL_HEIGHTS if height >= needed), needed)


def _read_camera(path: Path) -> tuple[float, float]:
    try:
        camera = json.loads(read_text(path))
        fps, height = float(camera["fps"]), float(camera["height"])
    except (ValueError, KeyError, TypeError):
        fps = height = 0
    if not (0 < fps < np.inf and 0 < height < np.inf):
        raise ValueError(f'{path}: expected two numbers above 0, as in {{"fps": 30, "height": 720}}')
    return fps, height


def _marked(table: TrackTable, status: int) -> Indices:
    """The frames of one kind of event. An event that is marked on several frames in a row is at the first."""
    marked = table.status == status
    return np.extract(marked & np.diff(marked, prepend=False), table.frames)
