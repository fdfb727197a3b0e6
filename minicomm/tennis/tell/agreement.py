"""Whether a commentary agrees with a point's attributes, by a rough reading of its English.

This is the judge of `tennis evaluate`. It knows a few fixed phrases and nothing of the models, and they know nothing of
it. The paper asked tennis players instead.

>>> point = Attributes("backhand", "forehand", 0.1, "in", net=True, shots=3, last_hitter="P1")
>>> disagreements(point, ["P1 serves down the T", "P2 plays a backhand return", "P1 nets a forehand"])
[]
>>> disagreements(point, ["P1 serves wide", "P2 hits a forehand winner"])
['serve', 'last hitter', 'ending']
"""

import re
from collections.abc import Mapping, Sequence

from minicomm.tennis.point import Attributes
from minicomm.tennis.tell.features import ending, serve_third

STROKE = "forehand|backhand"
DIRECTIONS = {"T": r"\bt\b|centre line", "body": r"body|middle of the box", "wide": r"\bwide\b|sideline"}
ENDINGS = {  # the first that matches counts: a winner may be hit "at the net" or "out wide"
    "in": r"\b(winner|ace)\b",
    "net": r"(?<!forward to the )(?<!approaches the )\bnet(s|ted)?\b(?!.*\b(long|wide|out|outside)\b)",
    "out": r"\b(out|outside|long(?! rally| exchange)|wide|miss\w*|over-?cook\w*)\b"
    r"|(in|inside|within) (the |a )?(court|rally)|in the play",
}
NOT_RETURNED = r"unable|no answer|only (reaches|manages)|difficulty"  # true of an ace and of a return error alike


def disagreements(point: Attributes, clauses: Sequence[str]) -> list[str]:
    """What the clauses get wrong: a contradiction, a claim to the unseen, a repeat, or a known ending left untold."""
    clauses = [clause.lower() for clause in clauses]
    text, last = ", ".join(clauses), clauses[-1]
    only_serve = point.serve_seen and point.first_stroke == "none"
    direction = _first_match(DIRECTIONS, clauses[0]) if point.serve_seen else None
    returned = re.search(rf"({STROKE}) (?:[\w-]+ )?return", text) or re.search(rf"({STROKE}).*,", text)
    stops_at_return = "return" in last and (point.shots or 0) > 2 and ending(point) is None
    stroke = None if stops_at_return else re.search(STROKE, last)
    hitters = re.findall(r"\bp[12]\b", last[: stroke.start()]) if stroke else []
    wrong = {
        "serve": _differ(direction, serve_third(point.serve_location)),
        "return": point.serve_seen and _differ(returned and returned[1], point.first_stroke),
        "last stroke": _differ(stroke and stroke[0], point.last_stroke),
        "last hitter": _differ(hitters[-1].upper() if hitters else None, point.last_hitter),
        "rally": point.serve_seen and point.shots in (1, 2) and re.search("rally|exchange", text),
        "ace": re.search(r"\bace\b", text) and point.first_stroke and not only_serve,
        "ending": not _ending_agrees(point, last, only_serve),
        "unseen serve": not point.serve_seen and re.search(r"\b(serv\w+|ace|return\w*)\b", text),
        "repeat": len(set(clauses)) < len(clauses),
    }
    return [name for name, is_wrong in wrong.items() if is_wrong]


def _ending_agrees(point: Attributes, last: str, only_serve: bool) -> bool:
    if "serve" in last and "return" not in last:
        last = re.sub(r"(out[ -])?wide", "", last)  # said of a serve, this is a direction
    true, stated = ending(point), _first_match(ENDINGS, last)
    if not point.finished:
        return stated is None
    if true is None:
        return True
    if stated is None and re.search(NOT_RETURNED, last):
        return true == "in" if only_serve else true in ("out", "net")
    return stated == true


def _first_match(patterns: Mapping[str, str], clause: str) -> str | None:
    return next((name for name, pattern in patterns.items() if re.search(pattern, clause)), None)


def _differ(stated: str | None, true: str | None) -> bool:
    return stated is not None and true is not None and stated != true
