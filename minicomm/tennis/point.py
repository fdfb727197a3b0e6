"""A point: its shots, its bounces and its attributes. This is all that watching and telling share."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Literal, get_args

End = Literal["near", "far"]
Hand = Literal["left", "right"]
Stroke = Literal["serve", "forehand", "backhand", "overhead"]
Side = Literal["forehand", "backhand", "none"]
Ending = Literal["in", "out", "net", "unfinished", "unknown"]  # unfinished: still in play; unknown: not seen to end
Direction = Literal["cross-court", "down-the-line", "middle", "inside-out", "inside-in"]
Kind = Literal["serve", "groundstroke", "volley", "lob", "drop", "smash"]
Miss = Literal["long", "wide"]
Player = Literal["P1", "P2"]
Pressure = Literal["run", "pace", "depth"]  # how a shot puts the opponent in trouble

OTHER_END: dict[End, End] = {"near": "far", "far": "near"}
TABLE_FPS = 25  # the attribute `frames` counts at the paper's rate, whatever the clip's
CLEAR_HAND = 2.0  # log odds for either hand, 7 to 1, below which neither is claimed
RAN_AROUND = 1.5  # metres into his backhand half, from where a player's forehand is inside-out or inside-in
LONG_RUN, FAST, DEEP = 5.0, 130.0, 10.4  # metres run, km/h, metres from the net: a shot presses from any of these
SHORT_RUN = 3.0  # metres: a player who ran less to a shot that does not press had time to play it


@dataclass(frozen=True)
class Attributes:
    """What a commentary is written from. None means unknown.

    The first six are the paper's x. Where `serve_seen` or `finished` is false, the clip does not show that part of the
    point and the words must not claim it; `frames`, `shots`, `last_stroke` and `last_hitter` describe the part shown.
    """

    first_stroke: Side | None = None  # the return of serve; "none" if there was no return
    last_stroke: Side | None = None
    serve_location: float | None = None  # 0 at the T, 1 at the sideline
    last_bounce: Literal["in", "out"] | None = None  # says nothing when `net` is true
    net: bool | None = None
    frames: int | None = None
    shots: int | None = None  # the serve included
    last_hitter: Player | None = None  # P1 is the server, or the near player if no serve is seen
    serve_seen: bool = True
    finished: bool = True
    close_call: bool = False  # the last bounce is too near a line to be sure of the call
    direction: Direction | None = None  # of the last shot
    kind: Kind | None = None  # of the last shot
    miss: Miss | None = None  # where the last shot went, if it was out
    faults: int = 0  # serves that were missed: 1 before a second serve, 2 in a double fault
    in_play: bool = False  # the ball is seen in play as the clip ends; if neither this nor `finished`, nothing is known
    serve_speed: float | None = None  # km/h
    last_speed: float | None = None  # km/h, unless the last shot is the serve
    approach: Player | None = None  # the last to come to the net
    turn: Pressure | None = None  # how the point's winner began the pressure that he kept up to its end
    turn_stroke: Side | None = None  # and with which stroke
    forced: bool | None = None  # whether a rally's last shot, an error, answered a shot that pressed

    def __post_init__(self) -> None:
        for name, hint in Attributes.__annotations__.items():
            allowed = [word for option in get_args(hint) for word in get_args(option)]  # the words of its Literal
            if allowed and getattr(self, name) not in (*allowed, None):
                raise ValueError(f"expected {name} to be one of {', '.join(allowed)}, but got {getattr(self, name)!r}")
        if not 0 <= (self.serve_location or 0) <= 1:
            raise ValueError(f"expected a serve_location from 0 to 1, but got {self.serve_location}")


@dataclass(frozen=True)
class Shot:
    time: float  # seconds from the clip's start
    end: End
    stroke: Stroke | None  # None for a forehand or backhand of a player whose hand is unknown
    player: tuple[float, float]  # the middle of the hitter's body, in the clip's pixels
    direction: Direction | None = None  # None where unsure
    kind: Kind | None = None
    position: tuple[float, float] | None = None  # the hitter's feet, in metres on the court
    speed: float | None = None  # km/h as the ball leaves the racket; None where its flight is poorly seen
    depth: float | None = None  # metres from the net at which it lands; None if it is not seen to
    run: float | None = None  # metres that the opponent covers before his reply, or the point's end
    approach: bool = False  # the hitter follows it in to the net

    @property
    def pressure(self) -> Pressure | None:
        """How it presses the opponent, if it is measured to."""
        measures = (self.run, LONG_RUN), (self.speed, FAST), (self.depth, DEEP)
        return next((name for name, (own, least) in zip(get_args(Pressure), measures) if (own or 0) >= least), None)

    def played_with(self, hand: Hand | None, assumed: Hand = "right") -> "Shot":
        """The same swing by a player of this hand: a right-hander's forehand is a left-hander's backhand.

        Only a forehand is inside-out or inside-in. With no hand, whatever depends on the hand is None.
        """
        if hand is None:
            left, right = self.played_with("left", assumed), self.played_with("right", assumed)
            stroke = left.stroke if left.stroke == right.stroke else None
            return replace(self, stroke=stroke, direction=left.direction if left.direction == right.direction else None)
        stroke = self.stroke if hand == assumed else _MIRRORED.get(self.stroke, self.stroke)
        if self.position is None or self.direction in (None, "middle"):
            return replace(self, stroke=stroke)
        to_racket_side = self.position[0] * (1 if (self.end == "near") == (hand == "right") else -1)
        ran_around = stroke == "forehand" and self.kind == "groundstroke" and to_racket_side < -RAN_AROUND
        if self.direction in ("cross-court", "inside-out"):
            return replace(self, stroke=stroke, direction="inside-out" if ran_around else "cross-court")
        return replace(self, stroke=stroke, direction="inside-in" if ran_around else "down-the-line")


@dataclass(frozen=True)
class Bounce:
    time: float
    position: tuple[float, float]  # metres on the court
    inside: bool
    close: bool = False  # nearer to the line than the position is sure


@dataclass(frozen=True)
class Point:
    """The play in one point, with at least one shot."""

    shots: tuple[Shot, ...]
    bounces: tuple[Bounce, ...]
    ending: Ending
    decided: float  # when the point was decided, or the clip left it
    serve_location: float | None = None
    miss: Miss | None = None
    # The hands that the strokes assume: right if absent, and None if unknown.
    hands: Mapping[End, Hand | None] = field(default_factory=dict, hash=False)
    # Each player's log-likelihood ratio of left-handed to right-handed. Add it up over his points for `likelier_hand`.
    left_evidence: Mapping[End, float] = field(default_factory=dict, hash=False)
    warnings: tuple[str, ...] = ()  # where the evidence is missing, or disagrees with itself
    net_cord: bool = False  # the serve may have touched the net

    def with_hands(self, hands: Mapping[End, Hand | None]) -> "Point":
        """The same play by players of these hands. Strokes that an unknown hand has made None stay None."""
        shots = (
            shot.played_with(hands[shot.end], self.hands.get(shot.end) or "right") if shot.end in hands else shot
            for shot in self.shots
        )
        return replace(self, shots=tuple(shots), hands={**self.hands, **hands})

    @property
    def first_end(self) -> End:
        """P1's: the server's end, or the near one if no serve is seen."""
        return self.shots[0].end if self.shots[0].stroke == "serve" else "near"

    @property
    def is_fault(self) -> bool:
        return self.shots[-1].stroke == "serve" and self.ending in ("out", "net")

    @property
    def turning_shot(self) -> Shot | None:
        """The first of the winner's unbroken series of pressing shots, after the return and before the last shot."""
        if self.ending not in ("in", "out", "net"):
            return None
        own = self.shots[2:][-3 if self.ending == "in" else -2 :: -2]
        return next(reversed(list(takewhile(lambda shot: shot.pressure, own))), None)

    @property
    def forced(self) -> bool | None:
        """Whether the error that ends a rally was forced. None where the measurements do not settle it."""
        if self.ending not in ("out", "net") or len(self.shots) < 2 or (before := self.shots[-2]).stroke == "serve":
            return None
        if before.pressure:
            return True
        return False if before.speed and before.depth and before.run is not None and before.run < SHORT_RUN else None

    def player(self, shot: Shot) -> Player:
        return "P1" if shot.end == self.first_end else "P2"

    @property
    def attributes(self) -> Attributes:
        first, last = self.shots[0], self.shots[-1]
        serve_seen, finished = first.stroke == "serve", self.ending not in ("unfinished", "unknown")
        unreturned: Side | None = "none" if finished else None
        sides = [unreturned if shot.stroke == "serve" else _SIDES.get(shot.stroke) for shot in self.shots]
        landing = next((bounce for bounce in self.bounces if bounce.time > last.time), None)
        turn = self.turning_shot
        return Attributes(
            first_stroke=(sides[1] if len(sides) > 1 else unreturned) if serve_seen else None,
            last_stroke=sides[-1],
            serve_location=self.serve_location,
            last_bounce=("out" if self.ending == "out" else "in") if finished else None,
            net=self.ending == "net" if finished else None,
            frames=round((self.decided - first.time) * TABLE_FPS),
            shots=len(self.shots),
            last_hitter=self.player(last),
            serve_seen=serve_seen,
            finished=finished,
            close_call=self.ending in ("in", "out") and landing is not None and landing.close,
            direction=last.direction,
            kind=last.kind,
            miss=self.miss,
            in_play=self.ending == "unfinished",
            serve_speed=first.speed if serve_seen else None,
            last_speed=None if last.stroke == "serve" else last.speed,
            approach=next((self.player(shot) for shot in reversed(self.shots) if shot.approach), None),
            turn=turn.pressure if turn else None,
            turn_stroke=_SIDES.get(turn.stroke) if turn else None,
            forced=self.forced,
        )


def likelier_hand(left_evidence: float) -> Hand | None:
    return None if abs(left_evidence) < CLEAR_HAND else "left" if left_evidence > 0 else "right"


_MIRRORED: dict[Stroke | None, Stroke] = {"forehand": "backhand", "backhand": "forehand"}
_SIDES: dict[Stroke | None, Side] = {"forehand": "forehand", "backhand": "backhand", "overhead": "forehand"}
