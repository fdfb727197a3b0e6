"""Running an exercise's checks on a learner's functions, in this process."""

import _thread
import inspect
import io
import sys
import textwrap
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from functools import partial
from importlib import import_module
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from minicomm.exercises.checks import Mismatch
from minicomm.exercises.holes import EXERCISES, exercise_named

SECONDS = 15.0  # for one function's check; the solutions need about one at most
PRINTED = 2000  # characters that are kept of what a function prints
UNWRITTEN = "not written yet"
PEERS = {"cv2", "gensim", "hmmlearn", "jax", "keras", "kornia", "librosa", "nltk", "pycrfsuite", "pystruct"}
PEERS |= {"skimage", "sklearn", "statsmodels", "tensorflow", "torch"}
MAY_CHANGE = ("queue", "cache")  # the arguments that are the function's to change


class Result(NamedTuple):
    function: str
    passed: bool
    message: str = ""
    line: int | None = None  # where it failed, or else where the function starts
    file: str = ""  # with its cell, in a notebook
    printed: str = ""  # the end of what the learner's code printed

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else ""]))
        head = f"ok      {self.function}" if self.passed else f"FAILED  {self.function}" + f" ({place})" * bool(place)
        printed = self.printed and "it printed:\n" + textwrap.indent(self.printed.rstrip(), "  ")
        return "\n".join([head, *(textwrap.indent(text, " " * 8) for text in (self.message, printed) if text)])


class CheckFailed(AssertionError):
    """A function of a notebook is not written yet, or is wrong."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in the place of a traceback, which would be of the checker's code."""
        return str(self).split("\n")


def check(name: str, *functions: str) -> None:
    """Check these functions of the exercise, or all, as the calling notebook has defined them so far."""
    if unknown := set(functions) - set(checks_of(name)):
        raise ValueError(f"{name} has no check of {', '.join(unknown)}; it has {', '.join(checks_of(name))}")
    results = [result._replace(file="") for result in run_checks(name, sys._getframe(1).f_globals, only=functions)]
    if not all(result.passed for result in results):
        raise CheckFailed("\n".join(map(str, results)))
    print(*results, sep="\n")


def checks_of(name: str) -> dict[str, Callable[[Any], None]]:
    """By the function that they check. A function stands after those that it calls."""
    exercise_named(name)
    module = import_module(f"minicomm.exercises.checks.{name}")
    return {
        key.removeprefix("check_"): value
        for key, value in vars(module).items()
        if key.startswith("check_") and value.__module__ == module.__name__
    }


def run_checks(
    name: str, namespace: dict[str, Any], attempt: Callable[..., Result] | None = None, only: tuple[str, ...] = ()
) -> list[Result]:
    """A result for each function to write, and for any other that is wrong, with the first steps first.

    Once a function has failed, the textbook's stands in for it, so that its callers answer only for their own faults.
    """
    (_, interface, hints), checks, learner = EXERCISES[name], checks_of(name), Learner(name, namespace)
    last = max(map(list(checks).index, only), default=len(checks))
    theirs, results, optional = {key: namespace[key] for key in checks if key in namespace}, {}, set()
    try:
        for function, its_check in list(checks.items())[: last + 1]:
            result = Result(function, False, "it is not defined")
            if callable(theirs.get(function)):
                result = (attempt or attempt_here)(function, partial(its_check, learner), namespace)
            results[function] = result
            if result.passed:
                continue
            renamed = function in theirs and _parameters(theirs[function]) != _parameters(learner.textbook[function])
            if function not in interface and (renamed or function not in theirs or result.message == UNWRITTEN):
                optional.add(function)  # another solution may skip this step, or give its name to a step of its own
            if function in interface or not renamed:
                namespace[function] = partial(learner.stand_in, function)
    finally:
        for function in checks:
            namespace.pop(function, None)
        namespace.update(theirs)
    if not only and all(results[function].passed for function in interface) and not optional & learner.stood_in:
        results |= {function: Result(function, True, "your solution does without it") for function in optional}
    shown = only or [key for key in results if key in hints or not (results[key].passed or key in optional)]
    return [results[function] for function in shown]


def _parameters(function: object) -> list[str] | None:
    return list(inspect.signature(function).parameters) if inspect.isfunction(function) else None


