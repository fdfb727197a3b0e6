"""A match sheet. Every fact has its minute and the line of the input that it rests on; what is unsure is None."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Fact:
    """Something that a player of a team did: a shot or a corner, unless a subclass says more."""

    player: str | None
    team: str | None
    minute: str | None
    line: int


@dataclass(frozen=True)
class Goal(Fact):
    """`team` is the one that it counts for."""

    own_goal: bool = False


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


@dataclass(frozen=True)
class Sheet:
    """`score` has the teams that are known. It is the text's own final score where the text states one."""

    match: str
    score: dict[str, int]
    goals: tuple[Goal, ...]
    yellow: tuple[Fact, ...]
    red: tuple[RedCard, ...]
    subs: tuple[Substitution, ...]
    corners: tuple[Fact, ...]
    shots: tuple[Fact, ...]
    warnings: tuple[str, ...]

    def count(self, facts: tuple[Fact, ...]) -> dict[str, int]:
        """How many of these facts each team has."""
        return {team: sum(fact.team == team for fact in facts) for team in self.score}
