"""The model behind the editor: it pre-annotates a pool, and learns from the corrections.

The paper starts from nothing, so its first commentaries come bare. Given a trained extractor to start from, we let
that one label each word until the annotator has overruled it on that word. From then on the word belongs to the model
trained on the corrections, for which the error queue is fetching examples of just those words.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from minicomm.learning.active.loop import Guess, PlainGuess, Pool
from minicomm.learning.sequence.tagger import Tagger
from minicomm.learning.svm.hashed import HashedSVM
from minicomm.soccer.languages import load_language
from minicomm.soccer.schema import OUTSIDE, Commentary, Span
from minicomm.soccer.tagging.entities import find_entities, train_entities
from minicomm.soccer.tagging.events import EventModel, categories, event_features, event_labels, train_events
from minicomm.soccer.tagging.extractor import Extractor
from minicomm.soccer.tagging.links import find_links, train_links
from minicomm.soccer.tagging.words import Sentences, covered, learn_vocabulary

GROWTH = 1.1  # entities and links steer no selection and take longer to learn, so they wait until the corpus grows so


@dataclass(frozen=True)
class _Events:
    model: EventModel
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
        self.pool = Pool([[token.word for token in tokens] for tokens in self.sentences.tokens])
        self._features = event_features(self.sentences)
        self._start = start
        self._events: _Events | None = None
        self._arguments: _Arguments | None = None

    def labels(self, index: int, commentary: Commentary) -> list[str]:
        """The event category of each token, in a labelled copy of the pool's commentary."""
        return [str(label) for label in categories(event_labels(self.sentences.take([index]), [commentary]))]

    def suggest(self, index: int) -> Commentary:
        """The pool's commentary with spans and links."""
        sentence, features = self.sentences.take([index]), self._features.take([index])
        start, own_events, own_arguments = self._start, self._events, self._arguments
        events = start.events.find(sentence, features)[0] if start else []
        entities = find_entities(start.entities, sentence)[0] if start else []
        if own_events:
            events = self._hand_over(sentence, events, own_events.model.find(sentence, features)[0], own_events.words)
        if own_arguments:
            own = find_entities(own_arguments.entities, sentence)[0]
            entities = self._hand_over(sentence, entities, own, own_arguments.words)
        spans = tuple(sorted(events + _clear_of(events, entities), key=lambda span: span.start))
        model = own_arguments or start
        links = find_links(model.links, sentence, [spans])[0] if model else []
        return replace(self.commentaries[index], spans=spans, links=tuple(links))

    def guess(self, indices: Sequence[int]) -> Guess:
        """The event category of each token of these commentaries, with its confidence."""
        features, own = self._features.take(indices), self._events
        first: Guess = PlainGuess(np.full(len(features.keys), OUTSIDE), np.zeros(len(features.keys)))
        if self._start:
            first = self._start.events.tagger.tag(features)
        if not own:
            return first
        ours = [not self._start or word in own.words for word in self._words(indices)]
        last = own.model.tagger.tag(features)
        return PlainGuess(np.where(ours, last.labels, first.labels), np.where(ours, last.confidence, first.confidence))

    def learn(self, corrected: Mapping[int, Commentary]) -> None:
        """Retrain on all the corrections, which are keyed by their index in the pool."""
        self._learn_events(corrected)
        if not (self._arguments and 1 <= len(corrected) / self._arguments.trained_on < GROWTH):
            self._learn_arguments(corrected)

    def _learn_events(self, corrected: Mapping[int, Commentary]) -> None:
        """Retrain the paper's classifier and the subcategories."""
        indices = list(corrected)
        features = self._features.take(indices)
        labels = event_labels(self.sentences.take(indices), list(corrected.values()))
        overruled: Iterable[str] = ()
        if self._start:
            overruled = compress(
                self._words(indices), self._start.events.tagger.tag(features).labels != categories(labels)
            )
        model = train_events(features, labels, self._events.model if self._events else None)
        self._events = _Events(model, frozenset(overruled))

    def _learn_arguments(self, corrected: Mapping[int, Commentary]) -> None:
        """Retrain the entities and, if there is no starting model to supply them, the links."""
        sentences, corpus = self.sentences.take(list(corrected)), list(corrected.values())
        overruled: set[str] = set()
        if self._start:
            for tokens, commentary, found in zip(
                sentences.tokens, corpus, find_entities(self._start.entities, sentences)
            ):
                disputed = set(found) ^ set(commentary.entities)
                overruled.update(tokens[i].word for span in disputed for i in covered(tokens, span))
        links = self._start.links if self._start else train_links(sentences, corpus)
        self._arguments = _Arguments(train_entities(sentences, corpus), frozenset(overruled), links, len(corpus))

    def _words(self, indices: Sequence[int]) -> list[str]:
        return [word for i in indices for word in self.pool.sentences[i]]

    def _hand_over(self, sentence: Sentences, first: list[Span], own: list[Span], words: frozenset[str]) -> list[Span]:
        """Our own spans where they hold one of the words, and the starting model's elsewhere."""
        [tokens] = sentence.tokens

        def ours(span: Span) -> bool:
            return not self._start or any(tokens[i].word in words for i in covered(tokens, span))

        kept = list(filter(ours, own))
        return kept + _clear_of(kept, [span for span in first if not ours(span)])


def _clear_of(kept: list[Span], others: list[Span]) -> list[Span]:
    return [span for span in others if all(span.end <= other.start or other.end <= span.start for other in kept)]
