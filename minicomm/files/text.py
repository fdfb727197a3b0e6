"""Text files, which are UTF-8; and their text as a reader sees it, without a page's or a terminal's marks."""

import html
import re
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

ESCAPE = r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]"  # ECMA-48
CONTROL = re.compile(rf"{ESCAPE}|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
SPACE = re.compile(r"[^\S \t\n]")  # no-break, thin, a carriage return, ...
ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,31};)")  # pages often escape twice
INLINE, BREAK = (re.compile(rf"</?(?:{tags})(?:\s[^<>]*|/)?>") for tags in ("a|b|i|em|strong|span", "p|br|div|li"))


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


def printable(text: str) -> str:
    """Without escape codes, control characters and invisible marks, and with ordinary spaces."""
    return SPACE.sub(" ", CONTROL.sub("", text))


def clean_text(text: str) -> str:
    """Printable, with HTML's entities decoded and its formatting tags taken out. Other tags are text.

    >>> clean_text("<p><b>Gol!</b><br>D&#39;Urso,&nbsp;1-0 \\x1b[31m&amp;amp; <script></p>")
    "Gol! D'Urso, 1-0 & <script>"
    """
    if text.isprintable() and "&" not in text and "<" not in text:  # nearly all text, and much the quicker
        return text
    plain = ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), BREAK.sub(" ", INLINE.sub("", text)))
    return printable(plain).strip()
