"""Which implementation of each method a pipeline calls: a tuned twin, the textbook's, or your own.

>>> import numpy as np
>>> def greedy(unary, pairwise):
...     return unary.argmax(axis=1).tolist(), 0.0
>>> methods = Methods(viterbi=greedy)
>>> methods.viterbi(np.eye(2), np.zeros((2, 2)))
([0, 1], 0.0)
>>> [(own.name, own.calls) for own in methods.user_functions()]
[('viterbi', 1)]
"""

import inspect
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import nullcontext, redirect_stdout
from contextvars import ContextVar
from dataclasses import dataclass, field, fields
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from minicomm import textbook, vision
from minicomm.files.programs import SUFFIXES, compile_program, program_name
from minicomm.learning.neural import lstm
from minicomm.learning.sequence import tagger
from minicomm.learning.svm import newton

Function = Callable[..., Any]
_IN_USER_CODE = ContextVar("in_user_code", default=False)


def _method(exercise: str, twin: Function | None = None) -> Any:
    """A field that the file `exercise`.py supplies. Without a twin, the textbook's function is the default."""
    return field(default=twin, repr=False, metadata={"exercise": exercise})


@dataclass(frozen=True)
class Methods:
    """The functions of `minicomm.textbook` that the pipelines call. Give any of them your own implementation.

    A method that builds on another has a keyword argument of that one's name, and is given the one that stands here.
    So your RANSAC calls your homography.
    """

    hough_lines: Function = _method("hough", vision.hough_lines)
    fit_homography: Function = _method("homography")
    ransac_homography: Function = _method("ransac", vision.ransac_homography)
    track: Function = _method("kcf", vision.track)

    train_svm: Function = _method("svm", newton.train_svm)
    train_tagger: Function = _method("tagger", tagger.train_tagger)
    tag: Function = _method("tagger", tagger.tag)

    add_errors: Function = _method("error_queue")
    select: Function = _method("error_queue")
    batch_ends: Function = _method("error_queue")

    fit_tfidf: Function = _method("tfidf")
    tfidf_vectors: Function = _method("tfidf")
    fit_cca: Function = _method("cca")
    viterbi: Function = _method("viterbi")
    joint_features: Function = _method("joint_features")
    sequence_loss: Function = _method("joint_features")
    loss_augmented_viterbi: Function = _method("joint_features")
    train_ssvm: Function = _method("ssvm")
    lstm_forward: Function = _method("lstm", lstm.lstm_forward)
    lstm_backward: Function = _method("lstm", lstm.lstm_backward)
    euclidean_loss: Function = _method("embedding_loss")

    def __post_init__(self) -> None:
        chosen: dict[str, Function] = {}  # a method stands after those that it builds on
        for name, default in DEFAULTS.items():
            function = _unbound(getattr(self, name) or default)
            if not callable(function):
                raise ValueError(f"expected {name} to be a function, but got {function!r:.80}")
            if function is not default and not isinstance(function, UserFunction):
                function = UserFunction(name, function)
            neighbours = {
                key: chosen[key]
                for key, parameter in inspect.signature(function).parameters.items()
                if key in chosen and _takes_the_place(chosen[key], parameter.default, DEFAULTS[key])
            }
            chosen[name] = _Bound(function, **neighbours) if neighbours else function
            object.__setattr__(self, name, chosen[name])

    def user_functions(self) -> list["UserFunction"]:
        """Those that are not the defaults, each with its count of calls and its time."""
        return [own for name in DEFAULTS if isinstance(own := _unbound(getattr(self, name)), UserFunction)]

    def usage(self) -> Iterator[str]:
        """A line for each of the user's functions, and for each that their files lack."""
        theirs = self.user_functions()
        for own in theirs:
            yield f"{own.name} of {own.path}: {own.calls:,} call{'s' * (own.calls != 1)}, {own.seconds:.2f} s"
        for path in dict.fromkeys(own.path for own in theirs if own.path):
            for name in set(FUNCTIONS[str(exercise_of(path))]) - {own.name for own in theirs}:
                yield f"{path}: has no {name}, so minicomm's own stood in its place"

    def suspects(self) -> str:
        """Where to look first when a pipeline fails, since it trusts what a method returns."""
        names = ", ".join(own.name for own in self.user_functions() if own.calls)
        return f"perhaps from what your {names} returned: try `minicomm exercise check`" if names else "inside minicomm"

    def __repr__(self) -> str:
        return f"Methods({', '.join(f'{own.name}=...' for own in self.user_functions())})"


class _Bound(partial[Any]):
    """A method, with the methods that it builds on."""


def _unbound(function: Function) -> Function:
    return function.func if isinstance(function, _Bound) else function


def _takes_the_place(chosen: Function, written: object, default: Function) -> bool:
    """A default of ours never displaces a neighbour that the user's file imports for itself."""
    is_ours = written is inspect.Parameter.empty or getattr(written, "__module__", "").startswith("minicomm.")
    return chosen is not written and (chosen is not default or is_ours)


