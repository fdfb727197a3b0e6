"""One short script for each method and each paper.

A demo is a module whose docstring's first line says what it shows, and whose `run(out)` draws `out/<name>.png` and
returns its headline results by name.
"""

import importlib
import pkgutil
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType

__all__ = ["PAPERS", "describe_demo", "demo_names", "files_of_demo", "run_demo"]

PAPERS = ("tennis", "soccer")


def demo_names() -> list[str]:
    """The two papers, then the methods."""
    names = (module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__))
    return [*PAPERS, *sorted(name for name in names if name not in PAPERS)]


def describe_demo(name: str) -> str:
    return str(_module(name).__doc__).split("\n")[0]


def files_of_demo(name: str) -> list[str]:
    """Its picture, and any that its module lists in `OTHER_FILES`."""
    return [f"{name}.png", *getattr(_module(name), "OTHER_FILES", ())]


def run_demo(name: str, out: str | Path) -> Mapping[str, float | str]:
    """Run one demo, which draws into the folder `out`."""
    run: Callable[[Path], Mapping[str, float | str]] = _module(name).run
    Path(out).mkdir(parents=True, exist_ok=True)
    return run(Path(out))


def _module(name: str) -> ModuleType:
    if name not in demo_names():
        raise ValueError(f"there is no demo named {name!r}; there are {', '.join(demo_names())}")
    return importlib.import_module(f"{__name__}.{name.replace('-', '_')}")
