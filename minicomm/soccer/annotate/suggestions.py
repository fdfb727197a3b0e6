"""The model behind the editor: it pre-annotates a pool, and learns from the corrections.

The paper starts from nothing, so its first commentaries come bare. Given a trained extractor to start from, we let that
one label each word until the annotator has overruled it on that word as often as not. From then on the word belongs to
the model trained on the corrections. So one correction reaches every like case, and nothing else is forgotten.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from minicomm.learning.active.loop import Prediction
from minicomm.methods import Methods
from minicomm.soccer.languages import load_language
from minicomm.soccer.schema import OUTSIDE, Commentary, Span
from minicomm.soccer.tagging.extractor import Extractor, without_overlaps
from minicomm.soccer.tagging.links import train_links
from minicomm.soccer.tagging.spans import (
    categories,
    event_features,
    event_labels,
    train_entities,
    train_events,
    train_statuses,
)
from minicomm.soccer.tagging.words import covered, learn_vocabulary

GROWTH = 1.1  # entities and links steer no selection and take longer to learn, so they wait until the corpus grows so


class Suggester:
    """`learn` replaces the session's own model in one step, so it can run in a thread beside `suggest`."""

    def __init__(self, pool: Sequence[Commentary], language: str, start: Extractor | None, methods: Methods) -> None:
        texts = [commentary.text for commentary in pool]
        self._vocabulary = start.vocabulary if start else learn_vocabulary(load_language(language), texts)
        self.commentaries, self.sentences = pool, self._vocabulary.read(texts)
        self.words = [[token.word for token in tokens] for tokens in self.sentences.tokens]
        self._features, self._start, self._methods = event_features(self.sentences), start, methods
        self._own: tuple[Extractor | None, set[str]] = None, set()  # and the words that it has taken over
        self._entities_learned_from = 0  # commentaries

    def labels(self, index: int, commentary: Commentary) -> list[str]:
        """The event category of each token, in a labelled copy of the pool's commentary."""
        return [str(label) for label in categories(event_labels(self.sentences.take([index]), [commentary]))]

    def suggest(self, index: int) -> tuple[Commentary, Prediction]:
        """The pool's commentary with spans and links, and the prediction that a correction is held against."""
        sentence, features, (own, taken) = self.sentences.take([index]), self._features.take([index]), self._own
        found: list[Span] = []
        for model in filter(None, (self._start, own)):
            for span in model.find_spans(sentence, features)[0]:
                is_ours = not self._start or any(self.words[index][i] in taken for i in self._covered(index, span))
                found += [span] if is_ours == (model is own) else []
        spans, linking = without_overlaps(found), self._start or own
        links = linking.links.find(sentence, [spans])[0] if linking else ()
        shown = replace(self.commentaries[index], spans=spans, links=links)
        return shown, Prediction(np.array(self.labels(index, shown)), self.predict([index]).confidence)

    def predict(self, indices: Sequence[int]) -> Prediction:
        """The event category of each token of these commentaries, with its confidence."""
        features, (own, taken) = self._features.take(indices), self._own
        blank = np.full(len(features.keys), OUTSIDE), np.zeros(len(features.keys))
        first, ours = (
            model.events.choose(self.sentences, features) if model else blank for model in (self._start, own)
        )
        is_ours = [not self._start or word in taken for i in indices for word in self.words[i]]
        return Prediction(np.where(is_ours, ours[0], first[0]), np.where(is_ours, ours[1], first[1]))

    def learn(self, corrected: Mapping[int, Commentary]) -> None:
        """Retrain on all the corrections, which are keyed by their index in the pool."""
        corpus, own, methods = list(corrected.values()), self._own[0], self._methods
        sentences, features = self.sentences.take(list(corrected)), self._features.take(list(corrected))
        events = train_events(features, event_labels(sentences, corpus), own.events if own else None, methods)
        if own and 1 <= len(corpus) / self._entities_learned_from < GROWTH:
            entities, links = own.entities, own.links
        else:
            entities, self._entities_learned_from = train_entities(sentences, corpus, methods), len(corpus)
            links = self._start.links if self._start else train_links(sentences, corpus, methods)
        own = Extractor(self._vocabulary, events, entities, links, train_statuses(sentences, corpus, methods))
        self._own = own, self._overruled(corrected, self._start.find_spans(sentences, features) if self._start else [])

    def _overruled(self, corrected: Mapping[int, Commentary], found: Sequence[Sequence[Span]]) -> set[str]:
        """The words on which the spans that were found are wrong at least as often as they are right."""
        wrong, seen = Counter[str](), Counter[str]()
        for (index, right), spans in zip(corrected.items(), found):
            places = {i for span in {*spans} ^ {*right.spans} for i in self._covered(index, span)}
            wrong.update(self.words[index][i] for i in places)
            seen.update(self.words[index])
        return {word for word in wrong if 2 * wrong[word] >= seen[word]}

    def _covered(self, index: int, span: Span) -> range:
        return covered(self.sentences.tokens[index], span)
