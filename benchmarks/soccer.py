"""The soccer extractor on text that it has not learned from: the figures of docs/soccer.md.

python benchmarks/soccer.py [PART ...]        all parts but `own` read the folder named by MINICOMM_DATA
"""

import re
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from minicomm.files.conll import read_conll
from minicomm.learning.sequence.metrics import count_confusions
from minicomm.soccer import Commentary, Span, evaluate, read_corpus, train_extractor
from minicomm.soccer.languages import load_language
from minicomm.soccer.tagging.spans import event_features, event_labels, train_events
from minicomm.soccer.tagging.words import learn_vocabulary

sys.path.insert(0, str(Path(__file__).parents[1] / "data_samples/models"))
from train_soccer import SPOKEN_WEIGHT, actively_labelled, real, real_path, sample, train_english

BLOCKS = 6  # of time, in the one spoken match
CIPHER = str.maketrans("aeioubcdfglmnprstvz", "eioaudgbvcrnmtlzpfs")


def report(name, truth, found):
    result = evaluate(truth, found)
    layers = ("events", "subcategories", "entities", "links")
    print(f"{name:50}", *(f"{layer} {getattr(result, layer).score().f1:.3f}" for layer in layers), sep="  ", flush=True)


def own():
    """The project's model-written Italian, and the speed of training and extraction."""
    training, test = sample("it_train"), sample("it_test")
    started = time.process_time()
    model = train_extractor(training, "it")
    print(f"training on {len(training)} commentaries: {time.process_time() - started:.1f} s")
    report("model-written Italian", test, model.extract(test))
    shouted = [replace(item, text=item.text.upper()) for item in test]
    report("  in capitals", shouted, model.extract(shouted))
    ordinary = [replace(item, text=item.text.upper()) for item in model.extract(test)]
    report("  in capitals, against its own ordinary result", ordinary, model.extract(shouted))
    tokens = sum(len(model.vocabulary.language.tokenise(item.text)) for item in test)
    for copies in 5, 50:
        started = time.process_time()
        model.extract(test * copies)
        print(
            f"extracting {tokens * copies:,} tokens: {tokens * copies / (time.process_time() - started):,.0f} a second"
        )


def english():
    """Real live blogs; the test matches are not the training ones."""
    sources = "opta", "flashscore"  # goal.com's whole matches overlap the test's
    model = train_english(real("en_train") + actively_labelled(), sources)
    test = real("en_dev")
    report("real English live blogs", test, model.extract(test))


def spoken():
    """Real television commentary, each block of time left out in turn; and the few real written commentaries."""
    match, written = real("it_spoken"), real("it_written")
    base, disguised = sample("it_train", "it_broadcast", "it_formulas"), list(map(with_other_names, match))
    found, found_disguised = [], []
    for block in np.array_split(np.arange(len(match)), BLOCKS):
        first, end = block[0], block[-1] + 1
        model = train_extractor(base + SPOKEN_WEIGHT * (match[:first] + match[end:]), "it")
        found += model.extract(match[first:end])
        found_disguised += model.extract(disguised[first:end])
    half = (len(match) + 1) // 2
    report("real spoken Italian", match, found)
    report("  its second half", match[half:], found[half:])
    report("  with names unseen in training", disguised, found_disguised)
    for name, seen in ("the first half", match[:half]), ("model-written text alone", []):
        model = train_extractor(base + SPOKEN_WEIGHT * seen, "it")
        report(f"  its second half, after {name}", match[half:], model.extract(match[half:]))
    report("real written Italian", written, train_extractor(base + SPOKEN_WEIGHT * match, "it").extract(written))


def with_other_names(commentary):
    """Each capitalised name changed, at the same length: a club's to another club's, and any other to a made-up one."""
    clubs = load_language("it").classes["name"]["club"].split()

    def change(word):
        name = word[0].lower()
        if name in clubs:
            others = [club for club in clubs if len(club) == len(name)]
            return others[(others.index(name) + 3) % len(others)].title()
        return name.translate(CIPHER).title()

    text = commentary.text
    for span in commentary.entities:
        text = text[: span.start] + re.sub(r"[A-Z]\w{3,}", change, commentary.words(span)) + text[span.end :]
    return replace(commentary, text=text)


def domains():
    """The paper's Section 6: finding events, of whatever class, after learning from news or from commentaries."""
    news, news_test = (news_corpus(real_path(f"tagged/it_tempeval2_events_{part}.conll")) for part in ("train", "test"))
    tests = {"news": news_test, "model-written soccer": sample("it_test")}
    tests["real spoken soccer"] = read_corpus(real_path("soccer/it_spoken.jsonl"))
    for source, corpus in ("news", news), ("model-written soccer", sample("it_train")):
        vocabulary = learn_vocabulary(load_language("it"), [item.text for item in corpus])
        sentences = vocabulary.read(item.text for item in corpus)
        tagger = train_events(event_features(sentences), event_labels(sentences, corpus)).tagger
        for target, test in tests.items():
            sentences = vocabulary.read(item.text for item in test)
            sides = event_labels(sentences, test), tagger.tag(event_features(sentences)).labels
            score = count_confusions(*(np.where(side == "O", "O", "Event") for side in sides)).score()
            print(
                f"{source} -> {target}: precision {score.precision:.3f}, recall {score.recall:.3f}, F1 {score.f1:.3f}"
            )


def news_corpus(path):
    """TempEval's sentences as commentaries. Its one class of event borrows the label NoBall."""
    corpus = []
    for sentence in read_conll(path).sentences:
        text, spans = "", []
        for word, label in sentence:
            spans += [Span("NoBall", len(text), len(text) + len(word))] if label != "O" else []
            text += word + " "
        corpus.append(Commentary(text, tuple(spans)))
    return corpus


if __name__ == "__main__":
    parts = {part.__name__: part for part in (own, english, spoken, domains)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(f"the parts are {', '.join(parts)}")
    for name in sys.argv[1:] or parts:
        parts[name]()
