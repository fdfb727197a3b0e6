"""The vision's mistakes, measured on some clips and made again on points that have no clip.

A `Sighting` is one clip's true attributes beside those that were detected. To misread a table's point, draw a sighting
and make the same mistakes: so they come as often as they did, and in the same company.

>>> true, detected = Attributes(last_stroke="forehand", shots=5), Attributes(last_stroke="backhand", shots=4)
>>> misread = Sighting(true, detected).repeat_on(Attributes(last_stroke="backhand", shots=9))
>>> misread.last_stroke, misread.shots
('forehand', 8)
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from minicomm.tennis.point import Attributes

# Each of these attributes is wrong by being the other of two values.
OPPOSITES: dict[str, tuple[Any, Any]] = {
    "first_stroke": ("forehand", "backhand"),
    "last_stroke": ("forehand", "backhand"),
    "last_bounce": ("in", "out"),
    "net": (False, True),
    "last_hitter": ("P1", "P2"),
}
# Each of these is wrong by an amount, and stays within a range.
RANGES = {"serve_location": (0, 1), "frames": (0, np.inf), "shots": (1, np.inf)}


@dataclass(frozen=True)
class Sighting:
    true: Attributes
    detected: Attributes

    def repeat_on(self, point: Attributes) -> Attributes:
        """The point as it would be detected with this sighting's mistakes. What was missed there is unknown here."""
        seen: dict[str, Any] = {
            "serve_seen": point.serve_seen and self.detected.serve_seen,
            "finished": point.finished and self.detected.finished,
        }
        for name in (*OPPOSITES, *RANGES):
            own, true, detected = (getattr(each, name) for each in (point, self.true, self.detected))
            if own is None or true is None or detected == true:
                seen[name] = own
            elif detected is None:
                seen[name] = None
            elif name in RANGES:
                seen[name] = min(max(detected + (own - true), RANGES[name][0]), RANGES[name][1])
            else:
                seen[name] = next(value for value in OPPOSITES[name] if value != own)
        return Attributes(**seen)


def error_rates(sightings: Sequence[Sighting]) -> dict[str, float]:
    """The paper's Table III: how often each attribute is wrong or missed, but the serve location's mean distance."""
    pairs = {
        name: [(getattr(each.true, name), getattr(each.detected, name)) for each in sightings]
        for name in (*OPPOSITES, "shots", "serve_location")
    }
    distances = [abs(true - found) for true, found in pairs.pop("serve_location") if None not in (true, found)]
    rates = {name: float(np.mean([true != found for true, found in both])) for name, both in pairs.items()}
    return rates | ({"serve_location": float(np.mean(distances))} if distances else {})
