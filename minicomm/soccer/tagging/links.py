"""Argument links: an SVM gives each pair of an event and a nearby span one of the four roles, or none.

The paper annotates these links and leaves their detection as future work. In place of a parse, the features read an
outline of the commentary, which keeps its spans and grammatical words: "Neri apre bene per Galli" is
"Player Event per Player". In the templates, `e_` marks a cell of the event's `_mention` and `c_` the candidate's.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from minicomm.learning.sequence.features import Features, window_features
from minicomm.learning.sequence.tagger import Tagger, fit_weights
from minicomm.methods import DEFAULT, Methods
from minicomm.soccer.languages import Token
from minicomm.soccer.schema import OUTSIDE, Commentary, Link, Span
from minicomm.soccer.tagging.words import Sentences, Word, covered

BEFORE, AFTER = 8, 5  # candidate spans on each side of an event, which keeps the work linear in the text
C = 0.03
MIN_SCORE = -0.25  # below 0, since rival candidates share out the evidence for a role
OUTLINED = ("grammar", "verb")  # the groups of words that an outline keeps, but for these:
SILENT = {f"grammar.{name}" for name in ("article", "article_or_object", "degree", "now", "number", "ordinal")}
PRONOUNS = {f"grammar.{name}" for name in ("possessive", "subject", "object", "relative", "it")}
OUTLINE_TEMPLATES = (  # all that a model of format 1 or 2 has
    *("place", "place e_label", "place e_category", "place e_stem", "place e_form", "place e_category e_form"),
    *("place c_marker", "place c_marker e_label", "place c_marker e_category", "place c_marker e_stem"),
    *("place c_label e_label", "place c_label c_marker", "place c_label e_category breaks"),
    *("place c_before", "place c_after", "place c_before c_after", "place c_left", "place c_right", "place c_form"),
    *("place e_left", "place e_right", "place e_before", "place e_after", "place e_after e_label"),
    *("place distance", "place breaks", "place events", "place breaks events c_marker", "distance e_label c_category"),
    *("path", "path e_label", "path e_category", "path e_form", "path e_stem", "path c_marker", "path e_before"),
    *("place opening", "place closing", "place opening e_category", "place closing e_category"),
    *("place rival", "place rival e_label", "place rival c_marker", "place nearer", "place nearer c_marker"),
)
TEMPLATES = (
    *OUTLINE_TEMPLATES,
    *("place e_label c_previous", "place e_label c_next", "place e_label e_previous", "place e_label e_next"),
    *("place c_previous c_next", "chain e_label c_label", "place e_pronoun c_marker", "place e_pronoun e_label"),
    *("place e_kind c_marker", "place c_kind e_label", "place c_stem e_label", "place e_stem e_after"),
    *("place c_before2", "place c_after2", "place c_before2 c_before", "place c_after c_after2"),
    *("place e_before2", "place e_after2", "words c_category", "words e_label c_category"),
)

Cells = dict[str, str]  # by the name of their column


class Linker(NamedTuple):
    """A trained model, and the templates that it was trained on."""

    classifier: Tagger
    templates: Sequence[str] = TEMPLATES

    def find(self, sentences: Sentences, spans: Sequence[Sequence[Span]]) -> list[tuple[Link, ...]]:
        """The links among each commentary's spans. The best go first, and an event fills each role once."""
        pairs, features = _pair_features(sentences, spans, self.templates)
        roles, scores = self.classifier.classes, self.classifier.tag(features).scores
        rows, columns = np.nonzero((scores > MIN_SCORE) & (roles != OUTSIDE))
        links: list[list[Link]] = [[] for _ in spans]
        taken: set[object] = set()
        for best in np.argsort(-scores[rows, columns], kind="stable"):
            (owner, event, argument), role = pairs[rows[best]], str(roles[columns[best]])
            if taken.isdisjoint(claims := [(owner, event, role), (owner, event, argument)]):
                taken.update(claims)
                links[owner].append(Link(event, argument, role))
        return [tuple(sorted(found, key=lambda link: (link.event, link.role))) for found in links]


def train_links(sentences: Sentences, corpus: Sequence[Commentary], methods: Methods = DEFAULT) -> Linker:
    """Learn the links of the corpus, which `sentences` describes."""
    pairs, features = _pair_features(sentences, [commentary.spans for commentary in corpus], TEMPLATES)
    roles = {(i, link.event, link.argument): link.role for i, item in enumerate(corpus) for link in item.links}
    labels = [roles.get(pair, OUTSIDE) for pair in pairs] or [OUTSIDE]
    return Linker(fit_weights(features, labels, C, None, methods.train_svm))


