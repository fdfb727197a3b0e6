"""Clips with known shots: NAME.mp4, with NAME.shots.json beside it, and NAME.ball.csv if the ball is marked."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from minicomm.files.text import read_text
from minicomm.files.tracks import TrackTable, read_track
from minicomm.files.video import VIDEO_SUFFIXES
from minicomm.tennis.point import End, Hand, Shot, Stroke


@dataclass(frozen=True)
class LabelledClip:
    path: Path
    hands: dict[End, Hand]
    shots: tuple[Shot, ...]
    ball: TrackTable | None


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
    except KeyError as key:
        raise ValueError(f"{path}: the key {key} is missing") from None
    except (ValueError, TypeError, AttributeError) as error:
        raise ValueError(f"{path}: not a list of shots ({error})") from None
    return LabelledClip(clips[0], hands, shots, read_track(marks) if marks.exists() else None)


def _shot(entry: dict[str, Any]) -> Shot:
    x, y = map(float, entry.get("player", (0, 0)))
    return Shot(float(entry["time"]), _one_of(End, entry["end"]), _one_of(Stroke, entry["stroke"]), (x, y))


def _one_of(kind: Any, word: str) -> Any:
    if word.lower() not in get_args(kind):
        raise ValueError(f"{word!r} is none of {', '.join(get_args(kind))}")
    return word.lower()
