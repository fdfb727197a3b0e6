"""A learner's functions as a check calls them: on copies of the arguments, and watched for borrowed solutions."""

import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from importlib import import_module
from types import FrameType
from typing import Any

import numpy as np

from minicomm.exercises.expect import Mismatch
from minicomm.exercises.holes import EXERCISES

PEERS = {"cv2", "gensim", "hmmlearn", "jax", "keras", "kornia", "librosa", "nltk", "pycrfsuite", "pystruct"}
PEERS |= {"skimage", "sklearn", "statsmodels", "tensorflow", "torch"}
MAY_CHANGE = ("queue", "cache")  # the arguments that are the function's to change


class Learner:
    """Stands for the learner's module. `namespace` holds its globals."""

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
