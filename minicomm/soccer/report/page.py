"""One self-contained page: for each match its sheet, a timeline, and the commentaries with their spans and links.

The page has no script: a style rule for each name does the filtering. Every string of the user's goes through `escape`.
"""

import re
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

from minicomm.soccer.languages import guess_language
from minicomm.soccer.minutes import clock
from minicomm.soccer.report.sheet import describe, headline, sections, totals
from minicomm.soccer.schema import CATEGORIES, Commentary, Span
from minicomm.soccer.sheet.build import MAX_ENTRIES, Roster, find_roster, match_sheet
from minicomm.soccer.sheet.facts import Sheet
from minicomm.soccer.sheet.names import Entry, Lineups

COLOURS = dict(zip(CATEGORIES, ("#009e73", "#0072b2", "#d55e00", "#56b4e9", "#e69f00", "#cc79a7")))  # the editor's
ROLE_NAMES = {"ARG0": "by", "ARG1": "on", "ARG2": "for", "ARG3": "from"}
SHORT_NAMES = {"Substitution": "Sub", "Yellow card": "Yellow", "Red card": "Red", "Clearance": "Clear"}
COLUMNS = 19  # of the timeline: five minutes each in a match of ninety


def render_page(commentaries: Sequence[Commentary], title: str, language: str | None = None) -> str:
    """The HTML of the page."""
    language = language or guess_language([commentary.text for commentary in commentaries]) or "en"
    matches: dict[str, list[Commentary]] = {}
    for commentary in commentaries:
        matches.setdefault(commentary.match, []).append(commentary)
    parts = (
        match[start : start + MAX_ENTRIES] for match in matches.values() for start in range(0, len(match), MAX_ENTRIES)
    )
    return page_head(title) + "".join(render_match(part, f"m{i}", language) for i, part in enumerate(parts))


def page_head(title: str) -> str:
    """What precedes the matches."""
    style = (files("minicomm.soccer.report") / "page.css").read_text(encoding="utf-8")
    style += "".join(f".{category} {{ --hue: {colour} }}\n" for category, colour in COLOURS.items())
    return (
        '<!doctype html>\n<meta charset="utf-8">\n<meta name="viewport" content="width=device-width">\n'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">\n"""
        f"<title>{escape(title)}</title>\n<style>{style}</style>\n<h1>{escape(title)}</h1>\n"
    )


def render_match(
    match: Sequence[Commentary], anchor: str, language: str, teams: Sequence[str] = (), lineups: Lineups | None = None
) -> str:
    """One match's part of the page. `anchor` opens its ids."""
    roster, sheet = find_roster(match, language, teams, lineups), match_sheet(match, language, teams, lineups)
    players = {entry.names[i] for entry in roster.entries for i in entry.named("Player")}
    classes = {name: f"n{i}" for i, name in enumerate([*roster.teams, *sorted(players - set(roster.teams))])}
    about = [
        " ".join(classes[name] for name in _concerned(entry, roster) if name in classes) for entry in roster.entries
    ]
    parts = [
        f'<section id="{anchor}">',
        _sheet(sheet, anchor),
        _chooser(classes, anchor),
        _timeline(roster.entries, about, {goal.line for goal in sheet.goals}, anchor),
        *(_article(entry.commentary, names, anchor) for entry, names in zip(roster.entries, about)),
    ]
    return "\n".join(parts) + "\n</section>\n"


def plain_name(label: str) -> str:
    """A label as the editor shows it.

    >>> [plain_name(label) for label in ("RefereeDecision.YellowCard", "Kick.Other", "NoBall")]
    ['Yellow card', 'Other kick', 'No ball']
    """
    others = {"Kick.Other": "Other kick", "RefereeDecision.Other": "Other call"}
    return others.get(label) or re.sub(r"(?<=.)([A-Z])", r" \1", label.rpartition(".")[2]).capitalize()


def timeline_places(commentaries: Sequence[Commentary]) -> tuple[list[float], str]:
    """Where each commentary stands on the time axis, and that axis's name: minutes if most have one, or their order.

    >>> timeline_places([Commentary("a", minute="3'"), Commentary("b"), Commentary("c", minute="45+2")])
    ([3.0, 3.0, 45.2], 'minute')
    """
    stamps = [clock(commentary.minute) for commentary in commentaries]
    if 2 * sum(map(bool, stamps)) <= len(stamps):
        return [float(number) for number in range(1, len(stamps) + 1)], "commentary"
    places = [0.0]
    for stamp in stamps:  # added time is squeezed in, so that it comes before the next half
        places.append(stamp[0] + min(stamp[1], 9) / 10 if stamp else places[-1])
    return places[1:], "minute"


