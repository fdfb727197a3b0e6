"""The last step of watching, following a match: which of the things watched are points, who played them, and who won.

A serve that misses waits for its second serve, and one that touches the net waits to see whether it is played again.
Everything else is given out at once.

>>> score = MatchScore.parse("6-4 5-6 40-30")
>>> str(score := score.after(0)), score.server
('6-4 6-6 0-0', 1)
>>> str(score := score.after(1)), score.server, score.from_deuce_court
('6-4 6-6 0-1', 0, False)
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from minicomm.arrays import Floats
from minicomm.tennis.geometry import CENTRE_MARK
from minicomm.tennis.point import OTHER_END, End, Hand, Point, likelier_hand
from minicomm.tennis.watch.results import Scene, Watched

Pair = tuple[int, int]
CALLS = ("0", "15", "30", "40", "A")

WEIGHTS = np.array([0.4, 1, 1, 0.3, 0.6, 0.6])  # of luma and chroma, shirt and shorts: sun and shade change the luma
CLEARLY = 0.7  # a change of ends must leave no more than this share of the difference
ALIKE = 12.0  # levels of 255: nearer than this, two players cannot be told apart

RATES = 1 / np.arange(1, 5.01, 0.05)  # seconds of play in a second of replay
SIMPLEX = np.array([[0, 0], [0.05, 0], [0, 0.01]])  # the first steps of the search, in the start and the rate
NO_FIT = 1e6  # pixels
SAME = 0.04  # heights of the near player: 7 cm where he stands, and as many pixels elsewhere
SHARED = 0.6  # of the later sightings of the ball must have one to be compared with
FEWEST = 15  # sightings

REMEMBERED = 4  # points that a replay may repeat
SERVED_AGAIN = 40.0  # seconds within which a second serve follows the first


@dataclass(frozen=True)
class MatchScore:
    """By the rules of tennis, with a tie-break at 6-6. Player 0 is named first."""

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


@dataclass(frozen=True)
class MatchPoint:
    """A point, a fault that no second serve followed, or a replay."""

    scene: Scene
    warnings: tuple[str, ...]
    players: dict[End, int]  # player 0 is the first point's P1
    fault: Scene | None = None  # the first serve, if this began with the second
    replay_of: int | None = None  # the number of what it repeats, from 0
    score: MatchScore | None = None  # after it

    @property
    def faults(self) -> int:
        return (self.fault is not None) + self.scene.point.is_fault

    @property
    def winner(self) -> End | None:
        point = self.scene.point
        if self.replay_of is not None or not point.attributes.finished or (point.is_fault and not self.fault):
            return None
        return point.shots[-1].end if point.ending == "in" else OTHER_END[point.shots[-1].end]


def follow_match(
    watched: Iterable[Watched], hands: Mapping[End, Hand], score: MatchScore | None
) -> Iterator[MatchPoint]:
    """`hands` are by the ends of the first point, and `score` is that before it."""
    told: deque[tuple[int, Scene]] = deque(maxlen=REMEMBERED)
    for number, point in enumerate(_with_second_serves(_with_players(watched, hands))):
        point = replace(point, replay_of=next((n for n, scene in told if is_replay(point.scene, scene)), None))
        if point.replay_of is None:
            told.appendleft((number, point.scene))
            if score:
                point = _scored(point, score)
                score = point.score
        yield point


def _with_players(watched: Iterable[Watched], hands: Mapping[End, Hand]) -> Iterator[MatchPoint]:
    """Who is at which end. Players are known by their clothes, and each one's playing hand by all his shots so far."""
    clothes: Floats | None = None  # (2, 6); this, `evidence` and `ends` have an entry for each player
    evidence, warned = np.zeros(2), False
    for number, one in enumerate(watched):
        point, warnings = one.scene.point, list(one.warnings)
        if number == 0:
            ends = first_ends = [point.first_end, OTHER_END[point.first_end]]
        if one.clothes is not None and not np.isnan(one.clothes).any():
            worn = one.clothes if ends[0] == "near" else one.clothes[::-1]
            if _difference(*worn) < ALIKE:
                if number and not warned:
                    warnings.append("the players dress alike, so a change of ends may go unnoticed")
                    warned = True
            elif clothes is not None and _difference(worn[::-1], clothes) < CLEARLY * _difference(worn, clothes):
                ends, worn = ends[::-1], worn[::-1]
            clothes = worn if clothes is None else 0.7 * clothes + 0.3 * worn
        evidence += [point.left_evidence.get(end, 0) for end in ends]
        found = [hands.get(end) or likelier_hand(odds) for end, odds in zip(first_ends, evidence)]
        players = {end: ends.index(end) for end in OTHER_END}
        point = point.with_hands({end: found[player] for end, player in players.items()})
        for end in sorted({shot.end for shot in point.shots if shot.stroke is None}):
            flag = f"--{first_ends[players[end]]}-hand"
            warnings.append(f"the {end} player's hand is not clear, so his strokes are not named; give {flag}")
        yield MatchPoint(replace(one.scene, point=point), tuple(warnings), players)


