"""Argument links: an SVM gives each pair of an event and a nearby span one of the four roles, or none.

The paper annotates these links and leaves their detection as future work. In place of a parse, the features read an
outline of the commentary, which keeps its spans and grammatical words: "Neri apre bene per Galli" is
"Player Event per Player". In the templates, `e_` marks the event's `Mention` and `c_` the candidate's.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from minicomm.learning.sequence.features import Features, window_features
from minicomm.learning.svm.hashed import HashedSVM, train_hashed
from minicomm.methods import DEFAULT, Methods
from minicomm.soccer.languages import Token
from minicomm.soccer.schema import ENTITIES, OUTSIDE, Commentary, Link, Span
from minicomm.soccer.tagging.words import Sentences, Word, covered

BEFORE, AFTER = 8, 5  # candidate spans on each side of an event, which keeps the work linear in the text
C = 0.05
MIN_SCORE = -0.25  # below 0, since rival candidates share out the evidence for a role
SILENT = {f"grammar.{name}" for name in ("article", "article_or_object", "degree", "now", "number", "ordinal")}


class Mention(NamedTuple):
    """What is known of one span, apart from any pair."""

    label: str
    category: str
    stem: str
    form: str  # noun or verb, active or passive: the group of the word before, and the ending
    marker: str  # the grammatical word that introduces it, past any article or adjective
    before: str
    after: str
    left: str  # the outline of what precedes it
    right: str


class Pair(NamedTuple):
    """How an event and a candidate stand to each other."""

    place: str  # the side, and how many spans of the candidate's type stand nearer
    distance: str
    breaks: str  # sentence ends and commas between them
    events: str  # between them
    path: str  # the outline of all that lies between them
    opening: str  # its two steps nearest to the event
    closing: str  # and to the candidate
    rival: str  # how the nearest player on the other side of the event is introduced
    nearer: str  # and the one between them, next to the candidate


TEMPLATES = (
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


def train_links(sentences: Sentences, corpus: Sequence[Commentary], methods: Methods = DEFAULT) -> HashedSVM:
    """Learn the links of the corpus, which `sentences` describes."""
    pairs, features = _pair_features(sentences, [commentary.spans for commentary in corpus])
    roles = {(i, link.event, link.argument): link.role for i, item in enumerate(corpus) for link in item.links}
    y = [roles.get(pair, OUTSIDE) for pair in pairs] or [OUTSIDE]
    return train_hashed(features.keys, features.values, y, C, train_svm=methods.train_svm)


def find_links(model: HashedSVM, sentences: Sentences, spans: Sequence[Sequence[Span]]) -> list[list[Link]]:
    """The links among each commentary's spans. The best go first, and an event fills each role once."""
    pairs, features = _pair_features(sentences, spans)
    scores = model.scores(features.keys, features.values) + model.svm.bias
    rows, columns = np.nonzero((scores > MIN_SCORE) & (model.svm.classes != OUTSIDE))
    links: list[list[Link]] = [[] for _ in spans]
    taken: set[tuple[int, int, int | str]] = set()
    for best in np.argsort(-scores[rows, columns], kind="stable"):
        (owner, event, argument), role = pairs[rows[best]], str(model.svm.classes[columns[best]])
        claims: set[tuple[int, int, int | str]] = {(owner, event, role), (owner, event, argument)}
        if taken.isdisjoint(claims):
            taken |= claims
            links[owner].append(Link(event, argument, role))
    return [sorted(found, key=lambda link: (link.event, link.role)) for found in links]


def _pair_features(
    sentences: Sentences, spans: Sequence[Sequence[Span]]
) -> tuple[list[tuple[int, int, int]], Features]:
    """Each pair's commentary, event and candidate, and its features: to the templates, it is a one-token sentence."""
    pairs, rows = [], []
    for owner, (tokens, words, own) in enumerate(zip(sentences.tokens, sentences.words, spans, strict=True)):
        for event, candidate, row in _describe_pairs(tokens, words, own):
            pairs.append((owner, event, candidate))
            rows.append(row)
    names = [f"{side}_{name}" for side in "ec" for name in Mention._fields] + list(Pair._fields)
    columns = {name: [row[j] for row in rows] for j, name in enumerate(names)}
    return pairs, window_features(columns, [1] * len(rows), TEMPLATES)


def _describe_pairs(
    tokens: list[Token], words: list[Word], spans: Sequence[Span]
) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """Each event, each of its candidates, and the cells of their row."""
    extents = {i: extent for i, span in enumerate(spans) if (extent := covered(tokens, span))}
    order = sorted(extents, key=lambda i: extents[i].start)
    outline = [_step(word) for word in words]
    for i, extent in extents.items():
        outline[extent.start : extent.stop] = [_type(spans[i].label)] + [""] * (len(extent) - 1)
    mentions = {i: _mention(spans[i], extent, words, outline) for i, extent in extents.items()}
    for rank, e in enumerate(order):
        if not spans[e].is_event:
            continue
        left, right = order[max(rank - BEFORE, 0) : rank][::-1], order[rank + 1 : rank + 1 + AFTER]  # nearest first
        for side, candidates, others in ("<", left, right), (">", right, left):
            rivals = [mentions[i] for i in others[:2]]
            for count, c in enumerate(candidates):
                if side == "<":
                    between = outline[extents[c].stop : extents[e].start][::-1]
                else:
                    between = outline[extents[e].stop : extents[c].start]
                pair = _pair(side, mentions[c], between, [mentions[i] for i in candidates[:count]], rivals)
                yield e, c, (*mentions[e], *mentions[c], *pair)


def _pair(side: str, candidate: Mention, between: list[str], passed: list[Mention], rivals: list[Mention]) -> Pair:
    """`between` and `passed` run from the event to the candidate. `rivals` stand on the event's other side."""
    kind, steps = _type(candidate.label), [step for step in between if step]
    return Pair(
        place=f"{side}{kind}{min(steps.count(kind), 3)}",
        distance=f"{side}{len(between).bit_length()}",
        breaks=f"{min(steps.count('grammar.stop'), 2)}{min(steps.count('grammar.comma'), 2)}",
        events=str(min(steps.count("Event"), 2)),
        path=" ".join([side, kind, *steps[:6]]),
        opening=" ".join(steps[:2]),
        closing=" ".join(steps[-2:]),
        rival=next((f"{rank}{rival.marker}" for rank, rival in enumerate(rivals) if rival.label == "Player"), ""),
        nearer=next((mention.marker for mention in reversed(passed) if mention.label == "Player"), ""),
    )


def _type(label: str) -> str:
    return label if label in ENTITIES else "Event"


def _step(word: Word) -> str:
    """A word's part in the outline of a sentence: its grammatical class, "verb", or nothing."""
    return word.group if word.group.startswith(("grammar", "verb")) and word.group not in SILENT else ""


def _mention(span: Span, extent: range, words: list[Word], outline: list[str]) -> Mention:
    head = words[extent.start]
    before = words[extent.start - 1] if extent.start else None
    left = [step for step in outline[max(extent.start - 6, 0) : extent.start] if step]
    right = [step for step in outline[extent.stop : extent.stop + 6] if step]
    return Mention(
        label=span.label,
        category=span.category,
        stem=head.stem,
        form=f"{before.group if before else ''} {head.ending}",
        marker=left[-1] if left else "grammar.stop",
        before=before.word if before else ".",
        after=words[extent.stop].word if extent.stop < len(words) else ".",
        left=" ".join(left[-2:]),
        right=" ".join(right[:2]),
    )
