"""Commentaries and their scores, as text for a terminal.

>>> from minicomm.soccer.schema import Link, Span
>>> spans = (Span("Player", 0, 4), Span("Kick.Shot", 5, 9, confidence=0.97))
>>> print(list_commentary(Commentary("Neri tira", spans, (Link(1, 0, "ARG0"),), minute="12")))
[12] Neri tira
    tira             Kick.Shot                     0.97  ARG0 Neri
    Player: Neri
"""

import re
from typing import Any

from minicomm.learning.sequence.metrics import Score
from minicomm.soccer.evaluation import Evaluation
from minicomm.soccer.schema import ENTITIES, OUTSIDE, Commentary

CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")  # a terminal would obey them


def list_commentary(commentary: Commentary) -> str:
    """The text, a row for each event with its arguments, and a row of the entities."""
    words = [commentary.words(span) for span in commentary.spans]
    lines = [f"[{commentary.minute}] {commentary.text}" if commentary.minute else commentary.text]
    for i, span in enumerate(commentary.spans):
        if span.is_event:
            arguments = ", ".join(f"{link.role} {words[link.argument]}" for link in commentary.links if link.event == i)
            confidence = "" if span.confidence is None else f"{span.confidence:.2f}"
            status = f"({span.status}) " * (span.status != "happened")
            lines.append(f"    {words[i]:16} {span.label:29} {confidence:4}  {status}{arguments}")
    names = {label: [commentary.words(span) for span in commentary.spans if span.label == label] for label in ENTITIES}
    if commentary.entities:
        lines.append("    " + "; ".join(f"{label}: {', '.join(found)}" for label, found in names.items() if found))
    return "\n".join(CONTROLS.sub(" ", line).rstrip() for line in lines)


def list_evaluation(result: Evaluation, measure: str = "F1") -> str:
    """Each layer's scores, in all and by class, and then the confusion matrix of the events."""
    lines = [f"{'':31}{'precision':>10}{'recall':>8}{measure:>8}{'true':>8}{'found':>8}"]
    for layer, confusion in vars(result).items():
        for label in None, *confusion.labels:
            name, score = f"  {label}" if label else layer.replace("_", " "), confusion.score(label)
            ratios = f"{score.precision:10.3f}{score.recall:8.3f}{score.f1:8.3f}"
            lines.append(f"{name:31}{ratios}{score.true:8}{score.found:8}")
    labels, counts = [*result.events.labels, OUTSIDE], result.events.counts
    lines += ["", "events: true \\ found".ljust(22) + "".join(f"{label[:7]:>8}" for label in labels)]
    lines += [f"  {a:20}" + "".join(f"{counts[a, b] or '.':>8}" for b in labels) for a in labels]
    return "\n".join(lines)


def evaluation_record(result: Evaluation) -> dict[str, Any]:
    """The same for JSON. A layer's `confusion[a][b]` counts the true items `a` that were found as `b`."""

    def figures(score: Score) -> dict[str, Any]:
        return {name: round(getattr(score, name), 4) for name in ("precision", "recall", "f1", "true", "found")}

    record = {}
    for layer, confusion in vars(result).items():
        labels = [*confusion.labels, OUTSIDE]
        record[layer] = figures(confusion.score()) | {
            "classes": {label: figures(confusion.score(label)) for label in confusion.labels},
            "confusion": {a: {b: confusion.counts[a, b] for b in labels if confusion.counts[a, b]} for a in labels},
        }
    return record