def _pair_features(
    sentences: Sentences, spans: Sequence[Sequence[Span]], templates: Sequence[str]
) -> tuple[list[tuple[int, int, int]], Features]:
    """Each pair's commentary, event and candidate, and its features: to the templates, it is a one-token sentence."""
    pairs, rows = [], []
    for owner, (tokens, words, own) in enumerate(zip(sentences.tokens, sentences.words, spans, strict=True)):
        for event, candidate, row in _describe_pairs(tokens, words, own):
            pairs.append((owner, event, candidate))
            rows.append(row)
    columns: dict[str, list[str]] = {}
    for prefix, parts in zip(("e_", "c_", ""), zip(*rows)):
        columns |= {prefix + name: [part[name] for part in parts] for name in parts[0]}
    return pairs, window_features(columns, [1] * len(rows), templates)


def _describe_pairs(
    tokens: list[Token], words: list[Word], spans: Sequence[Span]
) -> Iterator[tuple[int, int, tuple[Cells, Cells, Cells]]]:
    """Each event and each of its candidates, with the cells of the one, of the other, and of the pair."""
    extents = {i: extent for i, span in enumerate(spans) if (extent := covered(tokens, span))}
    order = sorted(extents, key=lambda i: extents[i].start)
    outline = [word.group if word.group.startswith(OUTLINED) and word.group not in SILENT else "" for word in words]
    for i, extent in extents.items():
        outline[extent.start : extent.stop] = [_type(spans[i])] + [""] * (len(extent) - 1)
    labels = ["", *(spans[i].label for i in order), ""]
    mentions = {i: _mention(labels[rank : rank + 3], extents[i], words, outline) for rank, i in enumerate(order)}
    for rank, e in enumerate(order):
        left, right = order[max(rank - BEFORE, 0) : rank][::-1], order[rank + 1 : rank + 1 + AFTER]  # nearest first
        for side, candidates, others in (("<", left, right), (">", right, left)) if spans[e].is_event else ():
            rivals = [mentions[i] for i in others[:2]]
            for count, c in enumerate(candidates):
                gap = slice(min(extents[e].stop, extents[c].stop), max(extents[e].start, extents[c].start))
                passed = [mentions[i] for i in candidates[:count]]
                pair = _pair(side, _type(spans[c]), outline[gap], words[gap], passed, rivals)
                yield e, c, (mentions[e], mentions[c], pair)


def _type(span: Span) -> str:
    return "Event" if span.is_event else span.label


def _mention(labels: list[str], extent: range, words: list[Word], outline: list[str]) -> Cells:
    """What is known of one span alone. `labels` are those of the span before, of itself, and of the one after."""
    head, before = words[extent.start], words[max(extent.start - 5, 0) : extent.start][::-1]
    after = words[extent.stop : extent.stop + 2]
    left = [step for step in outline[max(extent.start - 6, 0) : extent.start] if step]
    right = [step for step in outline[extent.stop : extent.stop + 6] if step]
    return {
        "previous": labels[0],
        "label": labels[1],
        "next": labels[2],
        "category": labels[1].partition(".")[0],
        "stem": head.stem,
        "kind": head.kind,
        "form": f"{before[0].group if before else ''} {head.ending}",  # tells noun from verb, and active from passive
        "marker": left[-1] if left else "grammar.stop",  # the word that introduces it, past any article or adjective
        "pronoun": next((word.word for word in before if word.group in PRONOUNS), ""),  # the nearest before it
        "before": before[0].word if before else ".",
        "after": after[0].word if after else ".",
        "before2": before[1].stem if before[1:] else "",
        "after2": after[1].stem if after[1:] else "",
        "left": " ".join(left[-2:]),  # the outline of what precedes it
        "right": " ".join(right[:2]),
    }


def _pair(side: str, kind: str, gap: list[str], words: list[Word], passed: list[Cells], rivals: list[Cells]) -> Cells:
    """How a candidate stands to an event. `gap`, `words` and `passed` lie between, and `rivals` on its other side."""
    steps = [step for step in (gap[::-1] if side == "<" else gap) if step]  # the outline, from the event outwards
    return {
        "place": f"{side}{kind}{min(steps.count(kind), 3)}",  # with the number of its type that stand nearer
        "distance": f"{side}{len(gap).bit_length()}",
        "breaks": f"{min(steps.count('grammar.stop'), 2)}{min(steps.count('grammar.comma'), 2)}",
        "events": str(min(steps.count("Event"), 2)),
        "path": " ".join([side, kind, *steps[:6]]),
        "opening": " ".join(steps[:2]),
        "closing": " ".join(steps[-2:]),
        # how two other players are introduced: the nearest across the event, and the last before the candidate
        "rival": next((f"{rank}{span['marker']}" for rank, span in enumerate(rivals) if span["label"] == "Player"), ""),
        "nearer": next((span["marker"] for span in reversed(passed) if span["label"] == "Player"), ""),
        "chain": side + " ".join(span["label"] for span in passed[:4]),
        "words": side + (" ".join(word.stem for word in words) if len(words) <= 4 else "many"),
    }
