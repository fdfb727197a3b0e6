"""Text files, which are UTF-8."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from minicomm.files.atomic import replacing

MAX_BYTES = 200_000_000  # a season of commentaries is about 5 MB
MAX_LINES = 2_000_000  # a season has 40,000 commentaries, and a large CoNLL corpus a million tokens
QUOTED = 40  # characters of a user's text in a message
SPREADSHEET_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers")
DOCUMENT_SUFFIXES = (".docx", ".doc", ".odt", ".pages", ".pdf", ".rtf", ".html", ".htm", ".xml", ".ass", ".ttml")


def read_text(path: str | Path) -> str:
    """The file's text, without a byte order mark, and with every line ending as "\\n"."""
    return "".join(_checked_lines(Path(path)))


def read_lines(path: str | Path) -> Iterator[str]:
    """The lines of that text, one in memory at a time. A bad file is refused before its first line is given."""
    if Path(path).is_file():  # a pipe can be read only once
        deque(_checked_lines(Path(path)), maxlen=0)
    return _checked_lines(Path(path))


def _checked_lines(path: Path) -> Iterator[str]:
    size = path.stat().st_size
    if path.suffix.lower() in SPREADSHEET_SUFFIXES:
        raise ValueError(f"{path}: a spreadsheet; save it as CSV, in UTF-8")
    if path.suffix.lower() in DOCUMENT_SUFFIXES:
        raise ValueError(f"{path}: a formatted document; save it as plain text, in UTF-8")
    if size > MAX_BYTES:
        raise ValueError(f"{path}: larger than the limit of {MAX_BYTES // 10**6} MB; split it")
    with path.open(encoding="utf-8-sig") as file:
        try:
            for number, line in enumerate(file, 1):
                if "\0" in line:
                    raise ValueError(f"{path}: not UTF-8 text (it holds null bytes); save it as UTF-8")
                if number > MAX_LINES:
                    raise ValueError(f"{path}: longer than the limit of {MAX_LINES:,} lines; split it")
                yield line
        except UnicodeDecodeError:
            raise ValueError(f"{path}: not UTF-8 text; save it as UTF-8") from None


def write_text(path: str | Path, text: str) -> None:
    """Write the file whole or not at all."""
    with writing_text(path) as file:
        file.write(text)


@contextmanager
def writing_text(path: str | Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """The same, piece by piece. A byte of a file's name that is not UTF-8 is written as an escape."""
    with (
        replacing(path) as scratch,
        scratch.open("w", encoding=encoding, errors="backslashreplace", newline="") as file,
    ):
        yield file


def quote(text: str) -> str:
    """The start of a user's text, for a message.

    >>> quote("gol " * 1000)
    "'gol gol gol gol gol gol gol gol gol gol ...'"
    """
    return repr(text[:QUOTED] + "..." * (len(text) > QUOTED))
