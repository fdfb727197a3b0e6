"""`minicomm soccer`: events and match sheets from commentaries, and teaching the model that finds them."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from minicomm.cli.common import (
    REFUSALS,
    Commands,
    Input,
    Options,
    add_command,
    add_group,
    add_output,
    count,
    naming,
    print_json,
    report_failure,
    warn,
)
from minicomm.cli.use import add_use

if TYPE_CHECKING:
    from minicomm.soccer import Extractor, Sheet
    from minicomm.soccer.sheet.names import Lineups
    from minicomm.soccer.sheet.roster import Roster

STRATEGIES = ("error-queue", "random", "uncertainty", "default")
PORT = 8642  # fixed, so that an open page finds its server again after a restart


def add_commands(commands: Commands) -> None:
    commands = add_group(commands, "soccer", "extract the events of live soccer commentaries")
    feed = "a commentary a line, a table with a text column, or JSON Lines"

    parser = add_command(commands, "extract", extract, "find the events, entities and argument links of commentaries")
    parser.add_argument("file", action=Input, metavar="FILE", help=feed)
    add_model_choice(parser)
    parser.add_argument("--json", action="store_true", help="print doccano's JSON Lines, with confidences")
    add_output(parser, "--html", metavar="OUT", help="also write a page with the match sheet, a timeline and the spans")

    summary = "tell each match's score, scorers, cards, substitutions, corners and shots"
    parser = add_command(commands, "sheet", sheet, summary)
    about = f"{feed}; a `match` column holds many matches"
    parser.add_argument("files", action=Input, nargs="+", metavar="FILE", help=about)
    add_model_choice(parser)
    parser.add_argument("--teams", nargs=2, default=(), metavar=("HOME", "AWAY"), help="default: from the text")
    about = "lines like 'Team: A, B', or team and player columns"
    parser.add_argument("--lineups", action=Input, metavar="FILE", help=about)
    parser.add_argument("--json", action="store_true", help="print one JSON object for each match")
    add_output(parser, "--csv", metavar="OUT", help="also write a table with a row for each fact")
    add_output(parser, "--html", metavar="OUT", help="also write a page with the sheets and the commentaries")
    add_use(parser, ("viterbi",))

    parser = add_command(commands, "train", train, "learn all three layers from labelled commentaries")
    about = "doccano's JSON Lines; name one twice to weigh it double"
    parser.add_argument("files", action=Input, nargs="+", metavar="FILE", help=about)
    parser.add_argument("--language", type=str.lower, required=True, metavar="it|en", help="the language pack")
    about = "more text, to tell ordinary words from names"
    parser.add_argument("--unlabelled", action=Input, nargs="+", default=[], metavar="FILE", help=about)
    add_output(parser, "--out", "soccer extractor", required=True, metavar="M", help="the model to write")
    add_use(parser, ("svm",))

    summary = "score a model on labelled commentaries, or measure the agreement of two labellings"
    parser = add_command(commands, "evaluate", evaluate, summary)
    parser.add_argument("file", action=Input, metavar="GOLD", help="doccano's JSON Lines")
    about = "another labelling of the same texts"
    add_model_choice(parser).add_argument("--against", action=Input, metavar="OTHER", help=about)
    parser.add_argument("--json", action="store_true", help="print one JSON object")

    summary = "correct pre-annotated commentaries in a browser, while the model learns"
    parser = add_command(commands, "annotate", annotate, summary)
    parser.add_argument("pool", action=Input, metavar="POOL", help=feed)
    parser.add_argument("--language", type=str.lower, required=True, metavar="it|en")
    parser.add_argument("--session", type=Path, required=True, metavar="DIR", help="a new folder, or one to resume")
    parser.add_argument("--port", type=port, default=PORT, metavar="N", help=f"default {PORT}; 0 takes any free one")
    about = "the default takes the most uncertainty for each token; error-queue is the paper's"
    parser.add_argument("--strategy", choices=STRATEGIES, default="default", help=about)
    parser.add_argument("--from-nothing", action="store_true", help="as in the paper: do without the shipped model")
    add_use(parser, lambda options: ["error_queue"] * (options.strategy == "error-queue"))

    summary = "replay active learning against gold labels, and report the learning curves"
    parser = add_command(commands, "simulate", simulate, summary)
    parser.add_argument("pool", action=Input, metavar="POOL", help="a labelled corpus to choose from")
    parser.add_argument("--test", action=Input, required=True, metavar="GOLD", help="one of other matches")
    parser.add_argument("--language", type=str.lower, required=True, metavar="it|en")
    parser.add_argument("--strategy", choices=STRATEGIES, nargs="+", action="extend", help="without it, all four")
    parser.add_argument("--budget", type=count, metavar="N", help="commentaries to label; default: the whole pool")
    parser.add_argument("--seeds", type=count, default=1, metavar="N", help="runs of each strategy; default 1")
    parser.add_argument("--json", action="store_true", help="print each run's whole curve, one a line")
    add_output(parser, "--plot", metavar="OUT", help="draw the curves into a .png, .svg or .pdf")
    add_use(parser, lambda options: ["error_queue"] * ("error-queue" in (options.strategy or STRATEGIES)))


def add_model_choice(parser: argparse.ArgumentParser) -> argparse._MutuallyExclusiveGroup:
    choice = parser.add_mutually_exclusive_group()
    shipped = "use its shipped model (default: the text's language)"
    choice.add_argument("--language", type=str.lower, metavar="it|en", help=shipped)
    choice.add_argument("--model", action=Input, metavar="M", help="use a model from `minicomm soccer train`")
    return choice


def port(text: str) -> int:
    """An argument type: a TCP port."""
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def chosen_model(options: Options, path: str, texts: list[str]) -> "Extractor":
    from minicomm.soccer.tagging.extractor import choose_extractor

    return choose_extractor(path, texts, options.language, options.model)


def extract(options: Options) -> int:
    from minicomm.files.text import write_text
    from minicomm.soccer.corpus import try_commentaries
    from minicomm.soccer.doccano import to_record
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
            report_failure(options.file, item, options.json)
        elif options.json:
            print_json(to_record(next(results)))
        else:
            print(list_commentary(next(results)), end="\n\n")
    return int(len(readable) < len(items))


def sheet(options: Options) -> int:
    import csv
    from contextlib import ExitStack

    from minicomm.files.text import writing_text
    from minicomm.soccer.report.page import page_head, page_index, render_match
    from minicomm.soccer.report.sheet import COLUMNS, list_sheet, sheet_record, sheet_rows
    from minicomm.soccer.sheet.inputs import read_lineups

    lineups = read_lineups(options.lineups) if options.lineups else None
    failed, told, index = False, 0, []
    with ExitStack() as outputs:  # each is opened with the first sheet, so a run that fails leaves an old one alone
        for path, result in ((name, own) for name in options.files for own in _sheets(name, options, lineups)):
            if isinstance(result, Exception):
                failed = True
                report_failure(path, result, options.json)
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
    return int(failed)


def _sheets(path: str, options: Options, lineups: "Lineups | None") -> Iterator["tuple[Sheet, Roster] | Exception"]:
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
            found = read_sheet(roster, options.methods)
            yield replace(found, match=found.match or Path(path).stem), roster
    except REFUSALS as error:
        yield error


def train(options: Options) -> int:
    from minicomm.soccer import read_commentaries, read_corpus, train_extractor

    corpus = [commentary for path in options.files for commentary in read_corpus(path)]
    if not (events := sum(len(commentary.events) for commentary in corpus)):
        raise ValueError(f"{', '.join(options.files)}: no event is labelled, so there is nothing to learn")
    unlabelled = [commentary.text for path in options.unlabelled for commentary in read_commentaries(path)]
    train_extractor(corpus, options.language, unlabelled, options.methods).save(options.out)
    print(f"{options.out}: learned from {len(corpus):,} commentaries with {events:,} events")
    return 0


def evaluate(options: Options) -> int:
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
    return 0


def annotate(options: Options) -> int:
    from minicomm.soccer import read_commentaries, shipped_extractor
    from minicomm.soccer.annotate.editor.server import EditorServer
    from minicomm.soccer.annotate.session import Session

    pool = read_commentaries(options.pool)
    start = None if options.from_nothing else shipped_extractor(options.language)
    with (
        Session(pool, options.language, options.session, options.strategy, start, options.methods) as session,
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
    return 0


def simulate(options: Options) -> int:
    from minicomm.learning.active.replay import CurvePoint
    from minicomm.soccer.annotate import simulation
    from minicomm.soccer.corpus import read_corpus

    if options.plot and options.plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ValueError(f"{options.plot}: a plot's name must end in .png, .svg or .pdf")
    pool, test = read_corpus(options.pool), read_corpus(options.test)
    for path, corpus in ((options.pool, pool), (options.test, test)):
        if not any(commentary.events for commentary in corpus):
            warn(f"{path}: holds no events, so every score is 0")
    strategies = list(dict.fromkeys(options.strategy or STRATEGIES))
    curves: dict[str, list[list[CurvePoint]]] = {}
    settings = strategies, options.budget, options.seeds, options.methods
    for run in simulation.simulate(pool, test, options.language, *settings):
        curves.setdefault(run.strategy, []).append(run.curve)
        if options.json:
            print_json(run.record())
    if not options.json:
        print(simulation.f1_table(curves))
    if options.plot:
        from minicomm.figures.curves import plot_curves

        plot_curves(curves, options.plot)
    return 0
