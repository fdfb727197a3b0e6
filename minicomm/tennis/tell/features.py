"""A point's attributes as the models see them: a vector x for the learners, and plain facts for the grounding.

The feature set "paper" has the paper's six attributes; "full" adds the number of shots and the last hitter. Both say
whether the serve and the ending were seen, and whether the call was close.

>>> facts(Attributes(first_stroke="none", last_stroke="none", serve_location=0.1, last_bounce="in", net=False), "paper")
{'finished': 'yes', 'ending': 'in', 'call': 'clear', 'serve': 'T', 'returned': 'no'}
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from minicomm.learning.arrays import Floats
from minicomm.tennis.point import Attributes, Ending

FEATURE_SETS = ("full", "paper")
SIDES = ("forehand", "backhand", "none")
SERVE_KNOTS = (1 / 6, 1 / 2, 5 / 6)  # the T, the body, wide
FRAME_KNOTS = (100, 160, 250, 400, 650)  # 4 to 26 seconds, in about equal ratios
SHOT_KNOTS = (1, 2, 3, 4, 7, 12)  # the first shots each have their own words: serve, return, third shot, rally
LENGTHS = {1: "1", 2: "2", 3: "3", 4: "4-5", 6: "6-9", 10: "10+"}  # by the least number of shots in each


def ending(attributes: Attributes) -> Ending | None:
    """How the point ends, or None if that was not recorded."""
    if not attributes.finished:
        return "unfinished"
    return "net" if attributes.net else attributes.last_bounce


def serve_third(location: float | None) -> str | None:
    return None if location is None else ("T", "body", "wide")[int(np.clip(3 * location, 0, 2))]


def facts(attributes: Attributes, feature_set: str) -> dict[str, str | None]:
    """What words can get wrong about the point. None is unknown; what the point does not have is left out."""
    a, full = attributes, feature_set == "full"
    whole = a.serve_seen and a.finished
    only_serve = a.serve_seen and (a.first_stroke == "none" or (full and a.shots == 1))
    found: dict[str, str | None] = {"finished": "yes" if a.finished else "no"}
    if a.finished:
        found |= {"ending": ending(a), "call": "close" if a.close_call else "clear"}
    if a.serve_seen:
        found["serve"] = serve_third(a.serve_location)
    if whole:
        found["returned"] = "no" if only_serve else "yes" if a.first_stroke or (full and a.shots) else None
    if a.serve_seen and not only_serve:
        found["return"] = a.first_stroke
    if not only_serve:
        found["last stroke"] = None if a.last_stroke == "none" else a.last_stroke
    if full and not (whole and only_serve):
        length = LENGTHS[max(least for least in LENGTHS if least <= a.shots)] if a.shots else None
        found["shots" if whole else "shots shown"] = length
        found["last hitter"] = a.last_hitter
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
    return np.concatenate(parts, dtype=float)


@dataclass(frozen=True)
class Encoder:
    """Centres the features on the training points. An unknown attribute is then zero: the average point's."""

    feature_set: str
    mean: Floats  # (F,); NaN where training saw no variation, so nothing was learned and the feature is always zero

    def encode(self, points: Sequence[Attributes]) -> Floats:
        """(n, F + 1): the last column is 1, which lets a linear model learn what holds for every point."""
        raw = np.array([raw_features(attributes, self.feature_set) for attributes in points])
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
