"""How far two labellings of the same commentaries agree: a model's with the truth, or one labeller's with another's.

Two spans are the same mention if they overlap. F1 is also Dice's coefficient, the paper's measure of agreement.

>>> true = Commentary("Neri tira", (Span("Player", 0, 4), Span("Kick.Shot", 5, 9)))
>>> result = evaluate([true], [Commentary("Neri tira", (Span("Kick.Pass", 5, 9),))])
>>> result.events.score().f1, result.subcategories.score().f1, result.entities.score().recall
(1.0, 0.0, 0.0)
"""

from collections.abc import Sequence
from dataclasses import dataclass

from minicomm.learning.sequence.metrics import Confusion
from minicomm.soccer.schema import OUTSIDE, Commentary, Span


@dataclass(frozen=True)
class Evaluation:
    """One confusion matrix for each layer."""

    events: Confusion  # by category, as in the paper
    subcategories: Confusion  # the full labels of the events whose category is right
    entities: Confusion
    links: Confusion  # a link is right only if both its spans are
    links_on_shared_spans: Confusion  # among the spans that both sides marked, as the paper measures agreement

    def __repr__(self) -> str:
        return f"<Evaluation, F1: {', '.join(f'{name} {layer.score().f1:.3f}' for name, layer in vars(self).items())}>"


def evaluate(truth: Sequence[Commentary], found: Sequence[Commentary]) -> Evaluation:
    """Compare two labellings of the same texts, in the same order."""
    if len(truth) != len(found):
        raise ValueError(f"expected the same commentaries on both sides, but there are {len(truth)} and {len(found)}")
    result = Evaluation(*(Confusion() for _ in range(5)))
    for number, (true, other) in enumerate(zip(truth, found), 1):
        if true.text != other.text:
            raise ValueError(f"expected the same commentaries on both sides, but the texts of number {number} differ")
        _count_links(true, other, _count_spans(true.spans, other.spans, result), result)
    return result


def _count_spans(true: Sequence[Span], found: Sequence[Span], result: Evaluation) -> dict[Span, Span]:
    """Pair spans of one layer that overlap, those of one category first. Returns those, from found span to true one."""
    covering = {place: span for span in found for place in range(span.start, span.end)}
    touching = [(a, covering[place]) for a in true for place in range(a.start, a.end) if place in covering]
    partners, missed = dict[Span, Span](), set(true)
    for a, b in sorted(touching, key=lambda pair: pair[0].category != pair[1].category):
        if a.is_event == b.is_event and a in missed and b not in partners:
            partners[b] = a
            missed.remove(a)
    layers = {True: result.events, False: result.entities}
    for a in missed:
        layers[a.is_event].counts[a.category, OUTSIDE] += 1
    for b in found:
        layers[b.is_event].counts[partners[b].category if b in partners else OUTSIDE, b.category] += 1
    shared = {b: a for b, a in partners.items() if a.category == b.category}
    result.subcategories.counts.update((a.label, b.label) for b, a in shared.items() if a.label != a.category)
    return shared


def _count_links(true: Commentary, found: Commentary, shared: dict[Span, Span], result: Evaluation) -> None:
    renamed, both_marked = [shared.get(span, span) for span in found.spans], set(shared.values())
    ours = {(true.spans[link.event], true.spans[link.argument], link.role) for link in true.links}
    theirs = {(renamed[link.event], renamed[link.argument], link.role) for link in found.links}
    for link in ours | theirs:
        outcome = link[2] if link in ours else OUTSIDE, link[2] if link in theirs else OUTSIDE
        result.links.counts[outcome] += 1
        if {link[0], link[1]} <= both_marked:
            result.links_on_shared_spans.counts[outcome] += 1