class Learner:
    """The learner's module as a check calls it: on copies of the arguments, and watched for borrowed solutions."""

    def __init__(self, name: str, namespace: dict[str, Any]) -> None:
        self.namespace, self.textbook = namespace, vars(import_module(f"minicomm.textbook.{name}"))
        self.own = {*EXERCISES[name].hints, *EXERCISES[name].interface}
        self.stood_in: set[str] = set()  # the textbook's functions that have run in the place of the learner's
        self.borrowed: list[str] = []

    def __getattr__(self, name: str) -> Any:
        value = self.namespace.get(name, self.textbook[name])
        if not inspect.isfunction(self.textbook[name]):
            return value
        guarded: Any = partial(self._call, name, value)
        guarded.__signature__ = inspect.signature(value)
        return guarded

    def stand_in(self, name: str, *arguments: Any, **keywords: Any) -> Any:
        self.stood_in.add(name)
        with _profiling(None):
            return self.textbook[name](*arguments, **keywords)

    def _call(self, name: str, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        plain = inspect.signature(self.textbook[name])
        neighbours = {  # the methods that it builds on are the textbook's, whatever its own defaults are
            key: parameter.default
            for key, parameter in plain.parameters.items()
            if inspect.isfunction(parameter.default) and key in inspect.signature(function).parameters
        }
        watched = {
            key: value
            for key, value in zip(plain.parameters, arguments)
            if isinstance(value, np.ndarray | list) and key not in MAY_CHANGE
        }
        copies = {key: deepcopy(value) for key, value in watched.items()}
        self.borrowed.clear()
        with _profiling(self._watch):
            result = function(*map(copies.get, plain.parameters, arguments), **neighbours | keywords)
        if self.borrowed:
            raise Mismatch(f"it runs {self.borrowed[0]}: a borrowed function is not a solution")
        for key in (key for key in watched if not _same(watched[key], copies[key])):
            raise Mismatch(f"{name} changes its argument {key} in place, and its caller still needs it: work on a copy")
        if result is None and plain.return_annotation is not None:
            raise Mismatch(f"{name} returns None: is a `return` missing?")
        return result

    def _watch(self, frame: FrameType, event: str, called: Any) -> None:
        if event == "call":
            module, name = frame.f_globals.get("__name__") or "", frame.f_code.co_name
            if module.partition(".")[0] in PEERS or (name in self.own and module.startswith("minicomm.")):
                self.borrowed.append(f"{module}.{name}")
        elif event == "c_call" and getattr(sys.modules.get("cv2"), name := called.__name__, None) is called:
            self.borrowed.append(f"cv2.{name}")  # OpenCV's functions name no module


@contextmanager
def _profiling(watch: Callable[[FrameType, str, Any], None] | None) -> Iterator[None]:
    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(before)


def _same(a: Any, b: Any) -> bool:
    return len(a) == len(b) and all(map(_same, a, b)) if isinstance(a, list) else np.array_equal(a, b)


class _Tail(io.TextIOBase):
    """Keeps the end of what is written, since an endless loop may print."""

    text = ""

    def write(self, text: str) -> int:
        self.text += text
        if len(self.text) > PRINTED:
            self.text = "...\n" + self.text[-PRINTED // 2 :].split("\n", 1)[-1]
        return len(text)


def attempt_here(
    function: str, work: Callable[[], object], namespace: dict[str, Any], seconds: float = SECONDS
) -> Result:
    """Do the work. Whatever goes wrong in it becomes a plain message, at the learner's line if it happened on one."""
    code = getattr(namespace.get(function), "__code__", None)
    own = code and namespace[function].__globals__ is namespace
    line, file = (code.co_firstlineno, code.co_filename) if code and own else (None, "")
    timer, printed, message = threading.Timer(seconds, _thread.interrupt_main), _Tail(), ""
    try:
        timer.start()
        with redirect_stdout(printed), redirect_stderr(printed), warnings.catch_warnings(action="ignore"):
            work()
    except Mismatch as mismatch:
        message = str(mismatch)
    except SyntaxError as error:
        message, line, file = f"a syntax error: {error.msg}", error.lineno, error.filename or ""
    except BaseException as error:  # sys.exit and the timer's interruption too
        frames = [(at.f_code, n) for at, n in traceback.walk_tb(error.__traceback__) if at.f_globals is namespace]
        where = f"in {frames[-1][0].co_name}" if frames else "its arguments or result are not as its docstring says"
        line, file = (frames[-1][1], frames[-1][0].co_filename) if frames else (line, file)
        message = f"{where}: {type(error).__name__}: {error}"[:PRINTED]
        if isinstance(error, NotImplementedError) and frames:
            message = UNWRITTEN if where == f"in {function}" else f"{where}: {UNWRITTEN}"
        elif isinstance(error, KeyboardInterrupt):
            if not timer.finished.wait(0.5):  # it was the user's own
                raise
            message = f"still running after {seconds:g} s: is there an endless loop?"
    finally:
        timer.cancel()
    return Result(function, not message, message, line, file, printed.text)
