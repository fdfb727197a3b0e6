"""Results go to standard output. Warnings and refusals go to standard error, each in one line."""

import errno
import json
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from minicomm.cli.parser import Options

REFUSALS = (ValueError, OSError, RuntimeError)  # the last is a fault in a user's method, or one of ours
MAX_REFUSAL = 800  # characters
VISIBLE = {code: f"\\x{code:02x}" for code in [*range(32), *range(127, 160)]}  # a terminal would obey these


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps(record, allow_nan=False), flush=True)


def say(message: str) -> None:
    print(f"minicomm: {message}".translate(VISIBLE), file=sys.stderr)


def warn(message: str) -> None:
    say(f"warning: {message}")


def show_warnings_plainly() -> None:
    """From now on, each of Python's warnings is one line, without its place in the code."""
    warnings.showwarning = lambda message, *_, **__: warn(str(message))
    warnings.filterwarnings("ignore", "Image size")  # Pillow's, of a picture that is then refused for its size


def describe(error: Exception) -> str:
    """A refusal in one line."""
    if isinstance(error, MemoryError):
        return "out of memory; try a smaller input"
    if isinstance(error, FileExistsError):  # only making a folder raises it, as files are replaced
        return f"{error.filename}: is a file; name a folder"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:  # a file of ours would have been named
        return f"standard output: {error.strerror}"
    line = " ".join(str(error).split("\n"))
    return line if len(line) <= MAX_REFUSAL else f"{line[: MAX_REFUSAL // 2]} ... {line[-MAX_REFUSAL // 2 :]}"


def report_failure(source: str, error: Exception, options: Options) -> None:
    """Say why one input of several failed. The others go on, and the exit status will be 1."""
    why = describe(error).removeprefix(f"{source}: ").removeprefix(f"{Path(source)}: ")
    say(f"{source}: {why}")
    if options.json:
        print_json({"input": source, "error": why})
    options.failed = True


@contextmanager
def failing_alone(source: str, options: Options) -> Iterator[None]:
    """Report a refusal in the block as that input's failure."""
    try:
        yield
    except BrokenPipeError:
        raise
    except REFUSALS as error:
        report_failure(source, error, options)


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    """Put a file's name on a refusal of its contents as a whole."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
