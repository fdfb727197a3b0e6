"""`minicomm soccer annotate` and `minicomm soccer simulate`: active learning with a person, and without."""

import argparse
import sys
from pathlib import Path

from minicomm.cli.report import Commands, count, print_json, warn

STRATEGIES = ("error-queue", "random", "uncertainty", "default")
PORT = 8642  # fixed, so that an open page finds its server again after a restart


def add_commands(commands: Commands) -> None:
    """Register this module's commands."""
    summary = "correct pre-annotated commentaries in a browser, while the model learns"
    parser = commands.add_parser("annotate", help=summary, description=summary)
    parser.add_argument("pool", type=Path, metavar="POOL", help="commentaries: one a line, a table, or JSON Lines")
    parser.add_argument("--language", type=str.lower, required=True, metavar="it|en")
    parser.add_argument("--session", type=Path, required=True, metavar="DIR", help="a new folder, or one to resume")
    parser.add_argument("--port", type=port, default=PORT, metavar="N", help=f"default {PORT}; 0 takes any free one")
    about = "the default takes the most doubt for each token; error-queue is the paper's"
    parser.add_argument("--strategy", choices=STRATEGIES, default="default", help=about)
    parser.add_argument("--from-nothing", action="store_true", help="as in the paper: do without the shipped model")
    parser.set_defaults(run=annotate)

    summary = "replay active learning against gold labels, and report the learning curves"
    parser = commands.add_parser("simulate", help=summary, description=summary)
    parser.add_argument("pool", type=Path, metavar="POOL", help="a labelled corpus to choose from")
    parser.add_argument("--test", type=Path, required=True, metavar="GOLD", help="a labelled corpus of other matches")
    parser.add_argument("--language", type=str.lower, required=True, metavar="it|en")
    parser.add_argument("--strategy", choices=STRATEGIES, nargs="+", action="extend", help="without it, all four")
    parser.add_argument("--budget", type=count, metavar="N", help="commentaries to label; default: the whole pool")
    parser.add_argument("--seeds", type=count, default=1, metavar="N", help="runs of each strategy; default 1")
    parser.add_argument("--json", action="store_true", help="print each run's whole curve, one a line")
    parser.add_argument("--plot", type=Path, metavar="OUT", help="draw the curves into a .png, .svg or .pdf")
    parser.set_defaults(run=simulate)


def port(text: str) -> int:
    """An argument type: a TCP port."""
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def annotate(options: argparse.Namespace) -> int:
    from minicomm.soccer.annotate.editor.server import EditorServer
    from minicomm.soccer.annotate.session import Session
    from minicomm.soccer.corpus import read_commentaries
    from minicomm.soccer.tagging.extractor import shipped_extractor

    pool = read_commentaries(options.pool)
    start = None if options.from_nothing else shipped_extractor(options.language)
    with (
        Session(pool, options.language, options.session, options.strategy, start) as session,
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


def simulate(options: argparse.Namespace) -> int:
    from minicomm.files.atomic import check_writable
    from minicomm.learning.active.replay import CurvePoint
    from minicomm.soccer.annotate import simulation
    from minicomm.soccer.corpus import read_corpus

    if options.plot:
        check_writable(options.plot, keep=[options.pool, options.test])
        if options.plot.suffix.lower() not in (".png", ".svg", ".pdf"):
            raise ValueError(f"{options.plot}: a plot's name must end in .png, .svg or .pdf")
    pool, test = read_corpus(options.pool), read_corpus(options.test)
    for path, corpus in ((options.pool, pool), (options.test, test)):
        if not any(commentary.events for commentary in corpus):
            warn(f"{path}: holds no events, so every score is 0")
    strategies = list(dict.fromkeys(options.strategy or STRATEGIES))
    curves: dict[str, list[list[CurvePoint]]] = {}
    for run in simulation.simulate(pool, test, options.language, strategies, options.budget, options.seeds):
        curves.setdefault(run.strategy, []).append(run.curve)
        if options.json:
            print_json(run.record())
    if not options.json:
        print(simulation.f1_table(curves))
    if options.plot:
        from minicomm.figures.curves import plot_curves

        plot_curves(curves, options.plot)
    return 0
