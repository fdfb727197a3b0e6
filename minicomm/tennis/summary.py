"""What a video's points add up to. Replays are left out."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from minicomm.tennis.commentary import Commentary
from minicomm.tennis.point import OTHER_END

COUNTS = ("points won", "aces", "faults", "double faults", "winners", "errors")


@dataclass
class Summary:
    players: dict[str, Counter[str]] = field(default_factory=dict)  # each one's COUNTS
    serves: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))  # each one's speeds, in km/h
    rallies: list[int] = field(default_factory=list)  # the shots in each point that was seen whole
    undecided: int = 0
    count: int = 0  # of points and lone faults

    def add(self, told: Commentary) -> None:
        if not told.scene or told.replay_of is not None:
            return
        self.count += 1
        point, attributes = told.scene.point, told.attributes
        counts = {end: self.players.setdefault(name, Counter()) for end, name in told.names.items()}
        counts[point.first_end].update({"faults": attributes.faults, "double faults": int(attributes.faults == 2)})
        for serve in (scene.point.shots[0] for scene in (told.fault, told.scene) if scene):
            if serve.stroke == "serve" and serve.speed:
                self.serves[told.names[serve.end]].append(serve.speed)
        if told.winner is None:
            self.undecided += told.ending != "fault"
            return
        hitter, serve_only = point.shots[-1].end, point.shots[-1].stroke == "serve"
        counts[hitter if point.ending == "in" else OTHER_END[hitter]]["points won"] += 1
        if point.ending == "in":
            counts[hitter]["aces" if serve_only else "winners"] += 1
        elif not serve_only:
            counts[hitter]["errors"] += 1
        if attributes.serve_seen and not point.is_fault:
            self.rallies.append(len(point.shots))

    def table(self) -> dict[str, list[str]]:
        """Each figure, with a cell for each player."""
        table = {name: [str(counts[name]) for counts in self.players.values()] for name in COUNTS}
        speeds = [self.serves[name] for name in self.players]
        if any(speeds):
            table["mean serve, km/h"] = [f"{sum(own) / len(own):.0f}" if own else "-" for own in speeds]
            table["fastest"] = [f"{max(own):.0f}" if own else "-" for own in speeds]
        return table

    def notes(self) -> list[str]:
        """What the table does not say."""
        notes = []
        if lengths := self.rallies:
            notes.append(f"Shots in a rally: {sum(lengths) / len(lengths):.1f} on average, {max(lengths)} at most.")
        return notes + [f"Points with no known winner: {self.undecided}."] * bool(self.undecided)

    def __str__(self) -> str:
        width, table = max(map(len, self.players), default=0), self.table()
        rows = zip(["", *self.players], [tuple(table), *zip(*table.values())])
        lines = [name.ljust(width) + "".join(f"  {n:>{len(c)}}" for n, c in zip(row, table)) for name, row in rows]
        return "\n".join(lines + self.notes())


def summarise(commentaries: Iterable[Commentary]) -> Summary:
    summary = Summary()
    for told in commentaries:
        summary.add(told)
    return summary
