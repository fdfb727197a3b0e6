"""What a video's points add up to: a summary, and a self-contained page with it, maps of landings, and each point."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from minicomm.tennis.commentary import Commentary
from minicomm.tennis.geometry import BASELINE, DOUBLES, SERVICE_LINE, SINGLES
from minicomm.tennis.point import OTHER_END, Point, Shot

Place = tuple[float, float]  # metres on the court

COUNTS = ("points won", "aces", "faults", "double faults", "winners", "errors")
STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; max-width: 46rem; margin: auto; padding: 1rem; overflow-wrap: anywhere }
table { border-collapse: collapse; width: 100% } td, th { padding: .25rem .5rem; border-bottom: 1px solid #ddd }
td, thead th { text-align: right } tbody th { text-align: left; font-weight: normal }
.maps { display: grid; grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); gap: .75rem } figure { margin: 0 }
article { display: flex; flex-wrap: wrap; gap: 1rem; padding: .75rem 0; border-top: 1px solid #ddd }
article div { flex: 1 16rem } article svg { width: min(100%, 18rem); margin: auto }
article p { margin: 0 0 .25rem } small, figcaption { color: #555; font-size: .875rem }
svg { background: #3d6b99; border-radius: .25rem; width: 100% } text { font-size: .9px; text-anchor: middle }
.lines { fill: none; stroke: white; stroke-width: .1 } .path { stroke: #f4e04d; stroke-width: .08 }
.in { fill: #f4e04d } .out { fill: #ff7a66; stroke: #300; stroke-width: .12 } .hitter, .name { fill: white }
.net { stroke: #ff7a66; stroke-width: .25; stroke-linecap: round }
"""
LINES = (
    f"M{-DOUBLES} {-BASELINE}H{DOUBLES}V{BASELINE}H{-DOUBLES}Z M{-DOUBLES - 1} 0H{DOUBLES + 1} "
    f"M{-SINGLES} {-BASELINE}V{BASELINE} M{SINGLES} {-BASELINE}V{BASELINE} M0 {-SERVICE_LINE}V{SERVICE_LINE} "
    f"M{-SINGLES} {-SERVICE_LINE}H{SINGLES} M{-SINGLES} {SERVICE_LINE}H{SINGLES}"
)


class Summary:
    """Replays are left out. Commentaries can be added one by one, so that a long video's need not be kept."""

    def __init__(self, commentaries: Iterable[Commentary] = ()) -> None:
        self.players: dict[str, Counter[str]] = {}  # each one's COUNTS
        self.serves: dict[str, list[float]] = defaultdict(list)  # each one's speeds, in km/h
        self.rallies: list[int] = []  # the shots in each point that was seen whole
        self.count = self.undecided = 0  # of points and lone faults, and of points with no known winner
        for told in commentaries:
            self.add(told)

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
        self.players[told.winner]["points won"] += 1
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
        if self.undecided:
            notes.append(f"Points with no known winner: {self.undecided}.")
        return notes

    def __str__(self) -> str:
        width, table = max(map(len, self.players), default=0), self.table()
        rows = zip(["", *self.players], [tuple(table), *zip(*table.values())])
        lines = [name.ljust(width) + "".join(f"  {n:>{len(c)}}" for n, c in zip(row, table)) for name, row in rows]
        return "\n".join(lines + self.notes())


