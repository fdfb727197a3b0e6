"""What the commands share: their kinds of argument, results on standard output, and the rest on standard error."""

import argparse
import errno
import glob
import json
import math
import os
import signal
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Options: TypeAlias = argparse.Namespace

REFUSALS = (ValueError, OSError, RuntimeError)  # the last is a fault in a user's method, or one of ours
MAX_REFUSAL = 800  # characters
VISIBLE = {code: f"\\x{code:02x}" for code in [*range(32), *range(127, 160)]}  # a terminal would obey these


def add_command(commands: Commands, name: str, run: Callable[[Options], int], summary: str) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(run=run, command=parser.prog, reads=[], writes=[])
    return parser


def add_group(commands: Commands, name: str, summary: str) -> Commands:
    return commands.add_parser(name, help=summary, description=summary).add_subparsers(required=True, metavar="COMMAND")


class Input(argparse.Action):
    """Files to read. A wildcard that the shell left, as Windows does, is expanded. No output may replace them."""

    def __call__(self, parser: argparse.ArgumentParser, options: Options, given: Any, _: str | None = None) -> None:
        names = [found for name in (given if self.nargs else [given]) for found in expanded(name)]
        if not self.nargs and len(names) > 1:
            parser.error(f"{given} matches {len(names)} files, but {self.metavar} is one")
        options.reads = [*options.reads, *names]
        setattr(options, self.dest, names if self.nargs else names[0])


def expanded(name: str) -> list[str]:
    """Only * and ? are wildcards, as on Windows: brackets are common in the names of clips."""
    found = [] if os.path.lexists(name) else glob.glob(name.replace("[", "[[]"))  # noqa: PTH207 (it may be absolute)
    return sorted(found) or [name]


def add_output(
    parser: argparse.ArgumentParser,
    flag: str,
    model_kind: str = "",
    files: Callable[[Options], Iterable[str]] | None = None,
    **keywords: Any,
) -> None:
    """An option that names a file to write, or a folder for these `files`. `main` guards each of them."""
    parser.get_default("writes").append(
        (flag, parser.add_argument(flag, type=Path, **keywords).dest, model_kind, files)
    )


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    """Put a file's name on a refusal of its contents as a whole."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def describe(error: Exception) -> str:
    """A refusal in one line."""
    if isinstance(error, FileExistsError):  # only making a folder raises it, as files are replaced
        return f"{error.filename}: is a file; name a folder"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:  # a file of ours would have been named
        return f"standard output: {error.strerror}"
    line = " ".join(str(error).split("\n"))
    return line if len(line) <= MAX_REFUSAL else f"{line[: MAX_REFUSAL // 2]} ... {line[-MAX_REFUSAL // 2 :]}"


def say(message: str) -> None:
    print(f"minicomm: {message}".translate(VISIBLE), file=sys.stderr)


def warn(message: str) -> None:
    say(f"warning: {message}")


def show_warnings_plainly() -> None:
    """From now on, each of Python's warnings is one line, without its place in the code."""
    warnings.showwarning = lambda message, *_, **__: warn(str(message))
    warnings.filterwarnings("ignore", "Image size")  # Pillow's, of a picture that is then refused for its size


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps(record, allow_nan=False), flush=True)


def report_failure(source: str, error: Exception, as_json: bool) -> None:
    """Say why one input of several failed. The caller goes on with the others, and exits with 1."""
    why = describe(error).removeprefix(f"{source}: ").removeprefix(f"{Path(source)}: ")
    say(f"{source}: {why}")
    if as_json:
        print_json({"input": source, "error": why})


def for_each(sources: Iterable[str], work: Callable[[str], None], as_json: bool) -> int:
    """Work on each input, whether or not the others fail, and return the exit status."""
    status = 0
    for source in sources:
        try:
            work(source)
        except BrokenPipeError:
            raise
        except REFUSALS as error:
            report_failure(source, error, as_json)
            status = 1
    return status


@contextmanager
def processes(workers: int) -> Iterator[Executor | None]:
    """A pool, if more than one worker is wanted. After Ctrl-C or a closed pipe, its work is dropped at once."""
    if workers == 1:
        yield None
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import active_children, get_context

    others = set(active_children())
    with ProcessPoolExecutor(workers, get_context("spawn"), start_worker) as pool:
        try:
            yield pool
        except BaseException:
            for worker in set(active_children()) - others:
                worker.terminate()
            raise


def start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process to answer
    show_warnings_plainly()


def count(text: str) -> int:
    """An argument type: a whole number from 1."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1")
    return int(text)


def seed(text: str) -> int:
    """An argument type: a whole number from 0."""
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0")
    return int(text)


def positive(text: str) -> float:
    """An argument type: a finite number above 0, with a decimal point or comma."""
    with suppress(ValueError):
        if 0 < (number := float(text.replace(",", "."))) < math.inf:
            return number
    raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")
