"""One module for each method.

`beside_peer(data)` returns its `Case`, on real input if `data` names the folder of real data. `workload(scale)` returns
its work at `scale` times the paper's size, and `SIZE` says what that size is. A module has either or both.
"""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Case:
    """The same work done twice. `check` takes our result and a peer's, and raises AssertionError if they disagree."""

    ours: Callable[[], Any]
    peers: dict[str, Callable[[], Any]]  # by name; the fastest is the one to match
    check: Callable[[Any, Any], None]
    repeats: int = 9

    def verify(self):
        ours = self.ours()
        for peer in self.peers.values():
            self.check(ours, peer())


def modules_with(function):
    """The modules that define this function, by name."""
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    modules = {name: importlib.import_module(f"{__name__}.{name}") for name in names}
    return {name: module for name, module in modules.items() if hasattr(module, function)}
