"""Following a match: which of the things watched are points, who played them, and who won.

A serve that misses waits for its second serve, and one that touches the net waits to see whether it is played again.
Everything else is given out at once.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from minicomm.tennis.point import OTHER_END, End, Hand, Point
from minicomm.tennis.scene import Scene
from minicomm.tennis.watch.match.identities import Identities
from minicomm.tennis.watch.match.replays import is_replay
from minicomm.tennis.watch.match.score import MatchScore
from minicomm.tennis.watch.scenes import Watched

REMEMBERED = 4  # points that a replay may repeat
SERVED_AGAIN = 40.0  # seconds within which a second serve follows the first
CENTRE_MARK = 0.25  # metres from it, within which the server's side is in doubt


@dataclass(frozen=True)
class MatchPoint:
    """A point, a fault that no second serve followed, or a replay."""

    scene: Scene
    warnings: tuple[str, ...]
    players: dict[End, int]  # as `Identities` numbers them
    fault: Scene | None = None  # the first serve, if this began with the second
    replay_of: int | None = None  # the number of what it repeats, from 0
    score: MatchScore | None = None  # after it

    @property
    def faults(self) -> int:
        return (self.fault is not None) + self.scene.point.is_fault

    @property
    def winner(self) -> End | None:
        point = self.scene.point
        if self.replay_of is not None or point.ending == "unfinished" or (point.is_fault and not self.fault):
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
    identities, warned = Identities(hands), False
    for number, one in enumerate(watched):
        players, warnings = identities.meet(one.scene.point, one.clothes), one.warnings
        if number and identities.alike and not warned:
            warnings, warned = (*warnings, "the players dress alike, so a change of ends may go unnoticed"), True
        point = one.scene.point.with_hands({end: identities.hand(player) for end, player in players.items()})
        yield MatchPoint(replace(one.scene, point=point), warnings, players)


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
    doubts = {
        "its serve is not seen": play.shots[0].stroke != "serve",
        "its winner is not known": point.winner is None,
        "the other player serves, so points are missing": point.players[play.first_end] != score.server,
        "it is served from the other side, so points are missing": _from_deuce_court(play)
        is (not score.from_deuce_court),
    }
    if (doubt := next((text for text, holds in doubts.items() if holds), None)) or not point.winner:
        return replace(point, warnings=(*point.warnings, f"the score stops at {score}: {doubt}"))
    return replace(point, score=score.after(point.players[point.winner]))
