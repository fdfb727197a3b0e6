"""How far two labellings of the same commentaries agree: a model's with the truth, or one labeller's with another's.

Two spans are the same mention if they overlap. F1 is also Dice's coefficient, the paper's measure of agreement.

>>> true = Commentary("Neri tira", (Span("Player", 0, 4), Span("Kick.Shot", 5, 9)))
>>> result = evaluate([true], [Commentary("Neri tira", (Span("Kick.Pass", 5, 9),))])
>>> result.events.score().f1, result.subcategories.score().f1, result.entities.score().recall
(1.0, 0.0, 0.0)
"""

from collections import Counter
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
    result = Evaluation(*(Confusion(Counter(), OUTSIDE) for _ in range(5)))
    for number, (true, other) in enumerate(zip(truth, found), 1):
        if true.text != other.text:
            raise ValueError(f"expected the same commentaries on both sides, but the texts of number {number} differ")
        shared = {}  # from the other side's index of a span to the true side's
        for i, j in _pair_up(true.spans, other.spans):
            a, b = (None if k is None else side.spans[k] for side, k in ((true, i), (other, j)))
            layer = result.events if any(span and span.is_event for span in (a, b)) else result.entities
            layer.counts[a.category if a else OUTSIDE, b.category if b else OUTSIDE] += 1
            if a and b and a.category == b.category:
                shared[j] = i
                if a.label != a.category:
                    result.subcategories.counts[a.label, b.label] += 1
        _count_links(true, other, shared, result)
    return result


def _pair_up(true: Sequence[Span], found: Sequence[Span]) -> list[tuple[int | None, int | None]]:
    """Indices of spans of one layer that overlap, each used once and those of one category first; then the rest."""
    covering = {place: j for j, span in enumerate(found) for place in range(span.start, span.end)}
    touching = {(i, covering[k]) for i, span in enumerate(true) for k in range(span.start, span.end) if k in covering}
    overlaps = sorted(
        (true[i].category != found[j].category, i, j) for i, j in touching if true[i].is_event == found[j].is_event
    )
    free_true, free_found = set(range(len(true))), set(range(len(found)))
    pairs: list[tuple[int | None, int | None]] = []
    for _, i, j in overlaps:
        if i in free_true and j in free_found:
            free_true.remove(i)
            free_found.remove(j)
            pairs.append((i, j))
    return pairs + [(i, None) for i in free_true] + [(None, j) for j in free_found]


def _count_links(true: Commentary, found: Commentary, shared: dict[int | None, int | None], result: Evaluation) -> None:
    ours = {(link.event, link.argument, link.role) for link in true.links}
    theirs = {  # a span that the true side lacks gets a negative index
        (shared.get(link.event, ~link.event), shared.get(link.argument, ~link.argument), link.role)
        for link in found.links
    }
    both_marked = set(shared.values())
    for link in ours | theirs:
        outcome = link[2] if link in ours else OUTSIDE, link[2] if link in theirs else OUTSIDE
        result.links.counts[outcome] += 1
        if {link[0], link[1]} <= both_marked:
            result.links_on_shared_spans.counts[outcome] += 1
