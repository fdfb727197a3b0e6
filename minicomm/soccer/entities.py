"""Entities: players, teams, referees and coaches, by tagging each token as beginning one, inside one, or outside."""

from collections.abc import Sequence

from minicomm.learning.metrics import chunks
from minicomm.learning.tagger import Tagger, train_tagger
from minicomm.soccer.schema import OUTSIDE, Commentary, Span
from minicomm.soccer.words import Sentences, covered

TEMPLATES = (
    *("form", "form[-1]", "form[1]", "stem", "suffix", "kind", "kinds", "kind shape", "cluster shape"),
    *("word[-1] word", "word word[1]", "word[-2] shape", "word[-1] shape", "shape word[1]", "shape word[2]"),
    *("kind[-1] kind", "kind kind[1]", "kind[-2] kind[-1] kind", "kind kind[1] kind[2]", "kind[-1] kind kind[1]"),
    *("group[-1] shape", "shape group[1]", "shape[-1] shape shape[1]", "ending[-1] shape", "shape ending[1]"),
    *("kind[-4..-1] kind", "kind kind[1..4]"),
    *("label[-1]", "label[-1] shape", "label[-1] kind", "label[-2] word[-1] shape"),
)
C = 0.1


def train_entities(sentences: Sentences, corpus: Sequence[Commentary]) -> Tagger:
    """Learn the entities of the corpus, which `sentences` describes."""
    labels = []
    for tokens, commentary in zip(sentences.tokens, corpus, strict=True):
        inside = {
            i: ("I-" if count else "B-") + span.label
            for span in commentary.entities
            for count, i in enumerate(covered(tokens, span))
        }
        labels += [inside.get(i, OUTSIDE) for i in range(len(tokens))]
    return train_tagger(sentences.features(TEMPLATES), labels, C)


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
