"""The last shot's direction, kind and miss, and the faults before a point: what the paper's attributes leave out.

A training table's own clauses come first, and of those one that names the right detail. If none fits as it stands, a
wrong or unknown direction is taken out of one that does otherwise. What the chosen clause lacks is worked into it.

>>> point = Attributes(direction="inside-out", kind="groundstroke", miss="wide")
>>> with_details("P1 hits a forehand out of court", point)
'P1 hits an inside-out forehand wide'
>>> with_details("P2's backhand is a winner", Attributes(direction="cross-court", kind="volley"))
"P2's cross-court backhand volley is a winner"
>>> stated("P1 sends a lob wide of the court")
{'kind': 'lob', 'miss': 'wide'}
>>> with_details("P2 hits an inside-out forehand winner", Attributes())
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
DIRECTION = re.compile(rf"(?:\b(an?) )?(?:{'|'.join(SAID['direction'].values())})\b ?(?=(\w?))", re.IGNORECASE)
WRONG, LEFT_OUT = math.inf, 0.05  # penalties, on the scale of penalties.py
REWORDED = 0.02  # only breaks ties, so that the table's own words come first


@cache
def stated(clause: str) -> dict[str, str]:
    """The details that a clause names."""
    return {name: value for name in SAID for value, words in SAID[name].items() if re.search(words, clause.lower())}


@cache
def without_direction(clause: str) -> str:
    """The clause less any direction that it names. Nearly all of a real table's winners have one."""
    return DIRECTION.sub(lambda match: _article(match[2]) + " " if match[1] else "", clause).strip() or clause


def _article(words: str) -> str:
    return "an" if words.startswith(tuple("aeiou")) else "a"


def _known(attributes: Attributes) -> dict[str, str]:
    return {name: value for name in SAID if (value := getattr(attributes, name)) in SAID[name]}


def _corrected(clause: str, known: dict[str, str]) -> str:
    return clause if stated(clause).get("direction") == known.get("direction") else without_direction(clause)


def detail_penalty(clause: str, closes: bool, attributes: Attributes) -> float:
    """Only the last shot's details are known, so no earlier clause may name any."""
    known = _known(attributes)
    corrected = _corrected(clause, known if closes else {})
    said, rewording = stated(corrected), REWORDED * (corrected != clause)
    if not closes:
        return WRONG if said else rewording
    return rewording + (LEFT_OUT * (len(known) - len(said)) if said.items() <= known.items() else WRONG)


def with_details(clause: str, attributes: Attributes) -> str:
    """A closing clause with the details that it lacks, where its words have a place for them."""
    told = stated(clause := _corrected(clause, _known(attributes)))
    direction = attributes.direction if attributes.direction in SAID["direction"] and "direction" not in told else None
    noun = None if "kind" in told else NOUNS.get(attributes.kind or "")

    def detailed(match: re.Match[str]) -> str:
        article, stroke, rest = match.groups()
        words = " ".join(filter(None, [direction, stroke])) + (f" {noun}" if noun and rest != " return" else rest or "")
        return f"{_article(words)} {words}" if article else words

    clause = STROKE.sub(detailed, clause, count=1)
    return OUT.sub(attributes.miss, clause) if attributes.miss and "miss" not in told else clause


def with_faults(clauses: list[str], attributes: Attributes) -> list[str]:
    """The clauses, after one for the first serve if that missed. A double fault is named."""
    served_out = attributes.shots == 1 and (attributes.net or attributes.last_bounce == "out")
    if not served_out:
        return ["P1 misses the first serve"] * bool(attributes.faults) + clauses
    where = "into the net" if attributes.net else attributes.miss or "out"
    if attributes.faults == 2:
        return ["P1 misses the first serve", f"a double fault as the second goes {where}"]
    return [f"a fault as P1's serve goes {where}"] if attributes.faults else clauses
