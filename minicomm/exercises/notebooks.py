"""The lessons as notebooks. A lesson's one source is its page in docs/methods, which jupytext reads as a notebook.

The textbook's code stands in a page between `<!-- given EXERCISE -->` or `<!-- hole EXERCISE FUNCTION -->` and
`<!-- end -->`, and is filled in afresh for each reader. A picture right after a block of code is that code's output.
"""

import base64
import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from minicomm import __version__
from minicomm.exercises.holes import EXERCISES, exercise_named, function_source, given_source
from minicomm.exercises.processes import check_exercise
from minicomm.exercises.runner import CheckFailed
from minicomm.files.text import write_text
from minicomm.methods import Methods, load_methods

PACKAGE = Path(__file__).parents[1]
DOCS = PACKAGE / "docs" if (PACKAGE / "docs").is_dir() else PACKAGE.parent / "docs"  # installed, or in a clone
LESSONS = {name: DOCS / f"methods/{exercise.lesson}.md" for name, exercise in EXERCISES.items()}
LESSONS |= {name: DOCS / f"methods/{name}.md" for name in ("capstone_tennis", "capstone_soccer")}

FILLED = re.compile(r"<!-- (given|hole|finished) ([\w ]+) -->\n.*?<!-- end -->", re.DOTALL)
ANSWER = re.compile(r"<details markdown>\n<summary>Answer</summary>.*?</details>\n", re.DOTALL)
FOLDED = re.compile(r"<details markdown>\n<summary>The code for this picture</summary>\n\n(.*?)\n\n</details>", re.S)
PLOT = re.compile(r"^```python\n((?:(?!```).*\n)*```\n)\n!\[.*\]\(\.\./(figures/.*)\)$", re.MULTILINE)
LINK = re.compile(r"\[([^\[\]$]*)\]\((?!https?:)([^)#\s]*)[^)\s]*\)")
PAGE_ONLY = "<!-- the notebook ends here -->"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
INSTALL = f"""# For a hosted notebook: run `pip wheel --no-deps .` in a clone of minicomm, and upload the wheel.
import importlib.util

if not importlib.util.find_spec("minicomm"):
    %pip install --quiet ./minicomm-{__version__}-py3-none-any.whl
%matplotlib inline"""


def filled(page: str, form: Literal["page", "workbook", "solved"]) -> str:
    """The page with today's textbook code. Each hole is followed by its check, and on the page by its solution."""

    def fill(marks: re.Match[str]) -> str:
        name, *functions = marks[2].split()
        if marks[1] == "given":
            parts = [_code(given_source(name), "The given code" * (form == "page"))]
        elif marks[1] == "finished":
            exercises = f'exercises = "{marks[2]}".split()'
            parts = [_code(f"{exercises}\nmethods = your_methods(*exercises, required={form != 'solved'})")]
        else:
            parts = [_code(function_source(name, functions[0], solved=form == "solved"))]
            parts += [_code(f'check("{name}", "{functions[0]}")')]
            parts += [_code(function_source(name, functions[0], solved=True), "Solution")] * (form == "page")
        return "\n\n".join([f"<!-- {marks[1]} {marks[2]} -->", *parts, "<!-- end -->"] if form == "page" else parts)

    return FILLED.sub(fill, ANSWER.sub("", page) if form == "workbook" else page)


def _code(source: str, folded_as: str = "") -> str:
    block = f"```python\n{source}\n```"
    return f"<details markdown>\n<summary>{folded_as}</summary>\n\n{block}\n\n</details>" if folded_as else block


def notebook(name: str, solved: bool = False) -> Any:
    """One lesson, as nbformat's object. The pictures that need none of the learner's code are there already."""
    try:
        jupytext, cells = import_module("jupytext"), import_module("nbformat.v4")
    except ImportError:
        raise ValueError("the notebooks are made by jupytext, which is missing: run `pip install jupytext`") from None
    text = filled(LESSONS[name].read_text(encoding="utf-8"), "solved" if solved else "workbook").split(PAGE_ONLY)[0]
    text = PLOT.sub(r'```python picture="\2"\n\1', FOLDED.sub(r"\1", text))
    book = jupytext.reads(text, {"extension": ".md", "split_at_heading": True})
    book.cells.insert(0, cells.new_code_cell(INSTALL))
    book.metadata, drawn = {"kernelspec": KERNEL}, True
    for number, cell in enumerate(book.cells):
        cell.id = f"cell-{number}"  # a random one would make each copy differ
        drawn &= solved or not re.search(r"NotImplementedError|required=True", cell.source)
        if cell.cell_type == "markdown":
            cell.source = LINK.sub(_relinked, with_dollars(cell.source))
        elif drawn and "picture" in cell.metadata and (path := DOCS / cell.metadata.picture).exists():
            picture = base64.b64encode(path.read_bytes()).decode()
            cell.outputs = [cells.new_output("display_data", {"image/png": picture})]
    return book


def _relinked(link: re.Match[str]) -> str:
    """A link to another lesson leads to its notebook. Any other becomes plain text."""
    return next((f"[{link[1]}]({name}.ipynb)" for name, page in LESSONS.items() if page.name == link[2]), link[1])


def with_dollars(markdown: str) -> str:
    """A code host's marks for mathematics, as those that Jupyter and MathJax read.

    >>> with_dollars("$`a_1`$")
    '$a_1$'
    """
    markdown = re.sub(r"^( *)```math\n(.*?)^ *```", r"\1$$\n\2\1$$", markdown, flags=re.DOTALL | re.MULTILINE)
    return re.sub(r"\$`(.*?)`\$", r"$\1$", markdown)


def write_notebooks(folder: str | Path, solved: bool = False) -> Iterator[Path]:
    """Write NAME.ipynb for each of LESSONS. It replaces what is there, so the command first guards those files."""
    books = {Path(folder, f"{name}.ipynb"): notebook(name, solved) for name in LESSONS}
    Path(folder).mkdir(parents=True, exist_ok=True)
    for path, book in books.items():
        write_text(path, import_module("nbformat").writes(book) + "\n")
        yield path


def your_methods(*exercises: str, folder: str | Path = ".", required: bool = False) -> Methods:
    """Methods from the saved workbooks or files of these exercises, if they pass their checks.

    minicomm's own stand in for the others, unless they are `required`.
    """
    passing, missing = [], []
    for name in exercises:
        exercise_named(name)
        paths = [path for path in (Path(folder, name + suffix) for suffix in (".ipynb", ".py")) if path.is_file()]
        if path := next((path for path in paths if _passes(path.resolve(), path.read_bytes())), None):
            passing.append(path)
            print(f"{name}: yours, from {path}")
        else:
            why = f"{paths[0]} does not pass its check yet; is it saved?" if paths else f"there is no {name}.ipynb"
            missing.append(f"{name}: {why}" if required else f"{name}: minicomm's own, as {why}")
    if missing and required:
        raise CheckFailed("\n".join(missing))
    for line in missing:
        print(line)
    return load_methods(*passing)


@cache
def _passes(path: Path, _contents: bytes) -> bool:
    return all(result.passed for result in check_exercise(path))
