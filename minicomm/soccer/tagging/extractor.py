"""The layers together: text in, and events with their statuses, entities and links out.

>>> [found] = shipped_extractor("it").extract(["Neri apre per Galli"])
>>> [(found.words(span), span.label) for span in found.spans]
[('Neri', 'Player'), ('apre', 'Kick.Pass'), ('Galli', 'Player')]
"""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from minicomm.files.archive import Arrays, open_archive, save_archive
from minicomm.files.samples import sample_path
from minicomm.learning.sequence.features import Features
from minicomm.learning.sequence.tagger import Tagger
from minicomm.methods import DEFAULT, Methods
from minicomm.progress import progress
from minicomm.soccer.languages import Language, guess_language, load_language
from minicomm.soccer.schema import Commentary, Span
from minicomm.soccer.tagging import spans as layers
from minicomm.soccer.tagging.links import OUTLINE_TEMPLATES, Linker, train_links
from minicomm.soccer.tagging.words import Sentences, Vocabulary, learn_vocabulary

KIND, VERSION = "soccer extractor", 3  # the version covers the templates that the file does not hold
PARTS = ("events_", "subcategories_", "entities_", "links_", "statuses_")
RENAMED = {"cues": "phrases", "eagerness": "class_weight", "beside_cues": "other_features"}  # in a pack, by format 3
ENOUGH_WORDS = 30  # to tell that a text is in another language; a shorter one may be all names
BATCH = 1000  # commentaries; memory then stays flat however long the input


@dataclass(frozen=True, repr=False)
class Extractor:
    """A trained model. It holds its own copy of the language pack, so editing a pack leaves it as it was."""

    vocabulary: Vocabulary
    events: layers.EventTagger
    entities: Tagger
    links: Linker
    statuses: Tagger | None = None  # a model of format 1 has none, and all its events happened

    def extract(self, commentaries: Iterable[Commentary | str]) -> list[Commentary]:
        """The commentaries with the model's spans and links in place of their own. Each is read by itself."""
        if isinstance(commentaries, str):
            raise ValueError("expected a list of commentaries, but got one string; put it in a list")
        given = [Commentary(item) if isinstance(item, str) else item for item in commentaries]
        found = []
        for start in progress(range(0, len(given), BATCH), "thousands of commentaries"):
            batch = given[start : start + BATCH]
            sentences = self.vocabulary.read(commentary.text for commentary in batch)
            spans = self.find_spans(sentences, layers.event_features(sentences))
            links = self.links.find(sentences, spans)
            found += [replace(item, spans=own, links=joins) for item, own, joins in zip(batch, spans, links)]
        return found

    def find_spans(self, sentences: Sentences, features: Features) -> list[tuple[Span, ...]]:
        """Each commentary's entities and events, given its `event_features`."""
        tagging = self.entities.tag(sentences.features(layers.ENTITY_TEMPLATES))
        entities = sentences.spans(tagging.labels.tolist(), tagging.confidence.tolist())
        spans = [without_overlaps(a + b) for a, b in zip(self.events.find(sentences, features), entities)]
        return layers.find_statuses(self.statuses, sentences, spans) if self.statuses else spans

    def save(self, path: str | Path) -> None:
        """Write the model whole or not at all."""
        arrays: Arrays = {}
        for prefix, part in zip(PARTS, (*self.events, self.entities, self.links.classifier, self.statuses)):
            arrays |= part.arrays(prefix) if part else {}
        save_archive(path, KIND, VERSION, asdict(self.vocabulary) | {"link_templates": self.links.templates}, arrays)


def train_extractor(
    corpus: Sequence[Commentary], language: str, unlabelled: Iterable[str] = (), methods: Methods = DEFAULT
) -> Extractor:
    """Learn every layer. The `unlabelled` texts add to the corpus's own in telling ordinary words from names."""
    texts = [commentary.text for commentary in corpus]
    vocabulary = learn_vocabulary(load_language(language), dict.fromkeys([*texts, *unlabelled]), gazetteer=True)
    sentences = vocabulary.read(texts)
    if not any(sentences.tokens):
        raise ValueError("expected commentaries with some words to learn from")
    labels = layers.event_labels(sentences, corpus)
    events = layers.train_events(layers.event_features(sentences), labels, methods=methods)
    # In capitals a name is harder to tell from a rare word, so the entities also learn from some shouted copies.
    same_length = [item for item in corpus[::4] if len(item.text.upper()) == len(item.text)]
    mixed = [*(replace(item, text=item.text.upper()) for item in same_length), *corpus]
    return Extractor(
        vocabulary,
        layers.EventTagger(events.tagger.compact(), events.subcategories.compact()),
        layers.train_entities(vocabulary.read(item.text for item in mixed), mixed, methods).compact(),
        Linker(train_links(sentences, corpus, methods).classifier.compact()),
        layers.train_statuses(sentences, corpus, methods).compact(),
    )


def load_extractor(path: str | Path) -> Extractor:
    """A model that `Extractor.save` wrote."""
    with open_archive(path, KIND, VERSION) as (header, arrays):
        events, subcategories, entities, links = (Tagger.from_arrays(arrays, prefix) for prefix in PARTS[:4])
        statuses = Tagger.from_arrays(arrays, PARTS[4]) if PARTS[4] + "weights" in arrays else None
        pack = {RENAMED.get(key, key): value for key, value in header["language"].items() if key != "sheet"}
        vocabulary = Vocabulary(Language(**pack), header["ordinary" if header["version"] >= 3 else "clusters"])
        linker = Linker(links, header["link_templates"] if header["version"] >= 3 else OUTLINE_TEMPLATES)
        return Extractor(vocabulary, layers.EventTagger(events, subcategories), entities, linker, statuses)


def shipped_extractor(language: str) -> Extractor:
    """The model that comes with minicomm, for "it" or "en"."""
    path = sample_path(f"models/soccer_{load_language(language).code}.npz")
    if not path.exists():
        raise ValueError(f"no model ships for the language {language!r}; train one with `minicomm soccer train`")
    return load_extractor(path)


def choose_extractor(name: str, texts: Sequence[str], language: str | None, path: str | None = None) -> Extractor:
    """The model at `path`, or the shipped one of `language`, or of the texts' own. `name` says where they are from."""
    found = guess_language(texts)
    if not (path or language or found):
        raise ValueError(f"{name}: cannot tell its language; give --language it or --language en")
    model = load_extractor(path) if path else shipped_extractor(str(language or found))
    code = model.vocabulary.language.code
    if found != code and (found or sum(len(text.split()) for text in texts) >= ENOUGH_WORDS):
        looks = f"language {found!r}" if found else "another language"
        warnings.warn(f"{name}: looks like {looks}, but the model reads {code!r}", stacklevel=2)
    return model


def without_overlaps(spans: Iterable[Span]) -> tuple[Span, ...]:
    """The spans in order. Of two that overlap, the more confident stays."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if not kept or kept[-1].end <= span.start:
            kept.append(span)
        elif (span.confidence or 0) > (kept[-1].confidence or 0):
            kept[-1] = span
    return tuple(kept)
