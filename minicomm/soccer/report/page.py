"""One self-contained page: for each match its sheet, a timeline, and the commentaries with their spans and links.

The page has no script: style rules do the filtering and show one match at a time. The user's strings are escaped.
"""

import re
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

from minicomm.soccer.languages import guess_language
from minicomm.soccer.minutes import clock
from minicomm.soccer.report.sheet import describe, headline, sections, totals
from minicomm.soccer.schema import CATEGORIES, Commentary, Span
from minicomm.soccer.sheet.build import read_sheet
from minicomm.soccer.sheet.facts import SURE_FACT, Fact, Sheet, Substitution
from minicomm.soccer.sheet.roster import MAX_ENTRIES, Roster, find_roster
from minicomm.soccer.sheet.sides import side_of
from minicomm.soccer.sheet.tokens import Entry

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
    parts = (own[i : i + MAX_ENTRIES] for own in matches.values() for i in range(0, len(own), MAX_ENTRIES))
    rosters = (find_roster(part, language) for part in parts)
    rendered = [render_match(own, read_sheet(own), f"m{i}") for i, own in enumerate(rosters)]
    return page_head(title) + "".join(section for section, _ in rendered) + page_index([row for _, row in rendered])


def page_head(title: str) -> str:
    """What precedes the matches."""
    style = (files("minicomm.soccer.report") / "page.css").read_text(encoding="utf-8")
    style += "".join(f".{category} {{ --hue: {colour} }}\n" for category, colour in COLOURS.items())
    return (
        '<!doctype html>\n<meta charset="utf-8">\n<meta name="viewport" content="width=device-width">\n'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">\n"""
        f"<title>{escape(title)}</title>\n<style>{style}</style>\n<h1>{escape(title)}</h1>\n"
    )


def render_match(roster: Roster, sheet: Sheet, anchor: str) -> tuple[str, str]:
    """One match's part of the page, and its row of the index. `anchor` opens its ids."""
    players = {token.name for entry in roster.entries for token in entry.named("P")}
    classes = {name: f"n{i}" for i, name in enumerate([*roster.teams, *sorted(players - set(roster.teams))])}
    about = [" ".join(classes[name] for name in _concerned(own, roster) if name in classes) for own in roster.entries]
    title = f"{escape(headline(sheet))} <small>{escape(sheet.match)}</small>"
    parts = [
        f'<section id="{anchor}"><a class="back" href="#">← All matches</a><h2>{title}</h2>',
        _sheet(sheet, anchor),
        _chooser(classes, anchor),
        _timeline(roster.entries, about, {goal.line for goal in sheet.goals if goal.player or goal.minute}, anchor),
        *(_article(entry.commentary, names, anchor) for entry, names in zip(roster.entries, about)),
    ]
    flag = ' <small class="unsure">to check</small>' * bool(sheet.warnings)
    return "\n".join(parts) + "\n</section>\n", f'<a href="#{anchor}">{title}{flag}</a>\n'


def page_index(rows: Sequence[str]) -> str:
    """The list on which a page of several matches opens. It is written last, so that no match need be held."""
    return f'<main class="index">{"".join(rows)}</main>\n' * (len(rows) > 1)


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


def _concerned(entry: Entry, roster: Roster) -> Iterable[str | None]:
    """The names that an entry's events are linked to, and their teams."""
    tokens = [token for token in entry.tokens if token.links] or entry.named("PT" if entry.commentary.events else "")
    return dict.fromkeys(name for token in tokens for name in (token.name, roster.team(side_of(token.side))))


def _sheet(sheet: Sheet, anchor: str) -> str:
    def link(fact: Fact | Substitution) -> str:
        style = ' class="unsure"' * (fact.confidence < SURE_FACT)
        hint = f"line {fact.line}, confidence {fact.confidence:.2f}"
        return f'<a href="#{anchor}-{fact.line}"{style} title="{hint}">{escape(describe(fact))}</a>'

    def linked(numbers: re.Match[str]) -> str:
        return re.sub(r"\d+", rf'<a href="#{anchor}-\g<0>">\g<0></a>', numbers[0])

    lists = sections(sheet)
    teams = [*sheet.score, *([None] if any(fact.team is None for own in lists.values() for fact in own) else [])]
    rows = ["".join(f"<th>{escape(team or 'Team unknown')}</th>" for team in teams)]
    cells = {}
    for heading, facts in lists.items():
        cells[heading] = ["".join(link(fact) for fact in facts if fact.team == team) for team in teams]
    for heading, counts in totals(sheet).items():
        cells[heading] = [str(counts.get(team or "", "")) for team in teams]
    for heading, own in cells.items():
        rows += [f'<th colspan="{len(teams)}" class="kind">{heading}</th>', "".join(f"<td>{cell}</td>" for cell in own)]
    notes = [re.sub(r"lines? [\d, ]+$", linked, escape(warning)) for warning in sheet.warnings]
    notes += ["A fact with a ? is unsure: follow it to its line."] * any('class="unsure"' in row for row in rows)
    table = "".join(f"<tr>{row}</tr>" for row in rows)
    return "".join(f'<p class="warning">{note}</p>' for note in notes) + f"<table>{table}</table>"


def _chooser(classes: dict[str, str], anchor: str) -> str:
    rules = (f"#{anchor}:has([value={n}]:checked) :is(article, nav a):not(.{n}, :target)" for n in classes.values())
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
        f'<article id="{anchor}-{commentary.line}" class="{names}">'
        f"<div><b>{escape(commentary.minute)}</b><small>line {commentary.line}</small></div>"
        f"<div><p>{text}</p><ul>{events}</ul></div></article>"
    )


def _caption(span: Span) -> str:
    return plain_name(span.label) + f", {span.status}" * (span.status != "happened")


def _mark(commentary: Commentary, span: Span) -> str:
    style = f"event {span.category} {span.status}" if span.is_event else "entity"
    hint = span.label if span.confidence is None else f"{span.label}, confidence {span.confidence:.2f}"
    words = escape(commentary.words(span))
    return f'<mark class="{style}" title="{hint}">{words}<small>{_caption(span)}</small></mark>'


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
