"""Keeps programs written for an earlier release working. No method is here, and nothing of ours imports an old name.

`OLD_NAMES` leads from where a module or a name was to where it is: "module" or "module:name", below `minicomm`. An old
name is looked up only when it is asked for, through the `__getattr__` of the module that held it (PEP 562).
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name
from types import ModuleType

OLD_NAMES = {
    # the methods
    "learning.active": "learning.active.loop",
    "learning.captioner": "learning.neural.captioner",
    "learning.cca": "learning.text.cca",
    "learning.features": "learning.sequence.features",
    "learning.gradcheck": "learning.neural.gradcheck",
    "learning.lstm": "learning.neural.lstm",
    "learning.ssvm": "learning.sequence.ssvm",
    "learning.svm": "learning.svm.linear",
    "learning.tagger": "learning.sequence.tagger",
    "learning.tfidf": "learning.text.tfidf",
    "learning.viterbi": "learning.sequence.viterbi",
    # soccer
    "soccer.extractor": "soccer.tagging.extractor",
    "soccer.session": "soccer.annotate.session",
    # watching tennis: from frames to the players and the ball
    "tennis.watch.court": "tennis.watch.court.detection",
    "tennis.watch.occupancy": "tennis.watch.players.occupancy",
    # watching tennis: from the ball's track to points
    "tennis.watch.cubes": "tennis.watch.shots.cubes",
    "tennis.watch.events": "tennis.watch.events.detection",
    "tennis.watch.flight": "tennis.watch.shots.flight",
    "tennis.watch.shots": "tennis.watch.shots.rallies",
    "tennis.watch.training": "tennis.watch.train.vision",
    # telling tennis
}
_NOW = {f"minicomm.{old}": f"minicomm.{new}" for old, new in OLD_NAMES.items()}
_MOVED_MODULES = {old for old in _NOW if ":" not in old}
_CHANGED_MODULES = {old.partition(":")[0] for old in _NOW} | {old.rpartition(".")[0] for old in _MOVED_MODULES}


def _answer_to_old_names(module: ModuleType) -> ModuleType:
    here = module.__name__

    def look_up(name: str) -> object:
        if f"{here}:{name}" in _NOW:
            return resolve_name(_NOW[f"{here}:{name}"])
        if f"{here}.{name}" in _MOVED_MODULES:
            return resolve_name(f"{here}.{name}:")
        if here in _MOVED_MODULES and not name.startswith("__"):
            return getattr(resolve_name(_NOW[here]), name)
        raise AttributeError(f"module {here!r} has no attribute {name!r}")

    vars(module)["__getattr__"] = look_up
    return module


class _Importer(SourceFileLoader):
    """Loads a changed module as Python would. Then it adds the old names, and a stand-in for each module that left."""

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _CHANGED_MODULES else None
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = cls(name, spec.origin)
        return spec

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _answer_to_old_names(module)
        for old in _MOVED_MODULES:
            if old.rpartition(".")[0] == module.__name__ and not PathFinder.find_spec(old, module.__path__):
                sys.modules[old] = _answer_to_old_names(ModuleType(old))


sys.meta_path.insert(0, _Importer)
