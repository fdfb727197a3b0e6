"""Entities: players, teams, referees and coaches, by tagging each token as beginning one, inside one, or outside."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from minicomm.learning.sequence.metrics import chunks
from minicomm.learning.sequence.tagger import Tagger, fit_tagger
from minicomm.methods import DEFAULT, Methods
from minicomm.soccer.languages import Token
from minicomm.soccer.schema import OUTSIDE, Commentary, Span
from minicomm.soccer.tagging.words import NAME, Sentences, covered

TEMPLATES = (
    *("form", "form[-1]", "form[1]", "stem", "suffix", "kind", "kinds", "kind shape", "cluster shape"),
    *("word[-1] word", "word word[1]", "word[-2] shape", "word[-1] shape", "shape word[1]", "shape word[2]"),
    *("kind[-1] kind", "kind kind[1]", "kind[-2] kind[-1] kind", "kind kind[1] kind[2]", "kind[-1] kind kind[1]"),
    *("group[-1] shape", "shape group[1]", "shape[-1] shape shape[1]", "ending[-1] shape", "shape ending[1]"),
    *("case", "case tail", "case kind", "group[-1] case", "case group[1]", "group[-1] case group[1]", "case kind[1]"),
    *("kind[-4..-1] kind", "kind kind[1..4]"),
    *("label[-1]", "label[-1] case", "label[-1] kind", "label[-2] word[-1] shape"),
)
C = 0.1
DISGUISE_EVERY = 8  # names of players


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
    return fit_tagger(_disguised(sentences, labels).features(TEMPLATES), labels, C, train_svm=methods.train_svm)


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


def find_entities(tagger: Tagger, sentences: Sentences) -> list[list[Span]]:
    """The entities of each commentary. An entity's confidence is that of its least certain token."""
    features = sentences.features(TEMPLATES)
    tagging = tagger.tag(features)
    labels, confidence = tagging.labels.tolist(), tagging.confidence.tolist()
    return [
        [
            Span(label, tokens[first].start, tokens[end - 1].end, min(confidence[row + first : row + end]))
            for first, end, label in chunks(labels[row : row + len(tokens)])
        ]
        for row, tokens in zip(features.starts.tolist(), sentences.tokens)
    ]
