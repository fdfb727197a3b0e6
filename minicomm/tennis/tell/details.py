"""The last shot's direction, kind and miss, and the faults before a point: what the paper's attributes leave out.

A training table's own clauses come first, and of those one that names the right detail. If none fits as it stands, a
wrong or unknown direction is taken out of one that does otherwise. What the chosen clause lacks is worked into it.

>>> with_details("P1 hits a forehand out of court", {"direction": "inside-out", "miss": "wide"})
'P1 hits an inside-out forehand wide'
>>> with_details("P2's backhand is a winner", {"direction": "cross-court", "kind": "volley"})
"P2's cross-court backhand volley is a winner"
>>> stated("P1 sends a lob wide of the court")
{'kind': 'lob', 'miss': 'wide'}
>>> with_details("P2 hits an inside-out forehand winner", {})
'P2 hits a forehand winner'
"""

import math
import re
from functools import cache

from minicomm.tennis.point import Attributes

SAID = {  # how each value is recognised
    "direction": {
        "cross-court": r"cross[ -]?court",
        "down-the-line": r"down[ -]the[ -]line",
        "inside-out": r"inside[ -]out",
        "inside-in": r"inside[ -]in\b",
    },
    "kind": {"volley": r"volley", "lob": r"\blob", "drop": r"drop[ -]?(shot|volley)", "smash": r"smash|overhead"},
    "miss": {
        "long": r"\blong(\W*$| of\b)|(past|over|beyond) the baseline",
        "wide": r"^(?!.*\b(ace|serve)).*\bwide(\W*$| of\b)",
    },
}
NOUNS = {"volley": "volley", "lob": "lob", "drop": "drop shot", "smash": "smash"}
STROKE = re.compile(r"(?:\b(a|an) )?\b(forehand|backhand)\b( return\b| (?:shot|drive|stroke)\b)?")
OUT = re.compile(r"\b(?:out(?: of (?:the )?court)?|outside(?: the (?:court|lines?))?)$")
DIRECTION = re.compile(rf"(?:\b(an?) )?(?:{'|'.join(SAID['direction'].values())})\b ?(\w?)", re.IGNORECASE)
LEFT_OUT = 0.05  # a penalty, on the scale of constraints.py
REWORDED = 0.02  # only breaks ties, so that the table's own words come first


def known_details(point: Attributes) -> dict[str, str]:
    return {name: value for name in SAID if (value := getattr(point, name)) in SAID[name]}


@cache
def stated(clause: str) -> dict[str, str]:
    """The details that a clause names."""
    return {name: value for name in SAID for value, words in SAID[name].items() if re.search(words, clause.lower())}


def detail_penalty(clause: str, known: dict[str, str]) -> float:
    corrected = _corrected(clause, known)
    if not stated(corrected).items() <= known.items():
        return math.inf
    return REWORDED * (corrected != clause) + LEFT_OUT * (len(known) - len(stated(corrected)))


def with_details(clause: str, known: dict[str, str]) -> str:
    """The clause with the details that it lacks, where its words have a place for them."""
    clause = _corrected(clause, known)
    lacks = {name: value for name, value in known.items() if name not in stated(clause)}

    def detailed(match: re.Match[str]) -> str:
        article, stroke, rest = match.groups("")
        before = f"{lacks['direction']} " if "direction" in lacks else ""
        after = f" {NOUNS[lacks['kind']]}" if "kind" in lacks and rest != " return" else rest
        return _with_article(article, before + stroke + after)

    clause = STROKE.sub(detailed, clause, count=1)
    return OUT.sub(lacks["miss"], clause) if "miss" in lacks else clause


def _corrected(clause: str, known: dict[str, str]) -> str:
    """The clause less a direction that is not the known one. Nearly all of a real table's winners name one."""
    if stated(clause).get("direction") in (None, known.get("direction")):
        return clause
    return DIRECTION.sub(lambda match: _with_article(match[1], match[2]), clause).strip() or clause


def _with_article(article: str | None, words: str) -> str:
    """The words, after the article that they need if they had one."""
    return f"{'an' if words.startswith(tuple('aeiou')) else 'a'} {words}" if article else words


def with_faults(clauses: list[str], attributes: Attributes) -> list[str]:
    """The clauses, after one for the first serve if that missed. A double fault is named."""
    if not attributes.faults:
        return clauses
    if attributes.shots != 1 or not (attributes.net or attributes.last_bounce == "out"):
        return ["P1 misses the first serve", *clauses]
    where = "into the net" if attributes.net else attributes.miss or "out"
    if attributes.faults == 2:
        return ["P1 misses the first serve", f"a double fault as the second goes {where}"]
    return [f"a fault as P1's serve goes {where}"]
