"""One self-contained page for a video: its summary, maps of serves and landings, and each point with its court."""

from collections.abc import Iterable, Sequence
from html import escape

from minicomm.tennis.commentary import Commentary
from minicomm.tennis.geometry import BASELINE, DOUBLES, SERVICE_LINE, SINGLES
from minicomm.tennis.point import Bounce, Point
from minicomm.tennis.summary import COLUMNS, summarise

STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; max-width: 46rem; margin: auto; padding: 1rem; overflow-wrap: anywhere }
table { border-collapse: collapse; width: 100% } td, th { padding: .25rem .5rem; border-bottom: 1px solid #ddd }
td, thead th { text-align: right } tbody th { text-align: left; font-weight: normal }
.maps { display: grid; grid-template-columns: repeat(auto-fit, minmax(8rem, 1fr)); gap: .75rem } figure { margin: 0 }
article { display: grid; grid-template-columns: 7rem 1fr; gap: 1rem; padding: .75rem 0; border-top: 1px solid #ddd }
article p { margin: 0 0 .25rem } small, figcaption { color: #555; font-size: .875rem }
svg { background: #3d6b99; border-radius: .25rem; width: 100% } text { font-size: 1.3px; text-anchor: middle }
.lines { fill: none; stroke: white; stroke-width: .1 } .path { stroke: #f4e04d; stroke-width: .12 }
.in { fill: #f4e04d } .out { fill: #ff7a66; stroke: #300; stroke-width: .12 } .hitter { fill: white }
"""
LINES = (
    f"M{-DOUBLES} {-BASELINE}H{DOUBLES}V{BASELINE}H{-DOUBLES}Z M{-DOUBLES - 1} 0H{DOUBLES + 1} "
    f"M{-SINGLES} {-BASELINE}V{BASELINE} M{SINGLES} {-BASELINE}V{BASELINE} M0 {-SERVICE_LINE}V{SERVICE_LINE} "
    f"M{-SINGLES} {-SERVICE_LINE}H{SINGLES} M{-SINGLES} {SERVICE_LINE}H{SINGLES}"
)


def render_report(commentaries: Sequence[Commentary], title: str) -> str:
    """The page, for the commentaries of one video."""
    summary = summarise(commentaries)
    names = "".join(f"<th>{escape(name)}</th>" for name in summary.players)
    cells = {name: "".join(f"<td>{own[name]}</td>" for own in summary.players.values()) for name in COLUMNS}
    rows = "".join(f"<tr><th>{name.capitalize()}</th>{row}</tr>" for name, row in cells.items())
    maps = [_map(commentaries, name, serves) for serves in (True, False) for name in summary.players]
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title><style>{STYLE}</style><h1>{escape(title)}</h1>
<table><thead><tr><td></td>{names}</tr></thead><tbody>{rows}</tbody></table><p>{" ".join(summary.notes())}</p>
<h2>Where the ball landed</h2><p>The player is at the bottom. Yellow is in, and red is out.</p>
<div class="maps">{"".join(maps)}</div>
<h2>Points</h2>{"".join(_article(number, told) for number, told in enumerate(commentaries))}</html>
"""


def _court(marks: Iterable[str], label: str) -> str:
    """Metres are the units, and the far end is at the top."""
    lines = f'<path class="lines" d="{LINES}"/>'
    return f'<svg viewBox="-8 -17 16 34" role="img" aria-label="{escape(label)}">{lines}{"".join(marks)}</svg>'


def _dot(bounce: Bounce, turn: int = 1) -> str:
    x, y = bounce.position
    return f'<circle class="{"in" if bounce.inside else "out"}" cx="{turn * x:.2f}" cy="{-turn * y:.2f}" r=".35"/>'


def _landings(point: Point) -> list[Bounce | None]:
    """Each shot's bounce, where one was seen."""
    untils = [*(shot.time for shot in point.shots[1:]), float("inf")]
    return [next((b for b in point.bounces if s.time < b.time < until), None) for s, until in zip(point.shots, untils)]


def _map(commentaries: Sequence[Commentary], name: str, serves: bool) -> str:
    dots = [
        _dot(bounce, 1 if shot.end == "near" else -1)
        for told in commentaries
        for scene in (told.fault, told.scene)
        if scene and told.replay_of is None
        for shot, bounce in zip(scene.point.shots, _landings(scene.point))
        if bounce and told.names[shot.end] == name and (shot.stroke == "serve") == serves
    ]
    caption = f"{name}: {'serves' if serves else 'other shots'}"
    return f"<figure>{_court(dots, caption)}<figcaption>{escape(caption)}</figcaption></figure>"


def _article(number: int, told: Commentary) -> str:
    if not told.scene:
        return ""
    point, marks = told.scene.point, []
    for count, (shot, bounce) in enumerate(zip(point.shots, _landings(point)), 1):
        x, y = shot.position or (0, 0)
        if bounce:
            marks += [f'<path class="path" d="M{x:.2f} {-y:.2f}L{bounce.position[0]:.2f} {-bounce.position[1]:.2f}"/>']
            marks += [_dot(bounce)]
        marks += [f'<circle class="hitter" cx="{x:.2f}" cy="{-y:.2f}" r=".85"/>']
        marks += [f'<text x="{x:.2f}" y="{0.45 - y:.2f}">{count}</text>']
    replay = "" if told.replay_of is None else f' · <a href="#p{told.replay_of}">a replay</a>'
    notes = [told.winner and f"Won by {told.winner}.", told.score and f"Score: {told.score}."]
    notes += [f"{warning[0].upper()}{warning[1:]}." for warning in told.warnings]
    return (
        f'<article id="p{number}">{_court(marks, "the shots of this point")}<div><p><b>{told.clock}</b>{replay}</p>'
        f"<p>{escape(told.text)}</p><small>{escape(' '.join(filter(None, notes)))}</small></div></article>\n"
    )
