"""The model behind the editor: it pre-annotates a pool, and learns from the corrections.

The paper starts from nothing, so its first commentaries come bare. Given a trained extractor to start from, we let that
one label each word until the annotator has overruled it on that word as often as not. From then on the word belongs to
the model trained on the corrections. So one correction reaches every like case, and nothing else is forgotten.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from minicomm.learning.active.loop import Prediction
from minicomm.learning.arrays import Floats
from minicomm.learning.sequence.features import Features
from minicomm.learning.sequence.tagger import Tagger
from minicomm.learning.svm.hashed import HashedSVM
from minicomm.soccer.languages import Token, load_language
from minicomm.soccer.schema import Commentary, Span
from minicomm.soccer.tagging.entities import find_entities, train_entities
from minicomm.soccer.tagging.events import EventTagger, categories, event_features, event_labels, train_events
from minicomm.soccer.tagging.extractor import Extractor
from minicomm.soccer.tagging.links import find_links, train_links
from minicomm.soccer.tagging.statuses import find_statuses, train_statuses
from minicomm.soccer.tagging.words import Sentences, covered, learn_vocabulary

GROWTH = 1.1  # entities and links steer no selection and take longer to learn, so they wait until the corpus grows so


@dataclass(frozen=True)
class _Events:
    model: EventTagger
    statuses: HashedSVM
    words: frozenset[str]  # on which the starting model was overruled


@dataclass(frozen=True)
class _Arguments:
    entities: Tagger
    words: frozenset[str]
    links: HashedSVM
    trained_on: int


class Suggester:
    """`learn` replaces each model in one step, so it can run in a thread beside `suggest`."""

    def __init__(self, commentaries: Sequence[Commentary], language: str, start: Extractor | None) -> None:
        texts = [commentary.text for commentary in commentaries]
        vocabulary = start.vocabulary if start else learn_vocabulary(load_language(language), texts)
        self.commentaries, self.sentences = commentaries, vocabulary.read(texts)
        self.words = [[token.word for token in tokens] for tokens in self.sentences.tokens]
        self._features = event_features(self.sentences)
        self._start = start
        self._events: _Events | None = None
        self._arguments: _Arguments | None = None

    def labels(self, index: int, commentary: Commentary) -> list[str]:
        """The event category of each token, in a labelled copy of the pool's commentary."""
        return [str(label) for label in categories(event_labels(self.sentences.take([index]), [commentary]))]

    def suggest(self, index: int) -> tuple[Commentary, Prediction]:
        """The pool's commentary with spans and links, and the prediction that a correction is held against."""
        sentence, start, own = self.sentences.take([index]), self._start, self._arguments
        [events], prediction = self._find_events([index])
        entities = find_entities(start.entities, sentence)[0] if start else []
        if own:
            entities = self._hand_over(
                sentence.tokens[0], entities, find_entities(own.entities, sentence)[0], own.words
            )
        spans = tuple(sorted(events + _clear_of(events, entities), key=lambda span: span.start))
        model = own or start
        links = find_links(model.links, sentence, [spans])[0] if model else []
        return replace(self.commentaries[index], spans=spans, links=tuple(links)), prediction

    def predict(self, indices: Sequence[int]) -> Prediction:
        """The suggested event category of each token of these commentaries, with its confidence."""
        return self._find_events(indices)[1]

    def _find_events(self, indices: Sequence[int]) -> tuple[list[list[Span]], Prediction]:
        sentences, features, own = self.sentences.take(indices), self._features.take(indices), self._events
        events: list[list[Span]] = [[] for _ in indices]
        confidence = np.zeros(len(features.keys))
        if self._start:
            events, confidence = _events_by(self._start.events, self._start.statuses, sentences, features)
        if own:
            ours, our_confidence = _events_by(own.model, own.statuses, sentences, features)
            events = [self._hand_over(*each, own.words) for each in zip(sentences.tokens, events, ours)]
            handed_over = [not self._start or word in own.words for i in indices for word in self.words[i]]
            confidence = np.where(handed_over, our_confidence, confidence)
        shown = [replace(self.commentaries[i], spans=tuple(spans)) for i, spans in zip(indices, events)]
        return events, Prediction(categories(event_labels(sentences, shown)), confidence)

    def learn(self, corrected: Mapping[int, Commentary]) -> None:
        """Retrain on all the corrections, which are keyed by their index in the pool."""
        corpus = list(corrected.values())
        sentences, features = self.sentences.take(list(corrected)), self._features.take(list(corrected))
        overruled: frozenset[str] = frozenset()
        if self._start:
            found, _ = _events_by(self._start.events, self._start.statuses, sentences, features)
            overruled = _overruled(sentences, found, [commentary.events for commentary in corpus])
        model = train_events(features, event_labels(sentences, corpus), self._events.model if self._events else None)
        self._events = _Events(model, train_statuses(sentences, corpus), overruled)
        if self._arguments and 1 <= len(corpus) / self._arguments.trained_on < GROWTH:
            return
        if self._start:
            found = find_entities(self._start.entities, sentences)
            overruled = _overruled(sentences, found, [commentary.entities for commentary in corpus])
        links = self._start.links if self._start else train_links(sentences, corpus)
        self._arguments = _Arguments(train_entities(sentences, corpus), overruled, links, len(corpus))

    def _hand_over(
        self, tokens: Sequence[Token], first: list[Span], own: list[Span], words: frozenset[str]
    ) -> list[Span]:
        """Our own spans where they hold one of the words, and the starting model's elsewhere."""

        def ours(span: Span) -> bool:
            return not self._start or any(tokens[i].word in words for i in covered(tokens, span))

        kept = list(filter(ours, own))
        return kept + _clear_of(kept, [span for span in first if not ours(span)])


def _events_by(
    model: EventTagger, statuses: HashedSVM | None, sentences: Sentences, features: Features
) -> tuple[list[list[Span]], Floats]:
    """Each commentary's events, and for each token the probability of the category that it is given."""
    events = model.find(sentences, features)
    if statuses:
        events = [list(own) for own in find_statuses(statuses, sentences, events)]
    chosen, probabilities = model.choose(sentences, features)
    return events, probabilities[np.arange(len(chosen)), chosen]


def _overruled(
    sentences: Sentences, found: Sequence[Sequence[Span]], right: Sequence[Sequence[Span]]
) -> frozenset[str]:
    """The words on which the spans that were found are wrong at least as often as they are right."""
    wrong, seen = Counter[str](), Counter[str]()
    for tokens, suggested, corrected in zip(sentences.tokens, found, right):
        wrong.update(tokens[i].word for i in {i for span in {*suggested} ^ {*corrected} for i in covered(tokens, span)})
        seen.update(token.word for token in tokens)
    return frozenset(word for word in wrong if 2 * wrong[word] >= seen[word])


def _clear_of(kept: list[Span], others: list[Span]) -> list[Span]:
    return [span for span in others if all(span.end <= other.start or other.end <= span.start for other in kept)]
