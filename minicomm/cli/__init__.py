"""The `minicomm` command. Each handler imports its work when it runs, which keeps `--help` quick."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence

from minicomm.cli import (
    demo,
    gradcheck,
    soccer,
    soccer_active,
    tag,
    tennis_court,
    tennis_events,
    tennis_simulate,
    tennis_tell,
    tennis_watch,
)
from minicomm.cli.report import describe, show_warnings_plainly

__all__ = ["main"]


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="minicomm", description="Sports commentary in plain NumPy.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    demo.add_commands(commands)
    gradcheck.add_commands(commands)
    for name, summary, modules in (
        (
            "tennis",
            "watch a tennis clip and write its commentary",
            (tennis_watch, tennis_court, tennis_events, tennis_tell, tennis_simulate),
        ),
        ("soccer", "extract the events of live soccer commentaries", (soccer, soccer_active)),
        ("tag", "train and apply the token tagger on CoNLL files", (tag,)),
    ):
        group = commands.add_parser(name, help=summary, description=summary)
        subcommands = group.add_subparsers(required=True, metavar="COMMAND")
        for module in modules:
            module.add_commands(subcommands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status: 0, 1 for a refused input, or 130 after Ctrl-C."""
    parser = build_parser()
    if "" in (sys.argv[1:] if arguments is None else arguments):  # an option would pass for one that was not given
        parser.error("an argument is empty")
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal keeps its encoding; a file gets the one that we read
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    with warnings.catch_warnings():
        show_warnings_plainly()
        try:
            status: int = options.run(options)
            sys.stdout.flush()
            return status
        except BrokenPipeError:  # the reader, such as `head`, has had enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 1
        except (ValueError, OSError) as error:
            print(f"minicomm: {describe(error)}", file=sys.stderr)
            return 1
        except MemoryError:
            print("minicomm: out of memory; try a smaller input", file=sys.stderr)
            return 1
        except KeyboardInterrupt:
            return 130
