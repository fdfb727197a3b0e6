"""The `minicomm` command. Each handler imports its work when it runs, which keeps `--help` quick."""

import argparse
import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from minicomm import __version__
from minicomm.cli import course, soccer, tag, tennis
from minicomm.cli.common import REFUSALS, Options, describe, say, show_warnings_plainly
from minicomm.cli.use import using

__all__ = ["main"]


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="minicomm", description="Sports commentary in plain NumPy.")
    parser.add_argument("--version", action="version", version=f"minicomm {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for group in (course, tennis, soccer, tag):
        group.add_commands(commands)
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
            status = _run(options)
            sys.stdout.flush()
            return status
        except BrokenPipeError:  # the reader, such as `head`, has had enough
            return 1
        except REFUSALS as error:
            say(describe(error))
            return 1
        except MemoryError:
            say("out of memory; try a smaller input")
            return 1
        except KeyboardInterrupt as stop:
            return 128 + int(stop.args[0] if stop.args else signal.SIGINT)
        finally:
            _flush_or_drop()


def _run(options: Options) -> int:
    """Check the outputs and load the user's methods before any work starts."""
    # The matrices here are small. Threads of linear algebra would only spin, on the core that a decoder needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from minicomm.files.outputs import Output, guarding

    outputs = [
        Output(Path(path, name), f"{options.command} {flag}", model_kind, in_new_folder=bool(files))
        for flag, key, model_kind, files in options.writes
        if (path := getattr(options, key))
        for name in (files(options) if files else [""])
    ]
    with guarding(outputs, options.reads), using(options) if "use" in options else nullcontext():
        return int(options.run(options))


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