def render_report(commentaries: Sequence[Commentary], title: str) -> str:
    """The page, for the commentaries of one video."""
    summary = Summary(commentaries)
    names = "".join(f"<th>{escape(name)}</th>" for name in summary.players)
    rows = "".join(
        f"<tr><th>{figure.capitalize()}</th><td>{'</td><td>'.join(cells)}</td></tr>"
        for figure, cells in summary.table().items()
    )
    maps = [_map(commentaries, name, serves) for serves in (True, False) for name in summary.players]
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title><style>{STYLE}</style><h1>{escape(title)}</h1>
<table><thead><tr><td></td>{names}</tr></thead><tbody>{rows}</tbody></table><p>{" ".join(summary.notes())}</p>
<h2>Where the ball landed</h2><p>The player is at the bottom. Yellow is in, red is out, and a cross is in the net.</p>
<div class="maps">{"".join(maps)}</div>
<h2>Points</h2>{"".join(_article(number, told) for number, told in enumerate(commentaries))}</html>
"""


def _court(marks: Iterable[str], label: str) -> str:
    """Metres are the units, and the far end is at the top."""
    lines = f'<path class="lines" d="{LINES}"/>'
    return f'<svg viewBox="-9 -19 18 38" role="img" aria-label="{escape(label)}">{lines}{"".join(marks)}</svg>'


def _landings(point: Point) -> Iterator[tuple[Shot, str | None, Place]]:
    """Each shot, with how and where its flight was seen to end: "in", "out", "net" or None."""
    for shot, until in zip(point.shots, [*(shot.time for shot in point.shots[1:]), float("inf")]):
        bounce = next((bounce for bounce in point.bounces if shot.time < bounce.time < until), None)
        if point.ending == "net" and shot is point.shots[-1]:  # marked above where it fell, or in front of its hitter
            x, _ = bounce.position if bounce else shot.position or (0, 0)
            yield shot, "net", (min(max(x, -DOUBLES), DOUBLES), 0)
        else:
            yield (shot, "in" if bounce.inside else "out", bounce.position) if bounce else (shot, None, (0, 0))


def _mark(outcome: str, place: Place, turn: int = 1) -> str:
    x, y = turn * place[0], -turn * place[1]
    if outcome == "net":
        return f'<path class="net" d="M{x - 0.4:.2f} -.4l.8 .8m0 -.8l-.8 .8"/>'
    return f'<circle class="{outcome}" cx="{x:.2f}" cy="{y:.2f}" r=".3"/>'


def _map(commentaries: Sequence[Commentary], name: str, serves: bool) -> str:
    marks = [
        _mark(outcome, place, 1 if shot.end == "near" else -1)
        for told in commentaries
        for scene in (told.fault, told.scene)
        if scene and told.replay_of is None
        for shot, outcome, place in _landings(scene.point)
        if outcome and told.names[shot.end] == name and (shot.stroke == "serve") == serves
    ]
    caption = f"{name}: {'serves' if serves else 'other shots'}"
    return f"<figure>{_court(marks, caption)}<figcaption>{escape(caption)}</figcaption></figure>"


def _article(number: int, told: Commentary) -> str:
    if not told.scene:
        return ""
    point, marks = told.scene.point, list[str]()
    for count, (shot, outcome, place) in enumerate(_landings(point), 1):
        x, y = shot.position or (0, 0)
        if outcome:
            path = f'<path class="path" d="M{x:.2f} {-y:.2f}L{place[0]:.2f} {-place[1]:.2f}"/>'
            marks = [path, *marks, _mark(outcome, place)]
        marks += [f'<circle class="hitter" cx="{x:.2f}" cy="{-y:.2f}" r=".65"/>']
        marks += [f'<text x="{x:.2f}" y="{0.3 - y:.2f}">{count}</text>']
    for end, y in zip(OTHER_END, (18.4, -17.8)):
        marks += [f'<text class="name" y="{y}">{escape(told.names[end])}</text>']

    first, serve = point.first_end, point.shots[0]
    who = f"P1 is {told.names[first]}, at the {first} end, and P2 is {told.names[OTHER_END[first]]}."
    notes = [
        who if "P1" in told.text or "P2" in told.text else "",
        f"Serve: {serve.speed:.0f} km/h." if serve.stroke == "serve" and serve.speed else "",
        f"Won by {told.winner}." if told.winner else "",
        f"Score: {told.score}." if told.score else "",
        *(f"{warning[0].upper()}{warning[1:]}." for warning in told.warnings),
    ]
    small = escape(" ".join(filter(None, notes)))
    replay = "" if told.replay_of is None else f' · <a href="#p{told.replay_of}">a replay</a>'
    return (
        f'<article id="p{number}"><div><p><b>{told.clock}</b>{replay}</p><p>{escape(told.text)}</p>'
        f"<small>{small}</small></div>{_court(marks, 'the shots of this point')}</article>\n"
    )
