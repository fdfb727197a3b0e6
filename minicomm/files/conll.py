"""CoNLL files: a token a line, its columns parted by tabs or spaces, and an empty line after each sentence."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from minicomm.files.text import read_text

KEY_AND_VALUE = re.compile(r"# [\w .-]+ = ")  # a comment such as "# sent_id = 7"
NUMBER = re.compile(r"\d+([-.]\d+)?")  # of a token; in CoNLL-U, 1-2 is a contraction and 1.1 an elided word
CHUNK_LABEL = re.compile(r"O|[BIMELSU][-_].+|.+[-_][BIELSU]")
QUOTED = re.compile(r'".+"')
DOCUMENT_MARK = "-DOCSTART-"
MAX_SENTENCE = 10_000  # tokens, which are tagged one after another
MAX_LINE = 10_000  # characters


@dataclass(frozen=True)
class Conll:
    """`sentences` holds the cells of each token, `width` of them: the word first, and any label last."""

    lines: list[str]
    token_lines: list[int]  # where in `lines` each token stands
    sentences: list[list[list[str]]]
    width: int

    def with_column(self, cells: Iterable[str]) -> Iterator[str]:
        """The file's lines, with one more cell for each token."""
        added = dict(zip(self.token_lines, cells, strict=True))
        for i, line in enumerate(self.lines):
            separator = " " if " " in line.strip() and "\t" not in line.strip() else "\t"
            yield line.rstrip(" \t") + separator + added[i] if i in added else line


def read_conll(path: str | Path) -> Conll:
    """Read a file whose tokens all have the same number of columns. Comments and document marks are no tokens."""
    lines = read_text(path).removesuffix("\n").split("\n")
    rows = [_cells(line) for line in lines]
    sure = [cells for cells in rows if cells and not cells[0].startswith(("#", DOCUMENT_MARK))]
    if not sure:
        raise ValueError(f"{path}: holds no tokens")
    width, labels = len(sure[0]), {"#", *(cells[-1] for cells in sure)}
    numbered = width > 1 and sure[0][0][:2] in ("0", "1", "1-") and all(NUMBER.fullmatch(cells[0]) for cells in sure)
    token_lines: list[int] = []
    sentences: list[list[list[str]]] = [[]]
    for i, (line, cells) in enumerate(zip(lines, rows)):
        if not cells or cells[0].startswith(DOCUMENT_MARK):
            sentences.append([])
            continue
        if numbered and not cells[0].isdigit():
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
    order = _word_to_label(path, [cells for sentence in sentences for cells in sentence], numbered)
    if order != list(range(width)):
        sentences = [[[cells[j] for j in order] for cells in sentence] for sentence in sentences]
    return Conll(lines, token_lines, [sentence for sentence in sentences if sentence], len(order))


def _word_to_label(path: str | Path, tokens: list[list[str]], numbered: bool) -> list[int]:
    """The columns to read: all as they stand, unless the first holds the tokens' numbers or their labels."""
    columns = [{cells[j] for cells in tokens} for j in range(len(tokens[0]) if tokens else 0)]
    chunked = [j for j, column in enumerate(columns) if all(map(CHUNK_LABEL.fullmatch, column))]
    order = list(range(numbered, len(columns)))
    if not order:
        raise ValueError(f"{path}: holds no tokens")
    if numbered and len(columns) == 10 and not chunked:  # CoNLL-U, whose other columns would give the label away
        return [1] if columns[3] == {"_"} else [1, 3]
    if numbered and chunked:  # GermEval has the names within names in a fourth column
        order = order[: 2 if chunked == [2, 3] else chunked[-1]]
    elif chunked == [0]:
        order = [*order[1:], 0]
    if order[-1] != len(columns) - 1 or (chunked and order[-1] not in chunked):
        warnings.warn(f"{path}: the label is read from column {order[-1] + 1} of {len(columns)}", stacklevel=3)
    return order


def _cells(line: str) -> list[str]:
    """Between tabs a cell may hold spaces. Unicode's other spaces belong to the word. R quotes every cell."""
    line = line.strip(" \t") if line.strip() else ""
    cells = [cell.strip(" ") for cell in line.split("\t")] if "\t" in line else list(filter(None, line.split(" ")))
    quoted = line.endswith('"') and all(map(QUOTED.fullmatch, cells))
    return [re.sub(r'["\\]"', '"', cell[1:-1]) for cell in cells] if quoted else cells
