"""The minute of the match, as live blogs type it.

>>> [leading_minute(text)[0] for text in ("45'+2 Fine", "23 min: Shot", "12' st Tiro", "2-0 per il Bari")]
['45+2', '23', '57', '']
"""

import re

# Italian counts from the start of each half: the first and second, and those of extra time. Each is (start, length).
HALVES = {"pt": (0, 45), "1t": (0, 45), "st": (45, 45), "2t": (45, 45), "pts": (90, 15), "sts": (105, 15)}
HALVES |= {"primo": HALVES["pt"], "secondo": HALVES["st"], "ripresa": HALVES["st"]}
LONGEST_ADDED = 10  # minutes; "57' st" is later than that past the half's length, so it counts from the kick-off

MINUTE = re.compile(
    r"""\W{0,8} (?P<before>(?i:min(?:ut[eo])?)\.?\s?)?
    (?P<minute>\d{1,3}) (?:\s?['’‘`´ʼ′°]?\s?\+\s?(?P<added>\d{1,2}))?
    (?: \s?(?P<tick>['’‘`´ʼ′]) | (?P<word>(?:[°º]|st|nd|rd|th)?\s?(?i:min(?:s|ut[eo]s?)?)\b|[°º]) )?
    (?:\s?\+\s?(?P<late>\d{1,2})['’′]?)?
    (?:\s?(?P<half>[ps]\.?t\.?s?\.?|[PS]\.?T\.?S?\.?|[12]°?[tT]|(?:del|nel)\s(?:primo|secondo)\stempo|della\sripresa))?
    (?: (?!\w) | (?<=['’′])(?=[A-ZÀ-Þ]) ) (?P<after>[\s:.,)\]–—-]*)""",
    re.VERBOSE,
)
TRAILING = re.compile(r"(?:[(\[]|[.!?–—|-] )(\d{1,3}(?:['’′]?\+\d{1,2})?['’′]|\d{2,3}['’′]?\+\d{1,2})[)\]]?[.!]?\s*$")


def leading_minute(text: str) -> tuple[str, int]:
    """The minute that opens a commentary, and where its words start; or "" and 0."""
    found = MINUTE.match(text)
    if not found:
        return "", 0
    after, rest = found["after"], text[found.end() :]
    marked = any(found.group("tick", "added", "late", "before")) or not rest or after.startswith((": ", ":\t", "\t"))
    set_off = found["word"] and (after.strip(" ,") or rest[:1].isupper())  # unlike "5 minutes to go" or "2° tempo"
    return (_of_the_match(found), found.end()) if marked or set_off else ("", 0)


def minute_in(text: str) -> str:
    """The minute that opens a commentary or, set off as in "Reed scores (23')", closes it if there is one."""
    return leading_minute(text)[0] or (read_minute(found[1]) if (found := TRAILING.search(text[-20:])) else "")


def read_minute(cell: str) -> str:
    """A cell that holds only a minute, in the same form. Anything else, such as the time of day, stays as it is."""
    minute, end = leading_minute(cell.removesuffix(".0"))
    return minute if minute and end == len(cell.removesuffix(".0")) else cell


def _of_the_match(found: re.Match[str]) -> str:
    minute, added = int(found["minute"]), int(found["added"] or found["late"] or 0)
    half = re.sub(r"[\W_]|^(?:del|nel)\w*|tempo", "", (found["half"] or "").lower())
    start, length = HALVES.get(half, (0, 0))
    if length and minute <= length + LONGEST_ADDED:
        minute, added = start + min(minute, length), added + max(minute - length, 0)
    return f"{minute}+{added}" if added else str(minute)


def clock(minute: str) -> tuple[int, int] | None:
    """A minute and its added time, which sort in the order of play: (45, 2) for "45+2", and None for "HT"."""
    found = re.fullmatch(r"(\d{1,3})(?:[.,]0)?(?:\W*\+\s?(\d{1,2}))?\W*", minute)
    return (int(found[1]), int(found[2] or 0)) if found else None
