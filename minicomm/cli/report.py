"""What the commands share: results on standard output, warnings and refusals on standard error."""

import argparse
import json
import math
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

MAX_REFUSAL = 800  # characters


def describe(error: Exception) -> str:
    """A refusal in one line."""
    if isinstance(error, FileExistsError):  # only making a folder raises it, as files are replaced
        return f"{error.filename}: is a file; name a folder"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    line = " ".join(str(error).split("\n"))
    return line if len(line) <= MAX_REFUSAL else f"{line[: MAX_REFUSAL // 2]} ... {line[-MAX_REFUSAL // 2 :]}"


def warn(message: str) -> None:
    print(f"minicomm: warning: {message}", file=sys.stderr)


def show_warnings_plainly() -> None:
    """From now on, each of Python's warnings is one line, without its place in the code."""
    warnings.showwarning = lambda message, *_, **__: warn(str(message))
    warnings.filterwarnings("ignore", "Image size")  # Pillow's, of a picture that is then refused for its size


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps(record, allow_nan=False), flush=True)


def report_failure(source: str, error: Exception, as_json: bool) -> None:
    """Say why one input of several failed. The caller goes on with the others, and exits with 1."""
    why = describe(error).removeprefix(f"{source}: ").removeprefix(f"{Path(source)}: ")
    print(f"minicomm: {source}: {why}", file=sys.stderr)
    if as_json:
        print_json({"input": source, "error": why})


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
