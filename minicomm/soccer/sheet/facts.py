"""A match sheet. Every fact has its minute and the line of the input that it rests on; what is not told is None."""

from dataclasses import dataclass, field

SURE_FACT = 0.7  # a fact with less confidence is marked
SURE_SCORE = 0.9  # and a score with less gets a warning


@dataclass(frozen=True)
class Fact:
    """Something that a player of a team did: a booking, a shot or a corner, unless a subclass says more."""

    player: str | None
    team: str | None
    minute: str | None
    line: int
    confidence: float = field(default=1.0, kw_only=True)


@dataclass(frozen=True)
class Goal(Fact):
    """`team` is the one that it counts for. A goal that is not told has the line of the score that needs it."""

    own_goal: bool = False
    assist: str | None = None
    penalty: bool = False


@dataclass(frozen=True)
class RedCard(Fact):
    """A second yellow card stands among the red ones, and the first among the yellow."""

    second_yellow: bool = False


@dataclass(frozen=True)
class Substitution:
    on: str | None
    off: str | None
    team: str | None
    minute: str | None
    line: int
    confidence: float = 1.0


@dataclass(frozen=True)
class Sheet:
    """`score` has the teams that are known, and `confidence` is the probability that it is right."""

    match: str
    score: dict[str, int]
    goals: tuple[Goal, ...]
    yellow: tuple[Fact, ...]
    red: tuple[RedCard, ...]
    subs: tuple[Substitution, ...]
    corners: tuple[Fact, ...]
    shots: tuple[Fact, ...]
    warnings: tuple[str, ...]
    half_time: dict[str, int] | None = None
    shoot_out: dict[str, int] | None = None
    confidence: float = 1.0

    def count(self, facts: tuple[Fact, ...]) -> dict[str, int]:
        """How many of these facts each team has."""
        return {team: sum(fact.team == team for fact in facts) for team in self.score}
