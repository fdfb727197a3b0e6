"""The last shot's direction, kind and miss, and the faults before a point: what the paper's attributes leave out.

A training table's own clauses come first: one that names the right detail is preferred, and one that names a wrong or
an unknown one is doubted. Whatever the chosen clause leaves out is then worked into it.

>>> point = Attributes(direction="inside-out", kind="groundstroke", miss="wide")
>>> with_details("P1 hits a forehand out of court", point)
'P1 hits an inside-out forehand wide'
>>> with_details("P2's backhand is a winner", Attributes(direction="cross-court", kind="volley"))
"P2's cross-court backhand volley is a winner"
"""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from minicomm.learning.arrays import Flags, Floats
from minicomm.tennis.point import Attributes

SAID = {  # how each value is recognised
    "direction": {
        "cross-court": r"cross[ -]?court",
        "down-the-line": r"down[ -]the[ -]line",
        "inside-out": r"inside[ -]out",
        "inside-in": r"inside[ -]in\b",
    },
    "kind": {"volley": r"volley", "lob": r"\blob", "drop": r"drop[ -]?(shot|volley)", "smash": r"smash|overhead"},
    "miss": {"long": r"\blong\W*$|(past|over|beyond) the baseline", "wide": r"^(?!.*\b(ace|serve)).*\bwide\W*$"},
}
NOUNS = {"volley": "volley", "lob": "lob", "drop": "drop shot", "smash": "smash"}
STROKE = re.compile(r"(?:\b(a|an) )?\b(forehand|backhand)\b( return\b| (?:shot|drive|stroke)\b)?")
OUT = re.compile(r"\b(?:out(?: of (?:the )?court)?|outside(?: the (?:court|lines?))?)$")
WRONG, LEFT_OUT = 10.0, 0.05  # amounts of doubt, on the scale of doubts.py


@cache
def stated(clause: str) -> dict[str, str]:
    """The details that a clause names."""
    return {name: value for name in SAID for value, words in SAID[name].items() if re.search(words, clause.lower())}


def detail_doubts(repertoire: Sequence[str], closing: Flags, attributes: Attributes) -> Floats:
    """(N,): the doubt of each clause. Only the last shot's details are known, so no earlier clause may name any."""
    known = {name: value for name in SAID if (value := getattr(attributes, name)) in SAID[name]}
    wrong = np.array([not stated(clause).items() <= known.items() for clause in repertoire])
    told = np.array([len(stated(clause)) for clause in repertoire])
    return np.where(closing, np.where(wrong, WRONG, LEFT_OUT * (len(known) - told)), WRONG * told)


def with_details(clause: str, attributes: Attributes) -> str:
    """A closing clause with the details that it lacks, where its words have a place for them."""
    told = stated(clause)
    direction = attributes.direction if attributes.direction in SAID["direction"] and "direction" not in told else None
    noun = None if "kind" in told else NOUNS.get(attributes.kind or "")

    def detailed(match: re.Match[str]) -> str:
        article, stroke, rest = match.groups()
        words = " ".join(filter(None, [direction, stroke])) + (f" {noun}" if noun and rest != " return" else rest or "")
        return f"{'an' if words[0] in 'aeiou' else 'a'} {words}" if article else words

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
