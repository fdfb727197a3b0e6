"""Text as a reader sees it, from text as a page's source or a terminal's log holds it."""

import html
import re

ESCAPE = r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]"  # ECMA-48
CONTROL = re.compile(rf"{ESCAPE}|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
SPACE = re.compile(r"[^\S \t\n]")  # no-break, thin, a carriage return, ...
ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,31};)")  # pages often escape twice
INLINE, BREAK = (re.compile(rf"</?(?:{tags})(?:\s[^<>]*|/)?>") for tags in ("a|b|i|em|strong|span", "p|br|div|li"))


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
