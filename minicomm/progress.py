"""A counter for long work, shown only on a terminal."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

T = TypeVar("T")

REDRAW_SECONDS = 0.2


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield the items, keeping "label 12/40, 0:05 left" on the last line of standard error."""
    if not sys.stderr.isatty():
        yield from items
        return
    total = len(items) if isinstance(items, Sized) else total
    started = drawn = time.monotonic()
    try:
        for count, item in enumerate(items, 1):
            if time.monotonic() - drawn > REDRAW_SECONDS:
                drawn = time.monotonic()
                minutes, seconds = divmod(round((drawn - started) * max((total or 0) / count - 1, 0)), 60)
                rest = f"/{total}, {minutes}:{seconds:02} left" if total else ""
                print(f"\r\033[K{label} {count}{rest}\r", end="", file=sys.stderr, flush=True)
            yield item
    finally:
        print("\r\033[K", end="", file=sys.stderr, flush=True)
