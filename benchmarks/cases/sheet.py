"""The sheet of a match in which every entry has new names."""

import re
from itertools import product

from minicomm.soccer import Commentary, Span, match_sheet

SIZE = "a match of 250 entries with 500 distinct names"
SURNAMES = ["".join(parts).title() for parts in product([a + b for a in "bdfgklmnprst" for b in "aeiou"], repeat=3)]
LABELS = {"scores": "Goal", "booked": "RefereeDecision.YellowCard", "replace": "RefereeDecision.Substitution"}
FORMS = "Tom {} (Ostwick) scores past {}, 1-0.", "Tom {} is booked for a foul on {} (Corvia).", "Tom {} to replace {}."


def labelled(text, minute=""):
    """As an extractor would label it, so that only the sheet is timed."""
    labels = LABELS | {"Ostwick": "Team", "Corvia": "Team"}
    found = re.finditer(r"(?:Tom )?[A-Z]\w+|" + "|".join(LABELS), text)
    return Commentary(text, tuple(Span(labels.get(own[0], "Player"), *own.span()) for own in found), minute=minute)


def workload(scale):
    count = 250 * scale
    texts = (FORMS[i % 3].format(*SURNAMES[2 * i : 2 * i + 2]) for i in range(count))
    match = [labelled(text, str(90 * i // count)) for i, text in enumerate(texts)]
    return lambda: match_sheet(match, "en")
