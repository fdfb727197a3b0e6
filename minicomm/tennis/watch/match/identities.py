"""Who is at which end. Players are known by their clothes, and each one's playing hand by all his shots so far."""

from collections.abc import Mapping

import numpy as np

from minicomm.tennis.point import End, Hand, Point, likelier_hand
from minicomm.vision.arrays import Floats

WEIGHTS = np.array([0.4, 1, 1, 0.3, 0.6, 0.6])  # of luma and chroma, shirt and shorts: sun and shade change the luma
CLEARLY = 0.7  # a change of ends must leave no more than this share of the difference
ALIKE = 12.0  # levels of 255: nearer than this, two players cannot be told apart


class Identities:
    """Player 0 is the first point's P1: its server, or its near player if no serve is seen."""

    def __init__(self, hands: Mapping[End, Hand]) -> None:
        self._flags = hands  # by the ends of the first point
        self._given: dict[int, Hand] = {}
        self._left_evidence = [0.0, 0.0]
        self._clothes: Floats | None = None  # (2, 6), by player
        self._near: int | None = None
        self.alike = False  # whether the last point's players looked too much alike

    def meet(self, point: Point, clothes: Floats | None) -> dict[End, int]:
        """The player at each end in the next point."""
        first = self._near is None
        near = int(point.first_end == "far") if self._near is None else self._near
        if clothes is not None and not np.isnan(clothes).any():
            self.alike = _difference(clothes[0], clothes[1]) < ALIKE
            if self._clothes is not None and not self.alike:
                known = self._clothes[[near, 1 - near]]
                near ^= _difference(clothes[::-1], known) < CLEARLY * _difference(clothes, known)
            by_player = clothes[[near, 1 - near]]
            self._clothes = by_player if self._clothes is None else 0.7 * self._clothes + 0.3 * by_player
        self._near = near
        ends: dict[End, int] = {"near": near, "far": 1 - near}
        if first:
            self._given = {ends[end]: hand for end, hand in self._flags.items()}
        for end, evidence in point.left_evidence.items():
            self._left_evidence[ends[end]] += evidence
        return ends

    def hand(self, player: int) -> Hand:
        return self._given.get(player) or likelier_hand(self._left_evidence[player])


def _difference(first: Floats, second: Floats) -> float:
    return float(np.linalg.norm(WEIGHTS * (first - second), axis=-1).sum())
