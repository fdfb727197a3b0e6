"""CoNLL files: a token a line, its columns parted by tabs or spaces, and an empty line after each sentence."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from minicomm.files.text import read_text

COMMENT = re.compile(r"# [\w .-]+ = ")  # as in "# sent_id = 7"; a bare "#" is a token


@dataclass(frozen=True)
class Conll:
    """`sentences` holds the cells of each token, `width` of them."""

    lines: list[str]
    sentences: list[list[list[str]]]
    width: int

    def with_column(self, cells: Iterable[str]) -> Iterator[str]:
        """The file's lines, with one more cell for each token."""
        cells = iter(cells)
        for line in self.lines:
            separator = " " if " " in line.strip() and "\t" not in line.strip() else "\t"
            yield line.rstrip() + separator + next(cells) if _cells(line) else line


def read_conll(path: str | Path) -> Conll:
    """Read a file whose tokens all have the same number of columns."""
    lines = read_text(path).removesuffix("\n").split("\n")
    sentences: list[list[list[str]]] = [[]]
    width = 0
    for number, line in enumerate(lines, 1):
        if cells := _cells(line):
            width = width or len(cells)
            if len(cells) != width:
                raise ValueError(f"{path}: line {number} has {len(cells)} columns, but the lines before have {width}")
            sentences[-1].append(cells)
        elif sentences[-1] and not line.strip():
            sentences.append([])
    if not width:
        raise ValueError(f"{path}: holds no tokens")
    return Conll(lines, [sentence for sentence in sentences if sentence], width)


def _cells(line: str) -> list[str]:
    """Between tabs a cell may hold spaces."""
    line = line.strip()
    if COMMENT.match(line):
        return []
    return [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()
