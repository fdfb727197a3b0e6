"""A point's attributes as the models see them: a vector x for the learners, and plain facts for the constraints.

The feature set "paper" has the paper's six attributes; "full" adds the number of shots, the last hitter and the story
of the rally. Both say whether the serve and the ending were seen, and whether the call was close.

>>> facts(Attributes(first_stroke="none", last_stroke="none", serve_location=0.1, last_bounce="in", net=False), "paper")
{'seen': 'all', 'finished': 'yes', 'ending': 'in', 'call': 'clear', 'serve': 'T', 'returned': 'no'}
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np

from minicomm.arrays import Floats
from minicomm.tennis.point import FAST, Attributes, Ending, Pressure

FEATURE_SETS = ("full", "paper")
SIDES = ("forehand", "backhand", "none")
SERVE_KNOTS = (1 / 6, 1 / 2, 5 / 6)  # the T, the body, wide
FRAME_KNOTS = (100, 160, 250, 400, 650)  # 4 to 26 seconds, in about equal ratios
SHOT_KNOTS = (1, 2, 3, 4, 7, 12)  # the first shots each have their own words: serve, return, third shot, rally
LENGTHS = {1: "1", 2: "2", 3: "3", 4: "4-5", 6: "6-9", 10: "10+"}  # by the least number of shots in each
BIG_SERVE = 190  # km/h
STORY: dict[str, tuple[str, ...]] = {  # the values of each fact; "none" is where nothing was measured to tell
    "serve speed": ("none", "measured", "big"),
    "winner's speed": ("none", "fast"),
    "approach": ("none", "P1", "P2"),
    "turn": ("none", *get_args(Pressure)),
    "turn by": ("none", "P1", "P2"),
    "turn stroke": SIDES,
    "error": ("none", "forced", "unforced"),
}


def ending(attributes: Attributes) -> Ending | None:
    """How the point ends, or None if that was not seen or not recorded."""
    if not attributes.finished:
        return "unfinished" if attributes.in_play else None
    return "net" if attributes.net else attributes.last_bounce


def serve_third(location: float | None) -> str | None:
    return None if location is None else ("T", "body", "wide")[int(np.clip(3 * location, 0, 2))]


def story(point: Attributes) -> dict[str, str]:
    """The value of each fact in STORY."""
    speed, how = point.serve_speed, ending(point)
    winner = point.last_hitter and how and ("P1" if (point.last_hitter == "P1") == (how == "in") else "P2")
    turn = (point.turn, winner, point.turn_stroke) if point.turn and winner else (None,) * 3
    values = (
        speed and ("big" if speed >= BIG_SERVE else "measured"),
        how == "in" and (point.last_speed or 0) >= FAST and "fast",
        point.approach,
        *turn,
        point.forced is not None and ("forced" if point.forced else "unforced"),
    )
    return {fact: str(value or "none") for fact, value in zip(STORY, values)}


def facts(attributes: Attributes, feature_set: str) -> dict[str, str | None]:
    """What words can get wrong about the point. None is unknown; what the point does not have is left out."""
    a, full = attributes, feature_set == "full"
    whole = a.serve_seen and a.finished
    only_serve = a.serve_seen and ("none" in (a.first_stroke, a.last_stroke) or (full and a.shots == 1))
    found: dict[str, str | None] = {"seen": "all" if whole else "start" if a.serve_seen else "rest"}
    found["finished"] = "yes" if a.finished else "no" if a.in_play else "not seen"
    if a.finished:
        found |= {"ending": ending(a), "call": "close" if a.close_call else "clear"}
    if a.serve_seen:
        found["serve"] = serve_third(a.serve_location)
    if whole:
        found["returned"] = (
            "no" if only_serve else "yes" if a.first_stroke or a.last_stroke or (full and a.shots) else None
        )
    if a.serve_seen and not only_serve:
        found["return"] = a.first_stroke
    if not only_serve:
        found["last stroke"] = None if a.last_stroke == "none" else a.last_stroke
    if full and not (whole and only_serve):
        length = LENGTHS[max(least for least in LENGTHS if least <= a.shots)] if a.shots else None
        found["shots" if whole else "shots shown"] = "the serve" if only_serve else length
        found["last hitter"] = a.last_hitter
    if full:
        found |= story(a)
        if found["turn"] == "none":
            del found["turn by"], found["turn stroke"]
        else:
            found["turn stroke"] = a.turn_stroke
    return found


def raw_features(attributes: Attributes, feature_set: str) -> Floats:
    """Numbers from 0 to 1, with NaN for those of an unknown attribute."""
    a = attributes
    parts: list[Sequence[float]] = [
        _one_hot(a.first_stroke, SIDES),
        _one_hot(a.last_stroke, SIDES),
        _between(a.serve_location, SERVE_KNOTS),
        _one_hot(ending(a), ("in", "out", "net", "unfinished")),
        _between(a.frames, FRAME_KNOTS),
        [not a.serve_seen, a.close_call],
    ]
    if feature_set == "full":
        parts += [_between(a.shots, SHOT_KNOTS), _one_hot(a.last_hitter, ("P1", "P2"))]
        parts += [_one_hot(value, STORY[fact]) for fact, value in story(a).items()]
    parts.append([not a.finished])
    return np.concatenate(parts, dtype=float)


@dataclass(frozen=True)
class Encoder:
    """Centres the features on the training points. An unknown attribute is then zero: the average point's."""

    feature_set: str
    mean: Floats  # (F,); NaN where training saw no variation, so nothing was learned and the feature is always zero

    def encode(self, points: Sequence[Attributes]) -> Floats:
        """(n, F + 1): the last column is 1, which lets a linear model learn what holds for every point."""
        raw = np.array([raw_features(attributes, self.feature_set) for attributes in points])
        raw = raw[:, : len(self.mean)]  # a model of format 1 has only the first of today's features
        return np.column_stack([np.nan_to_num(raw - self.mean), np.ones(len(points))])


def fit_encoder(points: Sequence[Attributes], feature_set: str) -> Encoder:
    raw = np.ma.masked_invalid([raw_features(attributes, feature_set) for attributes in points])
    varies = np.ma.filled(raw.max(axis=0) > raw.min(axis=0), False)
    return Encoder(feature_set, np.where(varies, np.ma.filled(raw.mean(axis=0), np.nan), np.nan))


def _one_hot(value: str | None, values: Sequence[str]) -> list[float]:
    return [np.nan if value is None else value == each for each in values]


def _between(value: float | None, knots: Sequence[float]) -> list[float]:
    """A soft one-hot: the value is shared between the two knots around it."""
    return [np.nan if value is None else float(np.interp(value, knots, peak)) for peak in np.eye(len(knots))]
