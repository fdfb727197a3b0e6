"""Events: each token gets one of the six categories or none (Minard et al. 2016, Section 5.3), then a subcategory.

No feature depends on a label of another layer, so a pool's features are computed once for all of active learning.

>>> from minicomm.soccer.languages import load_language
>>> from minicomm.soccer.tagging.words import learn_vocabulary
>>> pool = [Commentary("Neri tira", (Span("Kick.Shot", 5, 9),)), Commentary("Oggi piove forte")]
>>> pool.append(Commentary("Galli tira"))
>>> texts = [commentary.text for commentary in pool]
>>> sentences = learn_vocabulary(load_language("it"), texts).read(texts)
>>> features, labels = event_features(sentences), event_labels(sentences, pool)
>>> model = train_events(features.take([0, 1]), labels[features.rows([0, 1])])
>>> [[(span.label, span.start) for span in spans] for spans in model.find(sentences.take([2]), features.take([2]))]
[[('Kick.Shot', 6)]]
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from minicomm.learning.arrays import Floats
from minicomm.learning.sequence.features import Features
from minicomm.learning.sequence.tagger import Tagger, fit_tagger
from minicomm.learning.svm.hashed import HashedSVM, train_hashed
from minicomm.methods import DEFAULT, Methods
from minicomm.soccer.schema import OUTSIDE, Commentary, Span
from minicomm.soccer.tagging.words import Sentences, covered

TEMPLATES = (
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
C_CATEGORY = 0.05
C_SUBCATEGORY = 0.3


@dataclass(frozen=True)
class EventTagger:
    """`tagger` finds the categories, and `subcategories` chooses among a category's labels."""

    tagger: Tagger
    subcategories: HashedSVM

    def choose(self, sentences: Sentences, features: Features) -> tuple[NDArray[np.str_], Floats]:
        """Each token's category, and that category's probability."""
        classes, probabilities = self.tagger.classes, self.tagger.tag(features).probabilities
        best = (probabilities * np.where(classes == OUTSIDE, 1, sentences.language.class_weight)).argmax(axis=1)
        return classes[best], probabilities[np.arange(len(best)), best]

    def find(self, sentences: Sentences, features: Features) -> list[list[Span]]:
        """The events of each commentary. An event's confidence is the probability of its category."""
        chosen, confidence = self.choose(sentences, features)
        rows, labels = np.flatnonzero(chosen != OUTSIDE), self.subcategories.svm.classes
        scores = self.subcategories.scores(features.keys[rows], features.values)
        scores[chosen[rows, None] != categories(labels)] = -np.inf
        tokens = [(owner, token) for owner, own in enumerate(sentences.tokens) for token in own]
        found: list[list[Span]] = [[] for _ in sentences.tokens]
        for row, label in zip(rows.tolist(), labels[scores.argmax(axis=1)].tolist()):
            owner, token = tokens[row]
            found[owner].append(Span(label, token.start, token.end, float(confidence[row])))
        return found


def event_features(sentences: Sentences) -> Features:
    """The features of every token, with its entry in the gazetteer if the language pack has one."""
    plain = sentences.features(TEMPLATES)
    if not sentences.language.phrases:
        return plain
    entries, lists = sentences.entries(), cache(sentences.language.lists)
    more = sentences.features(
        GAZETTEER_TEMPLATES,
        cue=[" ".join(entry) for entry in entries],  # a column's name is hashed, so stored models fix it
        odds=[odds for odds, _ in entries],
        listed=[str(lists(word.word)) for words in sentences.words for word in words],  # or known only by its looks
    )
    values = np.append(sentences.language.other_features * plain.values, more.values)
    return replace(plain, keys=np.hstack([plain.keys, more.keys]), values=values)


def event_labels(sentences: Sentences, corpus: Sequence[Commentary]) -> NDArray[np.str_]:
    """The full label of every token. An event of several words is marked on its first."""
    labels = []
    for tokens, commentary in zip(sentences.tokens, corpus, strict=True):
        heads = {head: span.label for span in commentary.events for head in covered(tokens, span)[:1]}
        labels += [heads.get(i, OUTSIDE) for i in range(len(tokens))]
    return np.array(labels, dtype=str)


def categories(labels: NDArray[np.str_]) -> NDArray[np.str_]:
    """The labels without their subcategories: the paper's seven classes."""
    return np.array([label.partition(".")[0] for label in labels.tolist()], dtype=str)


def train_events(
    features: Features, labels: NDArray[np.str_], start: EventTagger | None = None, methods: Methods = DEFAULT
) -> EventTagger:
    """Learn from `event_features` and `event_labels`. `start`, a model of some of the same commentaries, saves time."""
    tagger = fit_tagger(features, categories(labels), C_CATEGORY, start.tagger if start else None, methods.train_svm)
    rows = np.flatnonzero(labels != OUTSIDE) if (labels != OUTSIDE).any() else np.arange(1)
    earlier = start.subcategories if start else None
    finer = train_hashed(features.keys[rows], features.values, labels[rows], C_SUBCATEGORY, earlier, methods.train_svm)
    return EventTagger(tagger, finer)
