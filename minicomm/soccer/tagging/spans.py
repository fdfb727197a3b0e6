"""The spans of a commentary: its events, whether each one happened, and its entities. Each is a use of the tagger.

Events. Each token gets one of the six categories or none (Minard et al. 2016, Section 5.3), then a subcategory. No
feature depends on a label of another layer, so a pool's features are computed once for all of active learning.

Statuses. The words near an event carry negation and modality ("not to be booked", "cerca il gol"). The far ones tell
a report from a summary, and a goal from a goal that is ruled out.

Entities. Each token begins a player, team, referee or coach, or is inside one, or outside.

>>> from minicomm.soccer.languages import load_language
>>> from minicomm.soccer.tagging.words import learn_vocabulary
>>> pool = [Commentary("Neri tira", (Span("Kick.Shot", 5, 9),)), Commentary("Oggi piove forte")]
>>> texts = [commentary.text for commentary in pool]
>>> vocabulary = learn_vocabulary(load_language("it"), texts)
>>> seen, new = vocabulary.read(texts), vocabulary.read(["Galli tira"])
>>> [[event]] = train_events(event_features(seen), event_labels(seen, pool)).find(new, event_features(new))
>>> event.label, event.start
('Kick.Shot', 6)
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minicomm.arrays import Floats
from minicomm.learning.sequence.features import Features
from minicomm.learning.sequence.tagger import Tagger, fit_tagger, fit_weights
from minicomm.methods import DEFAULT, Methods
from minicomm.soccer.languages import Token
from minicomm.soccer.schema import OUTSIDE, STATUSES, Commentary, Span
from minicomm.soccer.tagging.words import NAME, Sentences, covered

EVENT_TEMPLATES = (
    # the word itself, and its window
    *("word", "stem", "prefix", "suffix", "ending", "kind", "kinds", "group", "kind ending"),
    *("word[-2]", "word[-1]", "word[1]", "word[2]", "kind[-2]", "kind[-1]", "kind[1]", "kind[2]"),
    # the word with a neighbour, from particular to general
    *("word[-1] word", "word word[1]", "word[-1] stem", "stem word[1]", "stem word[2]"),
    *("kind[-1] stem", "stem kind[1]"),
    *("kind[-2] kind", "kind[-1] kind", "kind kind[1]", "kind kind[2]", "group[-1] ending", "ending group[1]"),
    *("group[-1] group group[1]", "kind[-2] kind[-1] group", "group kind[1] kind[2]"),
    # the word with anything near it: "sends ... cross" is no event, but "sends ... ball" is
    *("kind kind[1..6]", "kind[-5..-1] kind", "stem kind[1..5]", "kind[-4..-1] stem"),
    *("label[-1] group", "label[-2] group"),
)
GAZETTEER_TEMPLATES = ("cue", "odds", "cue stem", "cue kind", "cue listed", "odds listed")
STATUS_TEMPLATES = (
    *("event", "event word", "event ending", "event case", "event opening", "event tone", "event others"),
    *("word[-1]", "word[-2] word[-1]", "event word[-1]", "event word[1]", "event kind[-1] kind[1]", "word[-1] word"),
    *("event kind[-2] kind[-1]", "event kind[1] kind[2]", "event opening tone", "event ending tone"),
    *("stem[-4..-1]", "event stem[-5..-1]", "event kind[-4..-1]", "event stem[1..4]"),
    *("event stem[-20..-6]", "event stem[5..20]", "event event[-25..-1]", "event event[1..25]"),
)
ENTITY_TEMPLATES = (
    *("form", "form[-1]", "form[1]", "stem", "suffix", "kind", "kinds", "kind shape", "cluster shape"),
    *("word[-1] word", "word word[1]", "word[-2] shape", "word[-1] shape", "shape word[1]", "shape word[2]"),
    *("kind[-1] kind", "kind kind[1]", "kind[-2] kind[-1] kind", "kind kind[1] kind[2]", "kind[-1] kind kind[1]"),
    *("group[-1] shape", "shape group[1]", "shape[-1] shape shape[1]", "ending[-1] shape", "shape ending[1]"),
    *("case", "case tail", "case kind", "group[-1] case", "case group[1]", "group[-1] case group[1]", "case kind[1]"),
    *("kind[-4..-1] kind", "kind kind[1..4]"),
    *("label[-1]", "label[-1] case", "label[-1] kind", "label[-2] word[-1] shape"),
)
OFFICIALS = {f"RefereeDecision.{name}" for name in ("Offside", "Whistle", "Other", "Substitution")}  # change a status
C_CATEGORY, C_SUBCATEGORY, C_STATUS, C_ENTITY = 0.05, 0.3, 0.1, 0.1
DISGUISE_EVERY = 8  # names of players

Spans = Sequence[Sequence[Span]]  # of each commentary


class EventTagger(NamedTuple):
    """`tagger` finds the categories, and `subcategories` chooses among a category's labels."""

    tagger: Tagger
    subcategories: Tagger

    def choose(self, sentences: Sentences, features: Features) -> tuple[NDArray[np.str_], Floats]:
        """Each token's category, and that category's probability."""
        classes, probabilities = self.tagger.classes, self.tagger.tag(features).probabilities
        best = (probabilities * np.where(classes == OUTSIDE, 1, sentences.language.class_weight)).argmax(axis=1)
        return classes[best], probabilities[np.arange(len(best)), best]

    def find(self, sentences: Sentences, features: Features) -> list[list[Span]]:
        """The events of each commentary. An event's confidence is the probability of its category."""
        chosen, confidence = self.choose(sentences, features)
        rows, labels = np.flatnonzero(chosen != OUTSIDE), self.subcategories.classes
        scores = self.subcategories.tag(features.tokens(rows)).scores
        scores[chosen[rows, None] != categories(labels)] = -np.inf
        full = chosen.astype(object)
        full[rows] = labels[scores.argmax(axis=1)]
        return sentences.spans(full.tolist(), confidence.tolist())


