"""A match sheet as a newspaper prints it, as JSON, and as rows of a spreadsheet."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from textwrap import wrap
from typing import Any

from minicomm.files.cells import as_text
from minicomm.soccer.report.listing import CONTROLS
from minicomm.soccer.sheet.facts import SURE_FACT, Fact, Goal, RedCard, Sheet, Substitution

COLUMNS = ("match", "fact", "minute", "team", "player", "off", "line", "confidence", "assist", "penalty")
WIDTH = 100

Facts = Sequence[Fact | Substitution]


def headline(sheet: Sheet) -> str:
    """Such as "Fermana 1-0 Lecce"."""
    if len(sheet.score) < 2:
        return ", ".join(f"{team} {goals}" for team, goals in sheet.score.items()) or "Teams unknown"
    (home, scored), (away, conceded) = sheet.score.items()
    return f"{home} {scored}-{conceded} {away}"


def sections(sheet: Sheet) -> dict[str, Facts]:
    """The lists of a sheet that are not empty, by their headings."""
    lists: list[Facts] = [sheet.goals, sheet.yellow, sheet.red, sheet.subs]
    return {name: own for name, own in zip(("Goals", "Booked", "Sent off", "Substitutions"), lists) if own}


def totals(sheet: Sheet) -> dict[str, dict[str, int]]:
    """The numbers for each team, by their headings, as far as the text tells them."""
    counts = {"Corners": sheet.count(sheet.corners), "Shots": sheet.count(sheet.shots)}
    found = {"Half-time": sheet.half_time, "Shoot-out": sheet.shoot_out}
    found |= {name: own for name, own in counts.items() if any(own.values())}
    return {name: own for name, own in found.items() if own}


def describe(fact: Fact | Substitution) -> str:
    """Such as "Neri 12' (og)" or "Riva for Galli 66'". Without a minute, the line says where to look."""
    when = f"{fact.minute}'" if fact.minute and fact.minute[-1].isdigit() else fact.minute or f"(line {fact.line})"
    if isinstance(fact, Substitution):
        who = f"{fact.on} for {fact.off}" if fact.on and fact.off else f"{fact.on} on" if fact.on else f"{fact.off} off"
    else:
        who = fact.player or "scorer unknown"
    if isinstance(fact, Goal):
        when += " (og)" * fact.own_goal + " (pen)" * fact.penalty + f" (assist {fact.assist})" * bool(fact.assist)
    second = isinstance(fact, RedCard) and fact.second_yellow
    return f"{who} {when}" + " (second yellow)" * second + " ?" * (fact.confidence < SURE_FACT)


def list_sheet(sheet: Sheet) -> str:
    """The sheet for a terminal."""
    rows = []
    for heading, facts in sections(sheet).items():
        teams = [team for team in [*sheet.score, None] if any(fact.team == team for fact in facts)]
        for team in teams:
            told = ", ".join(describe(fact) for fact in facts if fact.team == team)
            rows.append((heading * (team == teams[0]), f"{team or 'Team unknown'}: {told}"))
    for heading, counts in totals(sheet).items():
        rows.append((heading, ", ".join(f"{team} {n}" for team, n in counts.items())))
    rows += [("Warning", warning) for warning in sheet.warnings]
    lines = [CONTROLS.sub(" ", headline(sheet) + f"  [{sheet.match}]" * bool(sheet.match))]
    for heading, text in rows:
        lines += wrap(CONTROLS.sub(" ", text), WIDTH, initial_indent=f"  {heading:15}", subsequent_indent=" " * 19)
    return "\n".join(lines)


def sheet_record(sheet: Sheet) -> dict[str, Any]:
    """The sheet for JSON. `corners` and `shots` are counts, and their facts follow under `*_facts`."""
    record = asdict(sheet)
    counts = {"corners": sheet.count(sheet.corners), "shots": sheet.count(sheet.shots)}
    return {**record, **counts, "corner_facts": record["corners"], "shot_facts": record["shots"]}


def sheet_rows(sheet: Sheet) -> Iterator[tuple[str | float, ...]]:
    """A row of `COLUMNS` for each fact. A cell that a spreadsheet would take for a formula gets an apostrophe."""
    lists: list[Facts] = [sheet.goals, sheet.yellow, sheet.red, sheet.subs, sheet.corners, sheet.shots]
    for kind, facts in zip(("goal", "yellow", "red", "substitution", "corner", "shot"), lists):
        for fact in facts:
            who = (fact.on, fact.off) if isinstance(fact, Substitution) else (fact.player, None)
            name = "own goal" if isinstance(fact, Goal) and fact.own_goal else kind
            assist, penalty = (fact.assist, int(fact.penalty)) if isinstance(fact, Goal) else (None, "")
            texts = (sheet.match, name, fact.minute, fact.team, *who, assist)
            *cells, assist = (as_text(text or "") for text in texts)
            yield *cells, fact.line, fact.confidence, assist, penalty
