"""Clauses, the tokens of a commentary: cutting text into them, and joining them into text with the players' names.

>>> clauses = split_clauses("Good serve,  P2's return is out.")
>>> clauses
['good serve', "P2's return is out"]
>>> wording(clauses, Attributes(), players=("Ada", "Bea"))
"Good serve, Bea's return is out."
>>> name_players("P2 hits a winner past P1", Attributes(serve_seen=False))
'the far player hits a winner past the near player'
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from minicomm.tennis.point import Attributes

PLAYER = re.compile(r"\b[Pp]([12])\b")
KEEPS_CAPITAL = re.compile(r".[A-Z0-9]")  # "P1" and "ACE", but not "Ace"
BY_END = ("the near player", "the far player")
SLOTS = ("shots", "serve_speed")  # the attributes that a clause may give in figures
LEAST_FIGURE = 10  # a smaller number is too likely to be something else, such as a count of games


def split_clauses(commentary: str) -> list[str]:
    """The parts between commas, without the sentence's capital and full stop."""
    text = " ".join(unicodedata.normalize("NFC", commentary).replace("’", "'").split())
    clauses = [part.strip(" .") for part in text.split(",") if words(part)]
    if clauses and not KEEPS_CAPITAL.match(clauses[0]):
        clauses[0] = clauses[0][0].lower() + clauses[0][1:]
    return clauses


def delexicalise(clause: str, point: Attributes) -> str:
    """The clause with a slot for each figure that is one of the point's attributes, so that it can serve another point.

    >>> delexicalise("a rally of 23 shots at 15-0", Attributes(shots=23))
    'a rally of {shots} shots at 15-0'
    """
    for slot in SLOTS:
        if (figure := round(getattr(point, slot) or 0)) >= LEAST_FIGURE:
            clause = re.sub(rf"(?<![\w.:-]){figure}(?![.:-]?\d)", f"{{{slot}}}", clause)
    return clause


def fill_slots(clause: str, point: Attributes) -> str:
    """The clause with the point's own figures; a question mark stands for one that is unknown."""
    for slot in SLOTS:
        clause = clause.replace(f"{{{slot}}}", str(round(getattr(point, slot) or 0) or "?"))
    return clause


def slots_are_known(clause: str, point: Attributes) -> bool:
    return all(getattr(point, slot) for slot in SLOTS if f"{{{slot}}}" in clause)


def words(clause: str) -> list[str]:
    return re.findall(r"\w+", clause.lower())


def terms(clause: str) -> list[str]:
    """The words and the pairs of neighbours, the clause's two ends included.

    >>> terms("Good serve")
    ['good', 'serve', '^ good', 'good serve', 'serve $']
    """
    single = words(clause)
    return single + [f"{first} {second}" for first, second in pairwise(["^", *single, "$"])]


def name_players(clause: str, attributes: Attributes, players: Sequence[str] | None = None) -> str:
    """The clause with names for P1 and P2. With no names and no serve to tell who is who, they go by their ends."""
    names = players or (("P1", "P2") if attributes.serve_seen else BY_END)
    if isinstance(names, str) or len(names) != 2:
        raise ValueError(f"expected two names for the players, but got {players!r}")
    return PLAYER.sub(lambda match: names[int(match[1]) - 1], clause)


def wording(clauses: Sequence[str], attributes: Attributes, players: Sequence[str] | None = None) -> str:
    """The clauses as one sentence. `players` are P1 and P2: the server first, or with no serve the near player."""
    sentence = ", ".join(clauses)
    if not players:  # a given name keeps its own spelling, even at the start
        sentence = name_players(sentence, attributes)
    sentence = name_players(sentence[:1].upper() + sentence[1:], attributes, players)
    return sentence if sentence.endswith(("!", "?")) else sentence + "."
