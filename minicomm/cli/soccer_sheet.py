"""`minicomm soccer sheet`."""

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING

from minicomm.cli.report import Commands, print_json, report_failure
from minicomm.cli.soccer import add_model_choice, chosen_model

if TYPE_CHECKING:
    from minicomm.soccer import Commentary, Sheet
    from minicomm.soccer.sheet.names import Lineups


def add_commands(commands: Commands) -> None:
    """Register this module's command."""
    summary = "tell each match's score, scorers, cards, substitutions, corners and shots"
    parser = commands.add_parser("sheet", help=summary, description=summary)
    parser.add_argument("files", nargs="+", metavar="FILE", help="as for extract; a `match` column holds many matches")
    add_model_choice(parser)
    parser.add_argument("--teams", nargs=2, default=(), metavar=("HOME", "AWAY"), help="default: from the text")
    parser.add_argument("--lineups", metavar="FILE", help="lines like 'Team: A, B', or team and player columns")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each match")
    parser.add_argument("--csv", metavar="OUT", help="also write a table with a row for each fact")
    parser.add_argument("--html", metavar="OUT", help="also write a page with the sheets and the commentaries")
    parser.set_defaults(run=sheet)


def sheet(options: argparse.Namespace) -> int:
    import csv
    from contextlib import ExitStack
    from pathlib import Path

    from minicomm.files.atomic import check_writable
    from minicomm.files.text import writing_text
    from minicomm.soccer.report.page import page_head, render_match
    from minicomm.soccer.report.sheet import COLUMNS, list_sheet, sheet_record, sheet_rows
    from minicomm.soccer.sheet.inputs import read_lineups

    inputs = [*options.files, options.model, options.lineups]
    for out, other in (options.csv, options.html), (options.html, None):
        if out:
            check_writable(out, keep=[*inputs, other])
    lineups = read_lineups(options.lineups) if options.lineups else None
    failed, told = False, 0
    with ExitStack() as outputs:  # each is opened with the first sheet, so a run that fails leaves an old one alone
        for path, result in ((name, own) for name in options.files for own in _sheets(name, options, lineups)):
            if isinstance(result, Exception):
                failed = True
                report_failure(path, result, options.json)
                continue
            found, match, language = result
            if options.json:
                print_json({"input": path, **sheet_record(found)})
            else:
                print("\n" * bool(told) + list_sheet(found))
            if options.csv:
                if not told:
                    table = csv.writer(outputs.enter_context(writing_text(options.csv, "utf-8-sig")))
                    table.writerow(COLUMNS)
                table.writerows(sheet_rows(found))
            if options.html:
                if not told:
                    page = outputs.enter_context(writing_text(options.html))
                    page.write(page_head(", ".join(Path(name).name for name in options.files[:3])))
                page.write(render_match(match, f"m{told}", language, options.teams, lineups))
            told += 1
    return int(failed)


def _sheets(
    path: str, options: argparse.Namespace, lineups: "Lineups | None"
) -> Iterator["tuple[Sheet, list[Commentary], str] | Exception"]:
    """Each match's sheet, labelled commentaries and language, and whatever goes wrong on the way."""
    from dataclasses import replace
    from pathlib import Path

    from minicomm.soccer import match_sheet
    from minicomm.soccer.sheet.build import check_size
    from minicomm.soccer.sheet.inputs import iter_matches

    model = None
    try:
        for match in iter_matches(path):
            if isinstance(match, ValueError):
                yield match
                continue
            check_size(match)
            model = model or chosen_model(options, path, [commentary.text for commentary in match])
            labelled, language = model.extract(match), model.vocabulary.language.code
            found = match_sheet(labelled, language, options.teams, lineups)
            yield replace(found, match=found.match or Path(path).stem), labelled, language
    except (OSError, ValueError) as error:
        yield error
