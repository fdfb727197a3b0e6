"""The `minicomm` command. Each handler imports its work when it runs, which keeps `--help` quick."""

import argparse
import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from minicomm.cli import (
    course,
    demo,
    gradcheck,
    soccer,
    soccer_active,
    soccer_sheet,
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
    course.add_commands(commands)
    for name, summary, modules in (
        (
            "tennis",
            "watch a tennis clip and write its commentary",
            (tennis_watch, tennis_court, tennis_events, tennis_tell, tennis_simulate),
        ),
        ("soccer", "extract the events of live soccer commentaries", (soccer, soccer_sheet, soccer_active)),
        ("tag", "train and apply the token tagger on CoNLL files", (tag,)),
    ):
        group = commands.add_parser(name, help=summary, description=summary)
        subcommands = group.add_subparsers(required=True, metavar="COMMAND")
        for module in modules:
            module.add_commands(subcommands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status: 0, 1 for a refused input, or 128 plus a signal's number."""
    parser = build_parser()
    if "" in (sys.argv[1:] if arguments is None else arguments):  # an option would pass for one that was not given
        parser.error("an argument is empty")
    options = parser.parse_args(arguments)
    sys.stderr = sys.stderr or io.StringIO()  # with None, `print` would put warnings among the results
    if sys.stdout is None:
        print("minicomm: standard output is closed, so the results would be lost", file=sys.stderr)
        return 1
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal keeps its encoding; a file gets the one that we read
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    with warnings.catch_warnings(), _stopping_as_on_ctrl_c():
        show_warnings_plainly()
        try:
            status: int = options.run(options)
            sys.stdout.flush()
            return status
        except BrokenPipeError:  # the reader, such as `head`, has had enough
            return 1
        except (ValueError, OSError) as error:
            print(f"minicomm: {describe(error)}", file=sys.stderr)
            return 1
        except MemoryError:
            print("minicomm: out of memory; try a smaller input", file=sys.stderr)
            return 1
        except KeyboardInterrupt as stop:
            return 128 + int(stop.args[0] if stop.args else signal.SIGINT)
        finally:
            _flush_or_drop()


@contextmanager
def _stopping_as_on_ctrl_c() -> Iterator[None]:
    """A scheduler's SIGTERM unwinds the stack too, which ends workers and removes scratch files."""

    def stop(number: int, _: object) -> None:
        raise KeyboardInterrupt(number)

    if threading.current_thread() is not threading.main_thread():  # which alone may handle signals
        yield
        return
    before = signal.signal(signal.SIGTERM, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _flush_or_drop() -> None:
    """What a closed pipe or a full disk did not take would fail again when Python exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