def _difference(first: Floats, second: Floats) -> float:
    return float(np.linalg.norm(WEIGHTS * (first - second), axis=-1).sum())


def _with_second_serves(points: Iterable[MatchPoint]) -> Iterator[MatchPoint]:
    """Each fault joined to its second serve, and the lets left out."""
    held: MatchPoint | None = None
    for point in points:
        if held and is_replay(point.scene, held.scene):
            continue
        if held and _serves_again(held.scene.point, point.scene.point):
            point = replace(point, fault=held.scene if held.scene.point.is_fault else held.fault)
        elif held:
            yield held
        play = point.scene.point
        may_be_let = play.net_cord and not play.is_fault and len(play.shots) <= 2
        held = point if may_be_let or (play.is_fault and not point.fault) else None
        if not held:
            yield point
    if held:
        yield held


def _serves_again(first: Point, second: Point) -> bool:
    """Whether the next serve comes soon, from the same end and the same side: after a point, the side changes."""
    a, b = first.shots[0], second.shots[0]
    same_side = {_from_deuce_court(first), _from_deuce_court(second)} != {True, False}
    return b.stroke == "serve" and a.end == b.end and same_side and b.time - a.time < SERVED_AGAIN


def _from_deuce_court(point: Point) -> bool | None:
    serve = point.shots[0]
    if serve.position is None or abs(serve.position[0]) < CENTRE_MARK:
        return None
    return bool(serve.position[0] > 0) == (serve.end == "near")


def _scored(point: MatchPoint, score: MatchScore) -> MatchPoint:
    """The point with the score after it, or with the reason why the score cannot be kept."""
    play = point.scene.point
    if play.shots[0].stroke != "serve":
        doubt = "its serve is not seen"
    elif point.winner is None:
        doubt = "its winner is not known"
    elif point.players[play.first_end] != score.server:
        doubt = "the other player serves, so points are missing"
    elif _from_deuce_court(play) not in (score.from_deuce_court, None):
        doubt = "it is served from the other side, so points are missing"
    else:
        return replace(point, score=score.after(point.players[point.winner]))
    return replace(point, warnings=(*point.warnings, f"the score stops at {score}: {doubt}"))


def is_replay(later: Scene, earlier: Scene) -> bool:
    """Whether some rate, and some pairing of a shot with the replay's first, lays one scene over the other.

    A replay is known only from the camera that showed the point itself; from another, the court is seldom found at all.
    """
    from scipy.optimize import minimize  # slow to import, and a clip of one point never needs it

    first, in_play = later.point.shots[0], ~np.isnan(later.ball[:, 0])
    in_play &= (later.times >= first.time) & (later.times <= later.point.decided)
    if in_play.sum() < FEWEST or np.isnan(later.boxes[:, 0]).all():
        return False
    tolerance = SAME * np.nanmedian(later.boxes[:, 0, 3] - later.boxes[:, 0, 1])
    tracks, before, elapsed = _tracks(later)[:, in_play], _tracks(earlier), later.times[in_play] - first.time

    def misfit(clock: Floats, track: int = 0) -> float:
        """The median distance, if the replay begins at `clock[0]` and runs at the rate `clock[1]`."""
        then = np.interp(clock[0] + clock[1] * elapsed, earlier.times, before[track], np.nan, np.nan)
        gaps = abs(tracks[track] - then)[~np.isnan(tracks[track] + then)]
        return float(np.median(gaps)) if len(gaps) >= SHARED * len(elapsed) else 0.0 if track else NO_FIT

    clocks = [np.array([shot.time, rate]) for shot in earlier.point.shots if shot.end == first.end for rate in RATES]
    if not clocks or misfit(rough := min(clocks, key=misfit)) == NO_FIT:
        return False
    clock = minimize(misfit, rough, method="Nelder-Mead", options={"initial_simplex": rough + SIMPLEX}).x
    players = max(misfit(clock, 1), misfit(clock, 2))
    return bool(misfit(clock) < tolerance and players < 3 * tolerance)  # a box is less exact than a ball


def _tracks(scene: Scene) -> NDArray[np.complex128]:
    """(3, T): the ball and the middles of the two players, as x + iy."""
    return np.vstack([scene.ball @ (1, 1j), (scene.boxes @ (0.5, 0.5j, 0.5, 0.5j)).T])