def train_events(
    features: Features, labels: NDArray[np.str_], start: EventTagger | None = None, methods: Methods = DEFAULT
) -> EventTagger:
    """Learn from `event_features` and `event_labels`. `start`, a model of some of the same commentaries, saves time."""
    coarse, fine = start or (None, None)
    rows = np.flatnonzero(labels != OUTSIDE)
    return EventTagger(
        fit_tagger(features, categories(labels), C_CATEGORY, coarse, methods.train_svm),
        fit_weights(features.tokens(rows), labels[rows].tolist() or [OUTSIDE], C_SUBCATEGORY, fine, methods.train_svm),
    )


def event_features(sentences: Sentences) -> Features:
    """The features of every token, with its entry in the gazetteer if the language pack has one."""
    plain = sentences.features(EVENT_TEMPLATES)
    if not sentences.language.phrases:
        return plain
    entries = sentences.entries()
    cue, odds = [" ".join(entry) for entry in entries], [odds for odds, _ in entries]
    more = sentences.features(GAZETTEER_TEMPLATES, cue=cue, odds=odds)  # names are hashed, so stored models fix them
    values = np.append(sentences.language.other_features * plain.values, more.values)
    return replace(plain, keys=np.hstack([plain.keys, more.keys]), values=values)


def event_labels(sentences: Sentences, corpus: Sequence[Commentary]) -> NDArray[np.str_]:
    """The full label of every token."""
    events = _token_events(sentences, [commentary.spans for commentary in corpus])
    return np.array([event.label if event else OUTSIDE for event in events], dtype=str)


def categories(labels: NDArray[np.str_]) -> NDArray[np.str_]:
    """The labels without their subcategories: the paper's seven classes."""
    return np.array([label.partition(".")[0] for label in labels.tolist()], dtype=str)


def _token_events(sentences: Sentences, spans: Spans) -> list[Span | None]:
    """The event of every token, if it has one. An event of several words is marked on its first."""
    events: list[Span | None] = []
    for tokens, own in zip(sentences.tokens, spans, strict=True):
        heads = {head: span for span in own if span.is_event for head in covered(tokens, span)[:1]}
        events += map(heads.get, range(len(tokens)))
    return events


def train_statuses(sentences: Sentences, corpus: Sequence[Commentary], methods: Methods = DEFAULT) -> Tagger:
    """Learn the statuses of the corpus, which `sentences` describes."""
    events, features = _status_features(sentences, [commentary.spans for commentary in corpus])
    return fit_weights(features, [event.status for event in events] or STATUSES[:1], C_STATUS, None, methods.train_svm)


def find_statuses(tagger: Tagger, sentences: Sentences, spans: Spans) -> list[tuple[Span, ...]]:
    """Each commentary's spans, which are in order, with a status on every event."""
    statuses = iter(tagger.tag(_status_features(sentences, spans)[1]).labels.tolist())
    return [tuple(replace(span, status=next(statuses)) if span.is_event else span for span in own) for own in spans]


def _status_features(sentences: Sentences, spans: Spans) -> tuple[list[Span], Features]:
    """The events, and the features of their tokens. Three columns describe the whole commentary."""
    opening, tone, others = [], [], []
    for words, own in zip(sentences.words, spans):
        exclaims, shouts = any(word.form == "!" for word in words), any(" True " in word.case for word in words[:2])
        opening += [word.kind for word in words[:1]] * len(words)
        tone += [f"{exclaims} {shouts}"] * len(words)
        others += [" ".join(sorted({span.label for span in own} & OFFICIALS))] * len(words)
    events = _token_events(sentences, spans)
    labels = [event.label if event else OUTSIDE for event in events]
    features = sentences.features(STATUS_TEMPLATES, event=labels, opening=opening, tone=tone, others=others)
    return list(filter(None, events)), features.tokens([row for row, event in enumerate(events) if event])


def entity_labels(tokens: Sequence[Token], commentary: Commentary) -> list[str]:
    """The label of each token of a commentary."""
    labels = [OUTSIDE] * len(tokens)
    for span in commentary.entities:
        for count, i in enumerate(covered(tokens, span)):
            labels[i] = ("I-" if count else "B-") + span.label
    return labels


def train_entities(sentences: Sentences, corpus: Sequence[Commentary], methods: Methods = DEFAULT) -> Tagger:
    """Learn the entities of the corpus, which `sentences` describes."""
    labels = [label for pair in zip(sentences.tokens, corpus, strict=True) for label in entity_labels(*pair)]
    features = _disguised(sentences, labels).features(ENTITY_TEMPLATES)
    return fit_tagger(features, labels, C_ENTITY, train_svm=methods.train_svm)


def _disguised(sentences: Sentences, labels: list[str]) -> Sentences:
    """Some players renamed with ordinary words. Real ones are called Long, Rose or Neri: only context tells."""
    words = [word for sentence in sentences.words for word in sentence]
    ordinary = sorted({word for word in words if word.shape == "x" and not word.kinds})
    players = [i for i, word in enumerate(words) if labels[i] == "B-Player" and word.kind == NAME]
    rng = np.random.default_rng(0)
    for i in players[::DISGUISE_EVERY] if ordinary else []:
        words[i] = ordinary[rng.integers(len(ordinary))]._replace(shape=words[i].shape, case=words[i].case)
    stream = iter(words)
    return replace(sentences, words=[[next(stream) for _ in tokens] for tokens in sentences.tokens])
