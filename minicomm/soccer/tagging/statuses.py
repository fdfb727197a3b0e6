"""Status: whether an event happened, or was denied, wished for, disallowed or recalled.

A linear SVM reads the words around each event. The near ones carry negation and modality ("not to be booked",
"cerca il gol"). The far ones tell a report from a summary, and a goal from a goal that is ruled out.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from minicomm.learning.sequence.features import Features
from minicomm.learning.svm.hashed import HashedSVM, train_hashed
from minicomm.methods import DEFAULT, Methods
from minicomm.soccer.schema import OUTSIDE, STATUSES, Commentary, Span
from minicomm.soccer.tagging.words import Sentences, covered

TEMPLATES = (
    *("event", "event word", "event ending", "event case", "event opening", "event tone", "event others"),
    *("word[-1]", "word[-2] word[-1]", "event word[-1]", "event word[1]", "event kind[-1] kind[1]", "word[-1] word"),
    *("event kind[-2] kind[-1]", "event kind[1] kind[2]", "event opening tone", "event ending tone"),
    *("stem[-4..-1]", "event stem[-5..-1]", "event kind[-4..-1]", "event stem[1..4]"),
    *("event stem[-20..-6]", "event stem[5..20]", "event event[-25..-1]", "event event[1..25]"),
)
OFFICIALS = {f"RefereeDecision.{name}" for name in ("Offside", "Whistle", "Other", "Substitution")}  # change a reading
C = 0.1


def train_statuses(sentences: Sentences, corpus: Sequence[Commentary], methods: Methods = DEFAULT) -> HashedSVM:
    """Learn the statuses of the corpus, which `sentences` describes."""
    events, features = _event_features(sentences, [commentary.spans for commentary in corpus])
    statuses = [corpus[owner].spans[i].status for owner, i in events]
    return train_hashed(features.keys, features.values, statuses or STATUSES[:1], C, train_svm=methods.train_svm)


def find_statuses(model: HashedSVM, sentences: Sentences, spans: Sequence[Sequence[Span]]) -> list[tuple[Span, ...]]:
    """Each commentary's spans, with a status on every event."""
    events, features = _event_features(sentences, spans)
    best = model.scores(features.keys, features.values).argmax(axis=1)
    found = [list(own) for own in spans]
    for (owner, i), status in zip(events, model.svm.classes[best].tolist()):
        found[owner][i] = replace(found[owner][i], status=status)
    return [tuple(own) for own in found]


def _event_features(sentences: Sentences, spans: Sequence[Sequence[Span]]) -> tuple[list[tuple[int, int]], Features]:
    """Each event's commentary and index, and the features of its first token."""
    events, rows = [], []
    columns: dict[str, list[str]] = {"event": [], "opening": [], "tone": [], "others": []}
    for owner, (tokens, words, own) in enumerate(zip(sentences.tokens, sentences.words, spans, strict=True)):
        heads = {head: i for i, span in enumerate(own) if span.is_event for head in covered(tokens, span)[:1]}
        events += [(owner, i) for i in heads.values()]
        rows += [len(columns["event"]) + head for head in heads]
        forms = [word.form for word in words]
        officials = sorted({own[i].label for i in heads.values()} & OFFICIALS)
        columns["event"] += [own[heads[i]].label if i in heads else OUTSIDE for i in range(len(words))]
        columns["opening"] += [word.kind for word in words[:1]] * len(words)
        columns["tone"] += [f"{'!' in forms} {any(' True ' in word.case for word in words[:2])}"] * len(words)
        columns["others"] += [" ".join(officials)] * len(words)
    features = sentences.features(TEMPLATES, **columns)
    return events, replace(features, keys=features.keys[rows], lengths=np.ones(len(rows), int))
