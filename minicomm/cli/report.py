"""What the commands share: results on standard output, warnings and refusals on standard error."""

import argparse
import json
import math
import sys
from typing import Any, TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def describe(error: Exception) -> str:
    """A refusal in one line."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return " ".join(str(error).split("\n"))


def warn(message: str) -> None:
    print(f"minicomm: warning: {message}", file=sys.stderr)


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps(record, allow_nan=False), flush=True)


def report_failure(source: object, error: Exception, as_json: bool) -> None:
    """Say why one input of several failed. The caller goes on with the others, and exits with 1."""
    why = describe(error).removeprefix(f"{source}: ")
    print(f"minicomm: {source}: {why}", file=sys.stderr)
    if as_json:
        print_json({"input": str(source), "error": why})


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
    """An argument type: a finite number above 0."""
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")
    return float(text)