def _concerned(entry: Entry, roster: Roster) -> Iterable[str]:
    """The names that an entry's events are linked to, and their teams."""
    linked = [entry.names[link.argument] for link in entry.commentary.links if link.argument in entry.names]
    names = linked or (list(entry.names.values()) if entry.commentary.events else [])
    return dict.fromkeys([*names, *(roster.sides[name] for name in names if name in roster.sides)])


def _sheet(sheet: Sheet, anchor: str) -> str:
    lists = sections(sheet)
    teams = [*sheet.score, *([None] if any(fact.team is None for own in lists.values() for fact in own) else [])]
    rows = ["<td></td>" + "".join(f"<th>{escape(team or 'Team unknown')}</th>" for team in teams)]
    for heading, facts in lists.items():
        links = [(fact.team, f'<a href="#{anchor}-{fact.line}">{escape(describe(fact))}</a>') for fact in facts]
        cells = ("".join(link for side, link in links if side == team) for team in teams)
        rows.append(f"<th>{heading}</th>" + "".join(f"<td>{cell}</td>" for cell in cells))
    for heading, counts in totals(sheet).items():
        rows.append(f"<th>{heading.title()}</th>" + "".join(f"<td>{counts.get(team or '', '')}</td>" for team in teams))
    table = "".join(f"<tr>{row}</tr>" for row in rows)
    warnings = "".join(f'<p class="warning">{escape(warning)}</p>' for warning in sheet.warnings)
    return f"<h2>{escape(headline(sheet))} <small>{escape(sheet.match)}</small></h2><table>{table}</table>{warnings}"


def _chooser(classes: dict[str, str], anchor: str) -> str:
    rules = (f"#{anchor}:has([value={n}]:checked) :is(article, nav a):not(.{n})" for n in classes.values())
    options = "".join(f'<option value="{n}">{escape(name)}</option>' for name, n in classes.items())
    return (
        f"<style>{', '.join(rules)} {{ display: none }}</style>"
        f"<label>Show the events of <select><option>everyone</option>{options}</select></label>"
    )


def _timeline(entries: Sequence[Entry], about: Sequence[str], goals: set[int], anchor: str) -> str:
    """A mark, the size of a fingertip, for each commentary in which something happened."""
    places, unit = timeline_places([entry.commentary for entry in entries])
    step = 5 if unit == "minute" else 1 + len(entries) // COLUMNS
    columns = [""] * (1 + int(max(places)) // step)
    for place, number in sorted(zip(places, range(len(entries)))):
        told = entries[number].commentary
        if told.line in goals:
            style, name = "scored", "Goal"
        elif events := [span for span in told.events if span.status == "happened" and span.label != "Goal"]:
            chief = max(events, key=lambda span: span.label.endswith(("Card", "Substitution", "Shot")))
            style, name = chief.category, plain_name(chief.label)
        else:
            continue
        columns[int(place) // step] += (
            f'<a class="{style} {about[number]}" href="#{anchor}-{told.line}" title="{name}">'
            f"{escape(told.minute[:5]) or told.line}<small>{SHORT_NAMES.get(name, name)}</small></a>"
        )
    tick = "'" * (unit == "minute")
    strip = "".join(f"<div>{i * step}{tick}{marks}</div>" for i, marks in enumerate(columns))
    return f'<nav aria-label="Timeline">{strip}</nav>'


def _article(commentary: Commentary, names: str, anchor: str) -> str:
    text, written = "", 0
    for span in sorted(commentary.spans, key=lambda span: span.start):
        text += escape(commentary.text[written : span.start]) + _mark(commentary, span)
        written = span.end
    text += escape(commentary.text[written:])
    events = "".join(_event(commentary, i) for i, span in enumerate(commentary.spans) if span.is_event)
    return (
        f'<article id="{anchor}-{commentary.line}" class="{names}"><b>{escape(commentary.minute)}</b>'
        f"<div><p>{text}</p><ul>{events}</ul></div></article>"
    )


def _caption(span: Span) -> str:
    return plain_name(span.label) + f", {span.status}" * (span.status != "happened")


def _mark(commentary: Commentary, span: Span) -> str:
    style = f"event {span.category} {span.status}" if span.is_event else "entity"
    hint = span.label if span.confidence is None else f"{span.label}, confidence {span.confidence:.2f}"
    return (
        f'<mark class="{style}" title="{hint}">{escape(commentary.words(span))}<small>{_caption(span)}</small></mark>'
    )


def _event(commentary: Commentary, index: int) -> str:
    """An event's line under the text, with its links."""
    span = commentary.spans[index]
    arguments = "".join(
        f' <abbr title="{link.role}">→ {ROLE_NAMES[link.role]}</abbr> '
        + escape(commentary.words(commentary.spans[link.argument]))
        for link in commentary.links
        if link.event == index
    )
    return f'<li class="{span.category}">{_caption(span)} <b>{escape(commentary.words(span))}</b>{arguments}</li>'
