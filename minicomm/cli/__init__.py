"""The `minicomm` command. Each handler imports its work when it runs, which keeps `--help` quick."""

import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from minicomm import __version__
from minicomm.cli import course, soccer, tag, tennis
from minicomm.cli.console import REFUSALS, describe, say, show_warnings_plainly
from minicomm.cli.parser import Options, Parser
from minicomm.cli.use import accounting


def build_parser() -> Parser:
    parser = Parser(prog="minicomm", description="Sports commentary in plain NumPy.")
    parser.add_argument("--version", action="version", version=f"minicomm {__version__}")
    for group in (course, tennis, soccer, tag):
        group.add_commands(parser)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status: 0, 1 for a refused input, or 128 plus a signal's number."""
    parser = build_parser()
    if "" in (sys.argv[1:] if arguments is None else arguments):  # an option would pass for one that was not given
        parser.error("an argument is empty")
    options = parser.parse_args(arguments)
    sys.stderr = sys.stderr or io.StringIO()  # with None, `print` would put warnings among the results
    if sys.stdout is None:
        say("standard output is closed, so the results would be lost")
        return 1
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal keeps its encoding; a file gets the one that we read
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    with warnings.catch_warnings(), _stopping_as_on_ctrl_c():
        show_warnings_plainly()
        try:
            _run(options)
            sys.stdout.flush()
            return int(options.failed)
        except BrokenPipeError:  # the reader, such as `head`, has had enough
            return 1
        except (*REFUSALS, MemoryError) as error:
            say(describe(error))
            return 1
        except KeyboardInterrupt as stop:
            return 128 + int(stop.args[0] if stop.args else signal.SIGINT)
        finally:
            _flush_or_drop()


def _run(options: Options) -> None:
    """Check the outputs before any work starts."""
    # The matrices here are small. Threads of linear algebra would only spin, on the core that a decoder needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from minicomm.files.outputs import Output, guarding

    outputs = [
        Output(Path(path, name), f"{options.command} {flag}", **details)
        for flag, files, details in options.writes
        if (path := getattr(options, flag.removeprefix("--")))
        for name in (files(options) if files else [""])
    ]
    with guarding(outputs, options.reads), accounting(options):
        options.run(options)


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
