"""`minicomm soccer`: events and match sheets from commentaries, and teaching the model that finds them."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from minicomm.cli.console import REFUSALS, naming, print_json, report_failure, warn
from minicomm.cli.parser import Input, Options, Parser, whole
from minicomm.cli.use import use_methods

if TYPE_CHECKING:
    from minicomm.methods import Methods
    from minicomm.soccer import Extractor, Sheet
    from minicomm.soccer.sheet.inputs import Lineups
    from minicomm.soccer.sheet.roster import Roster

STRATEGIES = ("error-queue", "random", "uncertainty", "default")
PORT = 8642  # fixed, so that an open page finds its server again after a restart


def add_commands(top: Parser) -> None:
    group = top.add_command("soccer", "extract the events of live soccer commentaries")
    feed = "a commentary a line, a table with a text column, or JSON Lines"

    parser = group.add_command("extract", "find the events, entities and argument links of commentaries", extract)
    parser.add_input("file", "FILE", feed)
    add_model_choice(parser)
    parser.add_flag("--json", "print doccano's JSON Lines, with confidences")
    parser.add_output("--html", "OUT", "also write a page with the match sheet, a timeline and the spans")

    parser = group.add_command("sheet", "tell a match's score, scorers, cards, substitutions, corners and shots", sheet)
    parser.add_input("files", "FILE", f"{feed}; a `match` column holds many matches", nargs="+")
    add_model_choice(parser)
    parser.add_argument("--teams", nargs=2, default=(), metavar=("HOME", "AWAY"), help="default: from the text")
    parser.add_input("--lineups", "FILE", "lines like 'Team: A, B', or team and player columns")
    parser.add_flag("--json", "print one JSON object for each match")
    parser.add_output("--csv", "OUT", "also write a table with a row for each fact")
    parser.add_output("--html", "OUT", "also write a page with the sheets and the commentaries")
    parser.add_use()

    parser = group.add_command("train", "learn all three layers from labelled commentaries", train)
    parser.add_input("files", "FILE", "doccano's JSON Lines; name one twice to weigh it double", nargs="+")
    parser.add_argument("--language", type=str.lower, required=True, metavar="it|en", help="the language pack")
    parser.add_input("--unlabelled", "FILE", "more text, to tell ordinary words from names", nargs="+", default=[])
    parser.add_model_output("soccer extractor")
    parser.add_use()

    parser = group.add_command("evaluate", "score a model on labelled commentaries, or another labelling", evaluate)
    parser.add_input("file", "GOLD", "doccano's JSON Lines")
    add_model_choice(parser).add_argument("--against", action=Input, metavar="OTHER", help="labels of the same texts")
    parser.add_flag("--json", "print one JSON object")

    parser = group.add_command("annotate", "correct the model's labels in a browser, while it learns", annotate)
    parser.add_input("pool", "POOL", feed)
    parser.add_argument("--language", type=str.lower, required=True, metavar="it|en")
    parser.add_argument("--session", type=Path, required=True, metavar="DIR", help="a new folder, or one to resume")
    parser.add_number("--port", whole(0, 65535), PORT, "0 takes any free one")
    about = "the default takes the most uncertainty for each token; error-queue is the paper's"
    parser.add_argument("--strategy", choices=STRATEGIES, default="default", help=about)
    parser.add_flag("--from-nothing", "as in the paper: do without the shipped model")
    parser.add_use()

    parser = group.add_command("simulate", "replay active learning against gold labels, for its curves", simulate)
    parser.add_input("pool", "POOL", "a labelled corpus to choose from")
    parser.add_input("--test", "GOLD", "one of other matches", required=True)
    parser.add_argument("--language", type=str.lower, required=True, metavar="it|en")
    parser.add_argument("--strategy", choices=STRATEGIES, nargs="+", action="extend", help="without it, all four")
    parser.add_argument("--budget", type=whole(1), metavar="N", help="commentaries to label (default: the whole pool)")
    parser.add_number("--seeds", whole(1), 1, "runs of each strategy")
    parser.add_flag("--json", "print each run's whole curve, one a line")
    parser.add_output("--plot", "OUT.png", "draw the curves", ".png", ".svg", ".pdf")
    parser.add_use()


def add_model_choice(parser: Parser) -> argparse._MutuallyExclusiveGroup:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--language", type=str.lower, metavar="it|en", help="of a shipped model (default: the text's)")
    choice.add_argument("--model", action=Input, metavar="M", help="use a model from `minicomm soccer train`")
    return choice


def chosen_model(options: Options, path: str, texts: list[str]) -> "Extractor":
    from minicomm.soccer.tagging.extractor import choose_extractor

    return choose_extractor(path, texts, options.language, options.model)


def extract(options: Options) -> None:
    from minicomm.files.text import write_text
    from minicomm.soccer.corpus import to_record, try_commentaries
    from minicomm.soccer.report.listing import list_commentary
    from minicomm.soccer.report.page import render_page

    items = list(try_commentaries(options.file))
    readable = [item for item in items if not isinstance(item, ValueError)]
    found = []
    if readable:
        model = chosen_model(options, options.file, [item.text for item in readable])
        found = model.extract(readable)
        if options.html:
            write_text(options.html, render_page(found, Path(options.file).name, model.vocabulary.language.code))
    results = iter(found)
    for item in items:
        if isinstance(item, ValueError):
            report_failure(options.file, item, options)
        elif options.json:
            print_json(to_record(next(results)))
        else:
            print(list_commentary(next(results)), end="\n\n")


def sheet(options: Options) -> None:
    import csv
    from contextlib import ExitStack

    from minicomm.files.text import writing_text
    from minicomm.soccer.report.page import page_head, page_index, render_match
    from minicomm.soccer.report.sheet import COLUMNS, list_sheet, sheet_record, sheet_rows
    from minicomm.soccer.sheet.inputs import read_lineups

    methods = use_methods(options, ["viterbi"])
    lineups = read_lineups(options.lineups) if options.lineups else None
    told, index = 0, []
    with ExitStack() as outputs:  # each is opened with the first sheet, so a run that fails leaves an old one alone
        for path, result in ((name, own) for name in options.files for own in _sheets(name, options, lineups, methods)):
            if isinstance(result, Exception):
                report_failure(path, result, options)
                continue
            found, roster = result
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
                section, row = render_match(roster, found, f"m{told}")
                page.write(section)
                index.append(row)
            told += 1
        if index:
            page.write(page_index(index))


def _sheets(
    path: str, options: Options, lineups: "Lineups | None", methods: "Methods"
) -> Iterator["tuple[Sheet, Roster] | Exception"]:
    """Each match's sheet and roster, and whatever goes wrong on the way."""
    from dataclasses import replace

    from minicomm.soccer.sheet.build import read_sheet
    from minicomm.soccer.sheet.inputs import iter_matches
    from minicomm.soccer.sheet.roster import check_size, find_roster

    model = None
    try:
        for match in iter_matches(path):
            if isinstance(match, ValueError):
                yield match
                continue
            check_size(match)
            model = model or chosen_model(options, path, [commentary.text for commentary in match])
            try:
                roster = find_roster(model.extract(match), model.vocabulary.language.code, options.teams, lineups)
            except ValueError as error:  # such as the line-ups of another match; the next may fit them
                yield ValueError(": ".join(filter(None, [path, match[0].match, str(error)])))
                continue
            found = read_sheet(roster, methods)
            yield replace(found, match=found.match or Path(path).stem), roster
    except REFUSALS as error:
        yield error


