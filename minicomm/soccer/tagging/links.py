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
from minicomm.soccer.schema import OUTSIDE, Commentary, Link, Span
from minicomm.soccer.tagging.words import Sentences, Word, covered

BEFORE, AFTER = 8, 5  # candidate spans on each side of an event, which keeps the work linear in the text
C = 0.03
MIN_SCORE = -0.25  # below 0, since rival candidates share out the evidence for a role
SILENT = {f"grammar.{name}" for name in ("article", "article_or_object", "degree", "now", "number", "ordinal")}
PRONOUNS = {f"grammar.{name}" for name in ("possessive", "subject", "object", "relative", "it")}


class Mention(NamedTuple):
    """What is known of one span, apart from any pair."""

    label: str
    category: str
    stem: str
    kind: str
    form: str  # noun or verb, active or passive: the group of the word before, and the ending
    marker: str  # the grammatical word that introduces it, past any article or adjective
    pronoun: str  # the nearest in the five words before it
    before: str
    after: str
    before2: str
    after2: str
    left: str  # the outline of what precedes it
    right: str
    previous: str  # the label of the span before it
    next: str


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
    chain: str  # the labels of the spans between them
    words: str  # the stems between them, if they are few


COLUMNS = [f"{side}_{name}" for side in "ec" for name in Mention._fields] + list(Pair._fields)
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


class Linker(NamedTuple):
    """A trained model, and the templates that it was trained on."""

    classifier: HashedSVM
    templates: Sequence[str] = TEMPLATES

    def find(self, sentences: Sentences, spans: Sequence[Sequence[Span]]) -> list[tuple[Link, ...]]:
        """The links among each commentary's spans. The best go first, and an event fills each role once."""
        pairs, features = _pair_features(sentences, spans, self.templates)
        roles, scores = self.classifier.svm.classes, self.classifier.scores(features.keys, features.values)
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
    y = [roles.get(pair, OUTSIDE) for pair in pairs] or [OUTSIDE]
    return Linker(train_hashed(features.keys, features.values, y, C, train_svm=methods.train_svm))


def _pair_features(
    sentences: Sentences, spans: Sequence[Sequence[Span]], templates: Sequence[str]
) -> tuple[list[tuple[int, int, int]], Features]:
    """Each pair's commentary, event and candidate, and its features: to the templates, it is a one-token sentence."""
    pairs, rows = [], []
    for owner, (tokens, words, own) in enumerate(zip(sentences.tokens, sentences.words, spans, strict=True)):
        for event, candidate, row in _describe_pairs(tokens, words, own):
            pairs.append((owner, event, candidate))
            rows.append(row)
    columns = {name: [row[j] for row in rows] for j, name in enumerate(COLUMNS)}
    return pairs, window_features(columns, [1] * len(rows), templates)


def _describe_pairs(
    tokens: list[Token], words: list[Word], spans: Sequence[Span]
) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """Each event, each of its candidates, and the cells of their row."""
    extents = {i: extent for i, span in enumerate(spans) if (extent := covered(tokens, span))}
    order = sorted(extents, key=lambda i: extents[i].start)
    outline, labels = [_step(word) for word in words], ["", *(spans[i].label for i in order), ""]
    for i, extent in extents.items():
        outline[extent.start : extent.stop] = [_type(spans[i])] + [""] * (len(extent) - 1)
    mentions = {i: _mention(labels[rank : rank + 3], extents[i], words, outline) for rank, i in enumerate(order)}
    for rank, e in enumerate(order):
        left, right = order[max(rank - BEFORE, 0) : rank][::-1], order[rank + 1 : rank + 1 + AFTER]  # nearest first
        for side, candidates, others in (("<", left, right), (">", right, left)) if spans[e].is_event else ():
            rivals = [mentions[i] for i in others[:2]]
            for count, c in enumerate(candidates):
                gap = slice(min(extents[e].stop, extents[c].stop), max(extents[e].start, extents[c].start))
                passed = [mentions[i] for i in candidates[:count]]
                pair = _pair(side, _type(spans[c]), outline[gap], words[gap], passed, rivals)
                yield e, c, (*mentions[e], *mentions[c], *pair)


def _pair(
    side: str, kind: str, gap: list[str], words: list[Word], passed: list[Mention], rivals: list[Mention]
) -> Pair:
    """`gap`, `words` and `passed` lie between the two spans. `rivals` stand on the event's other side."""
    steps = [step for step in (gap[::-1] if side == "<" else gap) if step]
    return Pair(
        place=f"{side}{kind}{min(steps.count(kind), 3)}",
        distance=f"{side}{len(gap).bit_length()}",
        breaks=f"{min(steps.count('grammar.stop'), 2)}{min(steps.count('grammar.comma'), 2)}",
        events=str(min(steps.count("Event"), 2)),
        path=" ".join([side, kind, *steps[:6]]),
        opening=" ".join(steps[:2]),
        closing=" ".join(steps[-2:]),
        rival=next((f"{rank}{rival.marker}" for rank, rival in enumerate(rivals) if rival.label == "Player"), ""),
        nearer=next((mention.marker for mention in reversed(passed) if mention.label == "Player"), ""),
        chain=side + " ".join(mention.label for mention in passed[:4]),
        words=side + (" ".join(word.stem for word in words) if len(words) <= 4 else "many"),
    )


def _type(span: Span) -> str:
    return "Event" if span.is_event else span.label


def _step(word: Word) -> str:
    """A word's part in the outline of a sentence: its grammatical class, "verb", or nothing."""
    return word.group if word.group.startswith(("grammar", "verb")) and word.group not in SILENT else ""


def _mention(labels: list[str], extent: range, words: list[Word], outline: list[str]) -> Mention:
    """`labels` are those of the span before, of the span itself, and of the one after."""
    head, before = words[extent.start], words[max(extent.start - 5, 0) : extent.start][::-1]
    after = words[extent.stop : extent.stop + 2]
    left = [step for step in outline[max(extent.start - 6, 0) : extent.start] if step]
    right = [step for step in outline[extent.stop : extent.stop + 6] if step]
    return Mention(
        label=labels[1],
        category=labels[1].partition(".")[0],
        stem=head.stem,
        kind=head.kind,
        form=f"{before[0].group if before else ''} {head.ending}",
        marker=left[-1] if left else "grammar.stop",
        pronoun=next((word.word for word in before if word.group in PRONOUNS), ""),
        before=before[0].word if before else ".",
        after=after[0].word if after else ".",
        before2=before[1].stem if before[1:] else "",
        after2=after[1].stem if after[1:] else "",
        left=" ".join(left[-2:]),
        right=" ".join(right[:2]),
        previous=labels[0],
        next=labels[2],
    )
