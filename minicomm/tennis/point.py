"""A point: its shots, its bounces and its attributes. This is all that watching and telling share."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

End = Literal["near", "far"]
Hand = Literal["left", "right"]
Stroke = Literal["serve", "forehand", "backhand", "overhead"]
Side = Literal["forehand", "backhand", "none"]
Ending = Literal["in", "out", "net", "unfinished"]
Direction = Literal["cross-court", "down-the-line", "middle", "inside-out", "inside-in"]
Kind = Literal["serve", "groundstroke", "volley", "lob", "drop", "smash"]
Miss = Literal["long", "wide"]

OTHER_END: dict[End, End] = {"near": "far", "far": "near"}
TABLE_FPS = 25  # the attribute `frames` counts at the paper's rate, whatever the clip's
LEFT_HANDED = -1.7  # log odds before any evidence: about one professional in seven
RAN_AROUND = 1.5  # metres into his backhand half, from where a player's forehand is inside-out or inside-in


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
    last_hitter: Literal["P1", "P2"] | None = None  # P1 is the server, or the near player if no serve is seen
    serve_seen: bool = True
    finished: bool = True
    close_call: bool = False  # the last bounce is too near a line to be sure of the call
    direction: Direction | None = None  # of the last shot
    kind: Kind | None = None  # of the last shot
    miss: Miss | None = None  # where the last shot went, if it was out
    faults: int = 0  # serves that were missed: 1 before a second serve, 2 in a double fault

    def __post_init__(self) -> None:
        sides = get_args(Side)
        choices = {
            "first_stroke": sides,
            "last_stroke": sides,
            "last_bounce": ("in", "out"),
            "last_hitter": ("P1", "P2"),
            "direction": get_args(Direction),
            "kind": get_args(Kind),
            "miss": get_args(Miss),
        }
        for name, allowed in choices.items():
            if getattr(self, name) not in (*allowed, None):
                raise ValueError(f"expected {name} to be one of {', '.join(allowed)}, but got {getattr(self, name)!r}")
        if not 0 <= (self.serve_location or 0) <= 1:
            raise ValueError(f"expected a serve_location from 0 to 1, but got {self.serve_location}")


@dataclass(frozen=True)
class Shot:
    time: float  # seconds from the clip's start
    end: End
    stroke: Stroke
    player: tuple[float, float]  # the middle of the hitter's body, in the clip's pixels
    direction: Direction | None = None  # None where unsure
    kind: Kind | None = None
    position: tuple[float, float] | None = None  # the hitter's feet, in metres on the court

    def played_with(self, hand: Hand) -> "Shot":
        """The shot with its direction named for a hitter of this hand: only a forehand is inside-out or inside-in."""
        if self.position is None or self.direction in (None, "middle"):
            return self
        to_racket_side = self.position[0] * (1 if (self.end == "near") == (hand == "right") else -1)
        ran_around = self.stroke == "forehand" and self.kind == "groundstroke" and to_racket_side < -RAN_AROUND
        if self.direction in ("cross-court", "inside-out"):
            return replace(self, direction="inside-out" if ran_around else "cross-court")
        return replace(self, direction="inside-in" if ran_around else "down-the-line")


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
    hands: Mapping[End, Hand] = field(default_factory=dict, hash=False)  # that the strokes assume; right if absent
    # Each player's log-likelihood ratio of left-handed to right-handed. Add it up over his points for `likelier_hand`.
    left_evidence: Mapping[End, float] = field(default_factory=dict, hash=False)
    warnings: tuple[str, ...] = ()  # where the evidence is missing, or disagrees with itself
    net_cord: bool = False  # the serve may have touched the net

    def with_hands(self, hands: Mapping[End, Hand]) -> "Point":
        """The same play by players of these hands: a right-hander's forehand is a left-hander's backhand."""
        shots = []
        for shot in self.shots:
            if (hand := hands.get(shot.end)) not in (None, self.hands.get(shot.end, "right")):
                shot = replace(shot, stroke=_MIRRORED.get(shot.stroke, shot.stroke))
            shots.append(shot.played_with(hand) if hand else shot)
        return replace(self, shots=tuple(shots), hands={**self.hands, **hands})

    @property
    def first_end(self) -> End:
        """P1's: the server's end, or the near one if no serve is seen."""
        return self.shots[0].end if self.shots[0].stroke == "serve" else "near"

    @property
    def is_fault(self) -> bool:
        return self.shots[-1].stroke == "serve" and self.ending in ("out", "net")

    @property
    def attributes(self) -> Attributes:
        first, last = self.shots[0], self.shots[-1]
        serve_seen, finished = first.stroke == "serve", self.ending != "unfinished"
        unreturned: Side | None = "none" if finished else None
        sides: list[Side | None] = [_SIDES.get(shot.stroke, unreturned) for shot in self.shots]
        landing = next((bounce for bounce in self.bounces if bounce.time > last.time), None)
        return Attributes(
            first_stroke=(sides[1] if len(sides) > 1 else unreturned) if serve_seen else None,
            last_stroke=sides[-1],
            serve_location=self.serve_location,
            last_bounce=("out" if self.ending == "out" else "in") if finished else None,
            net=self.ending == "net" if finished else None,
            frames=round((self.decided - first.time) * TABLE_FPS),
            shots=len(self.shots),
            last_hitter="P1" if last.end == self.first_end else "P2",
            serve_seen=serve_seen,
            finished=finished,
            close_call=self.ending in ("in", "out") and landing is not None and landing.close,
            direction=last.direction,
            kind=last.kind,
            miss=self.miss,
        )


def likelier_hand(left_evidence: float) -> Hand:
    return "left" if left_evidence + LEFT_HANDED > 0 else "right"


_MIRRORED: dict[Stroke, Stroke] = {"forehand": "backhand", "backhand": "forehand"}
_SIDES: dict[Stroke, Side] = {"forehand": "forehand", "backhand": "backhand", "overhead": "forehand"}
