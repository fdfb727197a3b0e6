"""The lessons as Jupyter notebooks. Their one source is the Markdown in docs/methods."""

import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from minicomm.files.text import write_text

PACKAGE = Path(__file__).parents[1]
DOCS = PACKAGE / "docs" if (PACKAGE / "docs").is_dir() else PACKAGE.parent / "docs"  # installed, or in a clone
CODE = re.compile(r"^```python\n(.*?)^```\n?", re.DOTALL | re.MULTILINE)
LINK = re.compile(r"(?<!!)\[([^\[\]$]*)\]\((?!https?:)([^)#\s]*)[^)\s]*\)")
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def lessons() -> list[Path]:
    """The pages that teach a textbook file."""
    return [page for page in sorted(DOCS.glob("methods/*.md")) if "<!-- textbook/" in page.read_text(encoding="utf-8")]


def write_notebooks(folder: str | Path) -> Iterator[Path]:
    """Write a notebook for each lesson, and the pictures. One that is there may hold work, so it is refused."""
    paths = {page: Path(folder, f"{page.stem}.ipynb") for page in lessons()}
    if taken := [path for path in paths.values() if path.exists()]:
        raise ValueError(f"{taken[0]}: it exists already, and may hold your work; choose another folder")
    Path(folder, "figures").mkdir(parents=True, exist_ok=True)
    for page, path in paths.items():
        text = page.read_text(encoding="utf-8")
        for picture in re.findall(r"\(\.\./(figures/[\w.]+)\)", text):
            shutil.copyfile(DOCS / picture, Path(folder, picture))
        write_text(path, json.dumps(notebook(text, {page.name for page in paths}), indent=1) + "\n")
        yield path


def notebook(page: str, siblings: set[str]) -> dict[str, Any]:
    """In nbformat 4.4: a code cell for each Python block. Links to anything but another lesson become plain text."""

    def relinked(link: re.Match[str]) -> str:
        return f"[{link[1]}]({Path(link[2]).stem}.ipynb)" if link[2] in siblings else link[1]

    cells: list[dict[str, Any]] = []
    for number, part in enumerate(CODE.split(page)):
        if number % 2:
            cells.append({"cell_type": "code", "source": part.strip(), "execution_count": None, "outputs": []})
        elif prose := LINK.sub(relinked, with_dollars(part)).replace("(../figures/", "(figures/").strip():
            cells.append({"cell_type": "markdown", "source": prose})
    cells = [cell | {"metadata": {}} for cell in cells]
    return {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": KERNEL}, "cells": cells}


def with_dollars(markdown: str) -> str:
    """A code host's marks for mathematics, as those that Jupyter and MathJax read.

    >>> with_dollars("$`a_1`$")
    '$a_1$'
    """
    markdown = re.sub(r"^( *)```math\n(.*?)^ *```", r"\1$$\n\2\1$$", markdown, flags=re.DOTALL | re.MULTILINE)
    return re.sub(r"\$`(.*?)`\$", r"$\1$", markdown)
