"""A learner's code, from a Python file or a Jupyter notebook."""

import ast
import dis
import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from types import CodeType

from minicomm.files.text import read_text

SUFFIXES = (".ipynb", ".py")
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign, ast.Try)


def program_name(path: Path) -> str | None:
    """What a file of code is known by.

    >>> program_name(Path("mine/03_RANSAC.ipynb")), program_name(Path("ransac.txt"))
    ('ransac', None)
    """
    return re.sub(r"^\d+[-_ ]*", "", path.stem.lower()) if path.suffix.lower() in SUFFIXES else None


def compile_program(path: Path, names: Collection[str]) -> list[CodeType]:
    """The code to run, in order: a whole file, or the statements of a notebook that define `names` and what they use.

    A notebook also installs, plots and runs pipelines, and none of that should happen when its functions are wanted.
    """
    if path.suffix.lower() != ".ipynb":
        return [compile(path.read_bytes(), path, "exec")]
    statements = list(_definitions(path, names))
    needed, kept = {*names, "*"}, set[int]()
    while new := {k for k, (_, bound) in enumerate(statements) if bound & needed} - kept:
        kept |= new
        needed.update(*(_names(statements[k][0], "LOAD_NAME", "LOAD_GLOBAL") for k in new))
    return [statements[k][0] for k in sorted(kept)]


def _definitions(path: Path, names: Collection[str]) -> Iterator[tuple[CodeType, set[str]]]:
    """Each top-level statement that may define something, with the names that it binds."""
    try:
        cells = [cell for cell in json.loads(read_text(path))["cells"] if cell["cell_type"] == "code"]
        sources = ["".join(cell["source"]) for cell in cells]
    except (json.JSONDecodeError, KeyError, TypeError):
        raise ValueError(f"{path}: is not a Jupyter notebook") from None
    for number, source in enumerate(sources, 1):
        place = f"{path}, code cell {number}"
        try:
            python = re.sub(r"(?m)^([ \t]*)(%%?[a-z]|![^=]).*", r"\1pass", source)  # IPython's own commands
            for node in ast.parse(python, place).body:
                if isinstance(node, DEFINITIONS):
                    code = compile(ast.Module([node], []), place, "exec")
                    star = isinstance(node, ast.ImportFrom) and node.names[0].name == "*"
                    yield code, {"*"} if star else {*_names(code, "STORE_NAME", nested=False)}
        except SyntaxError:
            if set(re.findall(r"\bdef (\w+)", source)) & set(names):
                raise


def _names(code: CodeType, *operations: str, nested: bool = True) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in operations:
            yield instruction.argval
        elif nested and isinstance(instruction.argval, CodeType):
            yield from _names(instruction.argval, *operations)
