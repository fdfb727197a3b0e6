"""CoNLL files: a token a line, its columns parted by tabs or spaces, and an empty line after each sentence."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from minicomm.files.text import read_text

KEY_AND_VALUE = re.compile(r"# [\w .-]+ = ")  # a comment such as "# sent_id = 7"
DOCUMENT_MARK = "-DOCSTART-"
MAX_SENTENCE = 10_000  # tokens, which are tagged one after another
MAX_LINE = 10_000  # characters


@dataclass(frozen=True)
class Conll:
    """`sentences` holds the cells of each token, `width` of them."""

    lines: list[str]
    token_lines: list[int]  # where in `lines` each token stands
    sentences: list[list[list[str]]]
    width: int

    def with_column(self, cells: Iterable[str]) -> Iterator[str]:
        """The file's lines, with one more cell for each token."""
        added = dict(zip(self.token_lines, cells, strict=True))
        for i, line in enumerate(self.lines):
            separator = " " if " " in line.strip() and "\t" not in line.strip() else "\t"
            yield line.rstrip() + separator + added[i] if i in added else line


def read_conll(path: str | Path) -> Conll:
    """Read a file whose tokens all have the same number of columns. Comments and document marks are no tokens."""
    lines = read_text(path).removesuffix("\n").split("\n")
    rows = [_cells(line) for line in lines]
    sure = [cells for cells in rows if cells and not cells[0].startswith(("#", DOCUMENT_MARK))]
    if not sure:
        raise ValueError(f"{path}: holds no tokens")
    width, labels = len(sure[0]), {"#", *(cells[-1] for cells in sure)}
    token_lines: list[int] = []
    sentences: list[list[list[str]]] = [[]]
    for i, (line, cells) in enumerate(zip(lines, rows)):
        if not cells or cells[0].startswith(DOCUMENT_MARK):
            sentences.append([])
            continue
        # "#" is a word too, and so is "#gol". Above a sentence, "# the first match" may just have as many words.
        prose = cells[0] == "#" and "\t" not in line and cells[-1] not in labels and not sentences[-1]
        if cells[0].startswith("#") and (len(cells) != width or prose or KEY_AND_VALUE.match(line)):
            continue
        if len(cells) != width:
            raise ValueError(f"{path}: line {i + 1} has {len(cells)} columns, but the lines before have {width}")
        if len(line) > MAX_LINE:
            raise ValueError(f"{path}: line {i + 1} is past the limit of {MAX_LINE:,} characters")
        if len(sentences[-1]) == MAX_SENTENCE:
            raise ValueError(
                f"{path}: line {i + 1}: a sentence is past the limit of {MAX_SENTENCE:,} tokens;"
                " put an empty line after each"
            )
        token_lines.append(i)
        sentences[-1].append(cells)
    return Conll(lines, token_lines, [sentence for sentence in sentences if sentence], width)


def _cells(line: str) -> list[str]:
    """Between tabs a cell may hold spaces."""
    line = line.strip()
    return [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()
