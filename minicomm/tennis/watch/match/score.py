"""The score of a match, by the rules of tennis, with a tie-break at 6-6. Player 0 is named first.

>>> score = MatchScore.parse("6-4 5-6 40-30")
>>> str(score := score.after(0)), score.server
('6-4 6-6 0-0', 1)
>>> str(score := score.after(1)), score.server, score.from_deuce_court
('6-4 6-6 0-1', 0, False)
"""

import re
from dataclasses import dataclass, replace

Pair = tuple[int, int]
CALLS = ("0", "15", "30", "40", "A")


@dataclass(frozen=True)
class MatchScore:
    sets: tuple[Pair, ...]  # games; the last set is being played
    points: Pair
    server: int = 0

    @classmethod
    def parse(cls, text: str) -> "MatchScore":
        """Sets, then games, then any points, each with the server's number first: "6-4 3-2 30-15"."""
        plain = re.sub(r"\s*[-–:]\s*", "-", text.upper().replace("LOVE", "0").replace("DEUCE", "40-40"))
        pairs = [part.split("-") for part in re.split(r"[\s,;]+", plain.replace("AD", "A").strip())]
        if not all(len(pair) == 2 and all(re.fullmatch(r"\d\d?|A", side) for side in pair) for pair in pairs):
            raise ValueError(f"expected a score such as '6-4 3-2 30-15', but got {text!r:.60}")
        tie_break = pairs[-2:-1] == [["6", "6"]]
        called = pairs.pop() if tie_break or set(pairs[-1]) <= set(CALLS) else ["0", "0"]
        try:
            sets = [(int(a), int(b)) for a, b in pairs]
            a, b = (int(side) if tie_break else CALLS.index(side) for side in called)
        except ValueError:
            raise ValueError(f"'A' stands only for the points of a game, not as in {text!r:.60}") from None
        sets += [(0, 0)] if not sets or _set_is_won(sets[-1]) else []
        possible = all(map(_set_is_won, sets[:-1])) and all(max(games) < 7 or sum(games) in (12, 13) for games in sets)
        if not possible or _is_won((a, b), 7 if tie_break else 4) or (min(a, b) == 4 and not tie_break):
            raise ValueError(f"{text!r:.60} is no score of tennis")
        return cls(tuple(sets), (a, b))

    @property
    def in_tie_break(self) -> bool:
        return self.sets[-1] == (6, 6)

    @property
    def from_deuce_court(self) -> bool:
        """Whether the next serve comes from the server's right."""
        return sum(self.points) % 2 == 0

    def after(self, winner: int) -> "MatchScore":
        points = _plus(self.points, winner)
        if not _is_won(points, 7 if self.in_tie_break else 4):
            return replace(self, points=points, server=self.server ^ (self.in_tie_break and sum(points) % 2))
        opener = self.server ^ (self.in_tie_break and sum(points) // 2 % 2)  # who served the game's first point
        games = _plus(self.sets[-1], winner)
        return MatchScore((*self.sets[:-1], games, *[(0, 0)] * _set_is_won(games)), (0, 0), 1 - opener)

    def __str__(self) -> str:
        beyond_deuce = max(min(self.points) - 3, 0)
        points = self.points if self.in_tie_break else [CALLS[won - beyond_deuce] for won in self.points]
        return " ".join(f"{a}-{b}" for a, b in [*self.sets, points])


def _plus(pair: Pair, winner: int) -> Pair:
    return pair[0] + 1 - winner, pair[1] + winner


def _is_won(pair: Pair, least: int) -> bool:
    return max(pair) >= least and abs(pair[0] - pair[1]) >= 2


def _set_is_won(games: Pair) -> bool:
    return _is_won(games, 6) or max(games) == 7
