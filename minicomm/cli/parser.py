"""The kinds of argument that the commands share."""

import argparse
import glob
import math
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

Options = argparse.Namespace
DEFAULT = " (default: %(default)s)"


class Parser(argparse.ArgumentParser):
    """A command, which knows the files that it reads and writes; or a group of commands."""

    @cached_property
    def _commands(self) -> "argparse._SubParsersAction[Parser]":
        return self.add_subparsers(required=True, metavar="COMMAND")

    def add_command(self, name: str, summary: str, run: Callable[[Options], None] | None = None) -> "Parser":
        """Without `run`, it is a group."""
        parser = self._commands.add_parser(name, help=summary, description=summary)
        parser.set_defaults(run=run, command=parser.prog, reads=[], writes=[], failed=False)
        return parser

    def add_flag(self, flag: str, help: str) -> None:
        self.add_argument(flag, action="store_true", help=help)

    def add_choice(self, flag: str, choices: tuple[str, ...], help: str) -> None:
        """The first is the default."""
        self.add_argument(flag, type=str.lower, choices=choices, default=choices[0], help=help + DEFAULT)

    def add_number(self, flag: str, kind: Callable[[str], float], default: float, help: str) -> None:
        self.add_argument(flag, type=kind, default=default, metavar="N", help=help + DEFAULT)

    def add_input(self, name: str, metavar: str, help: str, **keywords: Any) -> None:
        self.add_argument(name, action=Input, metavar=metavar, help=help, **keywords)

    def add_output(self, flag: str, metavar: str, help: str, *suffixes: str) -> None:
        """A file to write, whose name may have to end in one of the `suffixes`. `main` guards every output."""
        self.add_argument(flag, type=Path, metavar=metavar, help=help)
        self.get_default("writes").append((flag, None, {"suffixes": suffixes}))

    def add_model_output(self, kind: str) -> None:
        self.add_argument("--out", type=Path, required=True, metavar="M", help="the model to write")
        self.get_default("writes").append(("--out", None, {"model_kind": kind}))

    def add_folder_output(self, files: Callable[[Options], Iterable[str]], default: str | None = None) -> None:
        help = "the folder to write to" + DEFAULT * bool(default)
        self.add_argument("--out", type=Path, required=not default, default=default, metavar="DIR", help=help)
        self.get_default("writes").append(("--out", files, {"in_new_folder": True}))

    def add_use(self) -> None:
        help = "run your own file of an exercise, a folder of them, or the textbook's; of several, the later one wins"
        self.add_argument("--use", action="extend", type=expanded, metavar="FILE|FOLDER|textbook", help=help)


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


def whole(least: int, most: float = math.inf) -> Callable[[str], int]:
    """An argument type: a whole number in a range."""

    def parse(text: str) -> int:
        if text.isdecimal() and least <= int(text) <= most:
            return int(text)
        limit = f" to {most}" if most < math.inf else ""
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least}{limit}")

    return parse


def positive(text: str) -> float:
    """An argument type: a finite number above 0, with a decimal point or comma."""
    with suppress(ValueError):
        if 0 < (number := float(text.replace(",", "."))) < math.inf:
            return number
    raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")