def train(options: Options) -> None:
    from minicomm.soccer import read_commentaries, read_corpus, train_extractor

    methods = use_methods(options, ["svm"])
    corpus = [commentary for path in options.files for commentary in read_corpus(path)]
    if not (events := sum(len(commentary.events) for commentary in corpus)):
        raise ValueError(f"{', '.join(options.files)}: no event is labelled, so there is nothing to learn")
    unlabelled = [commentary.text for path in options.unlabelled for commentary in read_commentaries(path)]
    train_extractor(corpus, options.language, unlabelled, methods).save(options.out)
    print(f"{options.out}: learned from {len(corpus):,} commentaries with {events:,} events")


def evaluate(options: Options) -> None:
    from minicomm.soccer import evaluation, read_corpus
    from minicomm.soccer.report.listing import evaluation_record, list_evaluation

    truth = read_corpus(options.file)
    if options.against:
        found = read_corpus(options.against)
    else:
        found = chosen_model(options, options.file, [commentary.text for commentary in truth]).extract(truth)
    with naming(f"{options.file} and {options.against}"):
        result = evaluation.evaluate(truth, found)
    if options.json:
        print_json(evaluation_record(result))
    else:
        print(list_evaluation(result, "Dice" if options.against else "F1"))


def annotate(options: Options) -> None:
    from minicomm.soccer import read_commentaries, shipped_extractor
    from minicomm.soccer.annotate.editor.server import EditorServer
    from minicomm.soccer.annotate.session import Session

    methods = use_methods(options, ["error_queue"] if options.strategy == "error-queue" else [])
    pool = read_commentaries(options.pool)
    start = None if options.from_nothing else shipped_extractor(options.language)
    with (
        Session(pool, options.language, options.session, options.strategy, start, methods) as session,
        EditorServer(session, options.port) as server,
    ):
        print(server.url, flush=True)
        print("Open that address in a browser. Each correction is saved at once; Ctrl-C stops.", file=sys.stderr)
        try:
            server.serve_forever()
        except KeyboardInterrupt:
            decisions = session.decisions
            print(f"\n{len(decisions.accepted)} commentaries are in {decisions.corpus_path}", file=sys.stderr)
            print(f"To go on in the same page, start again with --port {server.server_address[1]}", file=sys.stderr)


def simulate(options: Options) -> None:
    from minicomm.learning.active.replay import CurvePoint
    from minicomm.soccer.annotate import simulation
    from minicomm.soccer.corpus import read_corpus

    strategies = list(dict.fromkeys(options.strategy or STRATEGIES))
    methods = use_methods(options, ["error_queue"] if "error-queue" in strategies else [])
    pool, test = read_corpus(options.pool), read_corpus(options.test)
    for path, corpus in ((options.pool, pool), (options.test, test)):
        if not any(commentary.events for commentary in corpus):
            warn(f"{path}: holds no events, so every score is 0")
    curves: dict[str, list[list[CurvePoint]]] = {}
    for run in simulation.simulate(pool, test, options.language, strategies, options.budget, options.seeds, methods):
        curves.setdefault(run.strategy, []).append(run.curve)
        if options.json:
            print_json(run.record())
    if not options.json:
        print(simulation.f1_table(curves))
    if options.plot:
        from minicomm.figures.soccer import plot_curves

        plot_curves(curves, options.plot)
