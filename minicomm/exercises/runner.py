"""Running a learner's file against its checks, in a process of its own, which an endless loop cannot hang."""

import _thread
import importlib
import inspect
import io
import json
import re
import subprocess
import sys
import threading
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from minicomm.exercises.expect import Mismatch
from minicomm.exercises.holes import EXERCISES
from minicomm.files.text import read_text

SECONDS = 15.0  # for one check; the solutions need under one
UNWRITTEN = "not written yet"


class Result(NamedTuple):
    function: str
    passed: bool
    message: str = ""
    line: int | None = None  # where it failed, or else where the function starts


def check_exercise(path: str | Path) -> list[Result]:
    """A result for each function of the file, from its first steps to the whole method. This runs the file's code."""
    source = read_text(path)
    job = json.dumps([exercise_in(path, source), source, str(Path(path).resolve())])
    command = [sys.executable, "-P", "-c", f"import {__name__} as runner; runner.serve()"]
    try:
        done = subprocess.run(command, input=job, capture_output=True, text=True, errors="replace", timeout=4 * SECONDS)
        return [Result(*result) for result in json.loads(done.stdout.rpartition("\n")[2])]
    except subprocess.TimeoutExpired:
        return [Result("the file", False, f"still running after {4 * SECONDS:g} s: is there an endless loop?")]
    except ValueError:
        return [Result("the file", False, "Python stopped before the checks ended: did it run out of memory?")]


def exercise_in(path: str | Path, source: str) -> str:
    """The exercise of the file's name, or else the last whose main function it defines."""
    defined = set(re.findall(r"^def (\w+)", source, re.MULTILINE))
    names = [name for name, exercise in EXERCISES.items() if exercise.interface[0] in defined]
    if Path(path).stem in EXERCISES or names:
        return Path(path).stem if Path(path).stem in EXERCISES else names[-1]
    raise ValueError(f"{path}: is none of the exercises; give it the name that `minicomm exercise start` gave it")


def serve() -> None:
    print("\n" + json.dumps(run_checks(*json.load(sys.stdin))), end="")


def run_checks(name: str, source: str, filename: str, seconds: float = SECONDS) -> list[Result]:
    """Check `source` as a solution of the exercise, in this process."""
    checks = vars(importlib.import_module(f"minicomm.exercises.checks.{name}"))
    textbook, interface = importlib.import_module(f"minicomm.textbook.{name}"), EXERCISES[name].interface
    module = sys.modules["exercise"] = ModuleType("exercise")
    if failure := _attempt(lambda: exec(compile(source, filename, "exec"), vars(module)), filename, seconds):
        return [Result("the file", False, *failure)]

    results = []
    for function in (
        key.removeprefix("check_") for key in checks if key.startswith("check_") and key[6:] in vars(textbook)
    ):
        theirs = getattr(module, function, None)
        if function in interface and not callable(theirs):
            results.append(Result(function, False, "the file does not define it"))
        elif function in interface or _parameters(theirs) == _parameters(getattr(textbook, function)):
            failure = _attempt(partial(checks[f"check_{function}"], module), filename, seconds)
            message, line = failure or ("", None)
            start = theirs.__code__.co_firstlineno if inspect.isfunction(theirs) else None
            results.append(Result(function, not failure, message, line or start))
            if "endless loop" in message:
                return results
    if all(result.passed for result in results if result.function in interface):  # a solution may skip a step
        return [result for result in results if result.message != UNWRITTEN]
    return results


def _parameters(function: object) -> list[str] | None:
    return list(inspect.signature(function).parameters) if inspect.isfunction(function) else None


def _attempt(work: Callable[[], object], filename: str, seconds: float) -> tuple[str, int | None] | None:
    """None if the work succeeds; else why not, and the learner's line if it failed on one."""
    timer = threading.Timer(seconds, _thread.interrupt_main)
    try:
        timer.start()
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            work()
    except Mismatch as mismatch:
        return str(mismatch), None
    except SyntaxError as error:
        return f"a syntax error: {error.msg}", error.lineno
    except BaseException as error:  # sys.exit and the timer's interruption too
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == filename]
        line = frames[-1].lineno if frames else None
        if isinstance(error, NotImplementedError) and frames:
            return UNWRITTEN if len(frames) == 1 else f"needs {frames[-1].name}, which is {UNWRITTEN}", line
        if isinstance(error, KeyboardInterrupt):
            return f"still running after {seconds:g} s: is there an endless loop?", line
        where = f"in {frames[-1].name}" if frames else "its result is not what the docstring describes"
        return f"{where}: {type(error).__name__}: {error}", line
    finally:
        timer.cancel()
    return None
