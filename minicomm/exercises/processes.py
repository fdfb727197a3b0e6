"""Checking learners' files, each in a process of its own with limits on time and memory."""

import faulthandler
import json
import os
import re
import runpy
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from minicomm.exercises.holes import EXERCISES
from minicomm.exercises.runner import SECONDS, Result, attempt_here, checks_of, run_checks
from minicomm.files.programs import compile_program, program_name
from minicomm.files.text import read_text

MEGABYTES = 2000  # for one process; the solutions need under 200
THE_FILE = "the file"  # in the place of a function's name, when the file itself does not run
STOPPED = "Python stopped in it: it ran out of memory or time, or ended the process"
QUIET: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)


def exercise_files(folder: Path) -> list[Path]:
    """The files that are named for an exercise, at any depth, in the order of the course."""
    paths = [path for path in sorted(folder.rglob("*")) if "/." not in f"/{path.relative_to(folder).as_posix()}"]
    return [path for name in EXERCISES for path in paths if program_name(path) == name and path.is_file()]


def exercise_in(path: Path) -> str:
    """The exercise of the file's name, or else the last whose first method it defines."""
    if (name := program_name(path)) in EXERCISES:
        return str(name)
    defined = re.findall(r"\bdef (\w+)", read_text(path).replace("\\n", "\n"))
    if names := [name for name, exercise in EXERCISES.items() if exercise.interface[0] in defined]:
        return names[-1]
    raise ValueError(f"{path}: is none of the exercises; give it the name that `minicomm exercise start` gave it")


def check_exercise(path: str | Path, seconds: float = SECONDS, megabytes: int = MEGABYTES) -> list[Result]:
    """A result for each function of a file or a notebook, with the first steps first. This runs the file's code."""
    path, fatal = Path(path), list[str]()
    path.stat()  # for the system's own word on a missing file
    name, whole = exercise_in(path), path.absolute()
    command = [sys.executable, "-P", "-B", "-c", f"import {__name__} as processes; processes.serve()"]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"}  # a plot must not wait for a click
    longest = 60 + (len(checks_of(name)) + 1) * (seconds + 2)
    while True:  # a function that takes the process down fails, and a new process checks the others
        said = None
        with tempfile.TemporaryDirectory() as folder, suppress(subprocess.TimeoutExpired, OSError, ValueError):
            job = json.dumps([name, str(whole), seconds, megabytes, fatal, report := str(Path(folder, "report"))])
            subprocess.run([*command, job], env=environment, timeout=longest, **QUIET)
            said = json.loads(Path(report).read_bytes())
        if isinstance(said, list):
            results = [Result(*result) for result in said]
            return [each._replace(file=each.file.replace(str(whole), str(path)) or str(path)) for each in results]
        if said is None or said in fatal:
            return [Result(THE_FILE, False, STOPPED, file=str(path))]
        fatal.append(said)


def serve() -> None:
    """The checking process. Its report names the function that is running, until it holds the results."""
    name, path, seconds, megabytes, fatal, report = json.loads(sys.argv.pop())
    checks_of(name)  # so that loading SciPy is not on the learner's clock
    signal.signal(signal.SIGINT, signal.default_int_handler)  # the timer needs it, and a background job ignores it
    with suppress(ImportError, ValueError):  # Windows has no such limit, and macOS refuses it
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))

    def attempt(function: str, work: Callable[[], object], namespace: dict[str, Any]) -> Result:
        if function in fatal:
            return Result(function, False, STOPPED)
        Path(report).write_text(json.dumps(function))
        faulthandler.dump_traceback_later(seconds + 2, exit=True)  # for a loop that cannot be interrupted
        return attempt_here(function, work, namespace, seconds)

    os.chdir(folder := Path(path).parent)
    sys.path.append(str(folder))
    for neighbour in EXERCISES.keys() - {name}:
        sys.modules[neighbour] = _neighbour(neighbour, folder)
    Path(report).write_text(json.dumps(check_file(name, Path(path), attempt)))
    os._exit(0)  # without waiting for any thread of the learner's


def _neighbour(name: str, folder: Path) -> ModuleType:
    """Another exercise, as a file imports it: the textbook's, with any names that the learner's own has besides."""
    theirs = cache(partial(runpy.run_path, str(folder / f"{name}.py")))

    def find(key: str) -> Any:
        textbook = import_module(f"minicomm.textbook.{name}")
        if key == "__all__":
            return [key for key in vars(textbook) if not key.startswith("_")]
        own = not key.startswith("__") and not hasattr(textbook, key) and (folder / f"{name}.py").exists()
        return theirs()[key] if own and key in theirs() else getattr(textbook, key)

    module = ModuleType(name)
    vars(module).update(__getattr__=find)
    return module


def check_file(name: str, path: Path, attempt: Callable[..., Result] = attempt_here) -> list[Result]:
    """Run the file and its checks in this process."""
    module = sys.modules["exercise"] = ModuleType("exercise")
    module.__file__ = str(path)

    def load() -> None:
        for code in compile_program(path, checks_of(name)):
            exec(code, vars(module))

    if not (loaded := attempt(THE_FILE, load, vars(module))).passed:
        return [loaded]
    first, *others = run_checks(name, vars(module), attempt)
    return [first._replace(printed=loaded.printed + first.printed), *others]
