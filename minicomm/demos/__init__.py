"""One short script for each method and each paper.

A demo is a plain script, which can be pasted into a notebook. Its docstring says what it shows. It leaves its picture
in `figure` and its headline numbers in `results`, and writes nothing itself.
"""

import ast
import runpy
from pathlib import Path

from minicomm.figures.canvas import save
from minicomm.files.text import write_text

__all__ = ["PAPERS", "describe_demo", "demo_names", "files_of_demo", "run_demo"]

PAPERS = ("tennis", "soccer")
WITH_PAGE = ("soccer",)  # these also leave a web page, in `page`
SCRIPTS = {path.stem.replace("_", "-"): path for path in Path(__file__).parent.glob("[a-z]*.py")}


def demo_names() -> list[str]:
    """The two papers, then the methods."""
    return [*PAPERS, *sorted(SCRIPTS.keys() - PAPERS)]


def describe_demo(name: str) -> str:
    return str(ast.get_docstring(ast.parse(_script(name).read_bytes())))


def files_of_demo(name: str) -> list[str]:
    """What `run_demo` writes. An unknown name is refused."""
    _script(name)
    return [f"{name}.png", f"{name}.html"] if name in WITH_PAGE else [f"{name}.png"]


def run_demo(name: str, out: str | Path) -> dict[str, float | str]:
    """Run one demo, save its picture in the folder `out`, and return its results."""
    script = _script(name)
    Path(out).mkdir(parents=True, exist_ok=True)
    variables = runpy.run_path(str(script))
    save(variables["figure"], Path(out, f"{name}.png"))
    if name in WITH_PAGE:
        write_text(Path(out, f"{name}.html"), variables["page"])
    return dict(variables["results"])


def _script(name: str) -> Path:
    if name not in SCRIPTS:
        raise ValueError(f"there is no demo named {name!r}; there are {', '.join(demo_names())}")
    return SCRIPTS[name]