class MethodError(RuntimeError):
    """An exception in a user's function, with its file and line. No pipeline takes it for a fault of the input."""


@dataclass(eq=False)
class UserFunction:
    """Counts a function's calls and time, and says where it fails."""

    name: str
    __wrapped__: Function
    path: Path | None = None  # the file that it was loaded from
    calls: int = 0
    seconds: float = 0.0

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        started, outer = time.perf_counter(), _IN_USER_CODE.set(True)
        try:
            with redirect_stdout(sys.stderr) if self.path else nullcontext():  # its prints are not results
                return self.__wrapped__(*arguments, **keywords)
        except (MethodError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            code = getattr(self.__wrapped__, "__code__", None)
            path = self.path or Path(code.co_filename if code else self.name)
            located = vars(error).setdefault("located", _located(error, path))
            if outer.old_value is True:  # the user's RANSAC may mean to catch the error of their homography
                raise
            raise located from error
        finally:
            _IN_USER_CODE.reset(outer)
            self.calls += 1
            self.seconds += time.perf_counter() - started

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process loads the file for itself, and counts from zero."""
        return (_from_file, (self.path, self.name)) if self.path else (UserFunction, (self.name, self.__wrapped__))


def _located(error: BaseException, path: Path) -> MethodError:
    """The error at its deepest line in the user's file, or in a file beside that."""
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename).parent == path.parent
    ]
    if isinstance(error, SyntaxError):
        return MethodError(f"{error.filename or path}, line {error.lineno}: SyntaxError: {error.msg}")
    place = f"{frames[-1].filename}, line {frames[-1].lineno}, in {frames[-1].name}" if frames else path
    unwritten = "this function is still to be written" * isinstance(error, NotImplementedError)
    return MethodError(f"{place}: {type(error).__name__}: {str(error) or unwritten}")


def method_files(source: str | Path) -> list[Path]:
    """The files that `source` stands for: itself, a folder's notebooks and then Python files, or the textbook's."""
    if source == "textbook":
        return [Path(textbook.__file__).with_name(f"{exercise}.py") for exercise in FUNCTIONS]
    path = Path(source)
    path.stat()  # for the system's own word on a missing file
    return [file for end in SUFFIXES for file in sorted(path.glob(f"[!.]*{end}"))] if path.is_dir() else [path]


def load_methods(*sources: str | Path) -> Methods:
    """Run files, folders or "textbook", and take their functions. A file is known by its name; the later one wins."""
    paths: dict[str, Path] = {}
    for source in sources:
        known = {name: path for path in method_files(source) if (name := exercise_of(path))}
        if not known:
            raise ValueError(f"{source}: expected a file named for its exercise: {'.py, '.join(FUNCTIONS)}.py")
        paths |= known
    functions: dict[str, Function] = {}
    for exercise, path in paths.items():
        module = _run(path.resolve(), path.read_bytes())
        if not (names := [name for name in FUNCTIONS[exercise] if callable(getattr(module, name, None))]):
            raise ValueError(f"{path}: has no function named {' or '.join(FUNCTIONS[exercise])}")
        functions |= {name: _from_file(path.resolve(), name) for name in names}
    return Methods(**functions)


def exercise_of(path: Path) -> str | None:
    return name if (name := program_name(path)) in FUNCTIONS else None


def _from_file(path: Path, name: str) -> UserFunction:
    return UserFunction(name, getattr(_run(path, path.read_bytes()), name), path)


@cache
def _run(path: Path, source: bytes) -> ModuleType:
    """The file as a module, which may import the files beside it. It runs again only once it has changed."""
    if path.parent == Path(textbook.__file__).resolve().parent:
        return import_module(f"minicomm.textbook.{path.stem}")
    module = sys.modules[f"your_{path.stem}"] = ModuleType(f"your_{path.stem}")
    module.__file__ = str(path)
    sys.path.insert(0, str(path.parent))
    known = set(sys.modules)
    try:
        with redirect_stdout(sys.stderr):
            for code in compile_program(path, FUNCTIONS[str(exercise_of(path))]):
                exec(code, vars(module))
    except (Exception, SystemExit) as error:
        raise _located(error, path) from error
    finally:  # another folder may have files of the same names
        sys.path.remove(str(path.parent))
        for name in (set(sys.modules) - known) & {beside.stem for beside in path.parent.glob("*.py")}:
            del sys.modules[name]
    return module


FUNCTIONS: dict[str, list[str]] = {}  # each exercise's fields
DEFAULTS: dict[str, Any] = {}
for _field in fields(Methods):
    FUNCTIONS.setdefault(_field.metadata["exercise"], []).append(_field.name)
    _plain = import_module(f"minicomm.textbook.{_field.metadata['exercise']}")
    DEFAULTS[_field.name] = _field.default or getattr(_plain, _field.name)
DEFAULT = Methods()
