"""An exercise's source: its textbook file, with a hint from exercises.toml in the place of each function's body."""

import ast
import re
import textwrap
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from minicomm.files.text import write_text


class Exercise(NamedTuple):
    lesson: str
    interface: list[str]  # the functions that any solution has; the others are steps towards them
    hints: dict[str, str]  # by the function to write


_TABLE = tomllib.loads(files("minicomm.exercises").joinpath("exercises.toml").read_text(encoding="utf-8"))
EXERCISES = {name: Exercise(**entry) for name, entry in _TABLE.items()}


def exercise_named(name: str) -> Exercise:
    if name not in EXERCISES:
        raise ValueError(f"there is no exercise named {name!r}; there are {', '.join(EXERCISES)}")
    return EXERCISES[name]


def exercise_source(name: str, solved: bool = False) -> str:
    """The whole file. With holes, it takes the methods that it builds on from the learner's files beside it."""
    hints = exercise_named(name).hints
    source = files("minicomm.textbook").joinpath(f"{name}.py").read_text(encoding="utf-8")
    if solved:
        return source
    for function in hints:
        source = source.replace(function_source(name, function, solved=True), function_source(name, function))
    if neighbour := re.search(r"from minicomm\.textbook\.(\w+) import (.*)", source):
        methods = ", ".join(method for method in neighbour[2].split(", ") if method in EXERCISES[neighbour[1]].hints)
        own = f"from {neighbour[1]} import {methods or neighbour[2]}  # your own, if {neighbour[1]}.py is beside this"
        source = source.replace(neighbour[0], f"{neighbour[0]}\n\ntry:\n    {own}\nexcept ImportError:\n    pass")
    return f"# Exercise: write {', '.join(hints)}.\n# Check it with: minicomm exercise check {name}.py\n{source}"


def function_source(name: str, function: str, solved: bool = False) -> str:
    """One function to write: its signature, its docstring, and then a hint or the solution."""
    source = exercise_source(name, solved=True)
    if function not in (hints := EXERCISES[name].hints):
        raise ValueError(f"{function!r} is not to be written in {name}; these are: {', '.join(hints)}")
    node = next(node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef) and node.name == function)
    lines = source.split("\n")[node.lineno - 1 : (node if solved else node.body[0]).end_lineno]
    hint = textwrap.wrap(f"Hint: {hints[function]}", 116, initial_indent="    # ", subsequent_indent="    # ")
    return "\n".join(lines if solved else [*lines, *hint, "    raise NotImplementedError"])


def given_source(name: str) -> str:
    """All but the file's docstring and the functions to write: the imports, the records and the helpers."""
    source = exercise_source(name, solved=True).split('"""', 2)[2]
    for function in EXERCISES[name].hints:
        source = source.replace("\n\n\n" + function_source(name, function, solved=True), "")
    return source.strip()


def start_exercise(name: str, out: str | Path, solution: bool = False) -> Path:
    """Write `out/name.py`. A file that is there already may be someone's work, so it is never replaced."""
    path, uncut, cut = Path(out, f"{name}.py"), exercise_source(name, solved=True), exercise_source(name)
    if path.exists() and path.read_text(encoding="utf-8", errors="replace") not in (uncut, cut):
        raise ValueError(f"{path}: holds your changes; name another folder, or remove the file")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, uncut if solution else cut)
    return path
