"""Subtitles: written as SubRip (.srt), and read from that, WebVTT, SubViewer or a transcript with times."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from minicomm.files.text import printable, write_text

# Players read <b>, {\an8}, \N and &amp; as markup, and SubRip has no escape. Their full-width twins are only text.
MARKUP = re.compile(r"[<>{}\\]|&(?=#?\w+;)")
TO_FULL_WIDTH = ord("＜") - ord("<")
TIME = r"\d+(?::\d\d){1,2}[.,]\d+"
TIMING = re.compile(rf" *\[?{TIME}(?: *--> *{TIME}(?:\](?P<words>.*))?|,{TIME}$)")
STYLE = re.compile(r"<[/\w][^<>]*>|\{\\[^{}]*\}|^\s*(?:>>|(?:&gt;){2}|- )")  # and the marks of a new speaker


@dataclass(frozen=True)
class Caption:
    start: float  # seconds from the clip's start
    end: float
    text: str


def split_cues(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each cue's words, and the line of its timing. Cue numbers and names, notes and styles are left out."""
    start, last, rolling = 0, "", False  # rolling captions time each word, and open with the line before
    words: list[str] = []
    for number, line in enumerate(chain(lines, ["\n"]), 1):
        if (timing := TIMING.match(line)) or line == "\n":
            yield start, " ".join(words)
            start, words, line = (number, [], timing["words"] or "") if timing else (0, [], "")
        rolling |= "<c>" in line
        if start and (said := STYLE.sub("", line).strip()) and not said.isdigit() and not (rolling and said == last):
            words.append(last := said)


def write_subtitles(path: str | Path, captions: Iterable[Caption]) -> None:
    """Write the captions that have any text, in order of time, whole or not at all."""
    shown = sorted((caption for caption in captions if caption.text.strip()), key=lambda caption: caption.start)
    cues = [
        f"{number}\n{_timestamp(caption.start)} --> {_timestamp(caption.end)}\n{_plain(caption.text)}\n\n"
        for number, caption in enumerate(shown, 1)
    ]
    write_text(path, "".join(cues))


def _timestamp(seconds: float) -> str:
    """
    >>> _timestamp(3599.9996)
    '01:00:00,000'
    """
    whole, milliseconds = divmod(max(round(1000 * seconds), 0), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02},{milliseconds:03}"


def _plain(text: str) -> str:
    """On one line, since an empty line ends a cue, and with nothing that a player would obey."""
    return MARKUP.sub(lambda match: chr(ord(match[0]) + TO_FULL_WIDTH), " ".join(printable(text).split()))
