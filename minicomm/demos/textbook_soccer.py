"""The soccer paper from the textbook modules alone: the error queue teaches the token SVM."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from minicomm.figures.canvas import BLUE, GREY, panels, save
from minicomm.files.samples import sample_path
from minicomm.soccer import read_corpus
from minicomm.soccer.schema import Commentary
from minicomm.textbook.error_queue import Run, active_learning
from minicomm.textbook.tagger import Tagger, tag, train_tagger

BUDGET, SIZES = 124, (10, 24, 64, 124)  # sentences
LONGEST = 16  # words: the plain SVM's time grows with the square of the text's length


class Sentence(NamedTuple):
    words: list[str]
    labels: list[str]  # one of the paper's six categories of event, or "O"


def label_words(commentary: Commentary) -> Sentence:
    """Split the text into words, cut to four letters as a rough stem. An event's category goes to its first word."""
    found = list(re.finditer(r"\w+|[^\w\s]", commentary.text))
    starts = {event.start: event.category for event in commentary.events}
    return Sentence([word[0].lower()[:4] for word in found], [starts.get(word.start(), "O") for word in found])


def teach(pool: list[Sentence], budget: int, rng: np.random.Generator) -> Run:
    """The paper's loop, for `budget` sentences."""
    return active_learning([words for words, _ in pool], lambda i, suggestion: pool[i].labels, budget, rng)


def f1(model: Tagger, test: list[Sentence]) -> float:
    """The harmonic mean of precision and recall, over the events of sentences that the model has not seen."""
    true = np.concatenate([labels for _, labels in test])
    found = np.concatenate([tag(model, words) for words, _ in test])
    return float(2 * np.sum((found == true) & (true != "O")) / (np.sum(true != "O") + np.sum(found != "O")))


def run(out: Path) -> dict[str, float | str]:
    pool, test = (
        [label_words(commentary) for commentary in read_corpus(sample_path(f"soccer/it_{part}.jsonl"))]
        for part in ("train", "test")
    )
    pool, test = ([sentence for sentence in part if len(sentence.words) <= LONGEST] for part in (pool, test))
    rng = np.random.default_rng(0)
    taught = teach(pool, BUDGET, rng)
    orders = {"error queue": list(taught.labelled), "random": rng.permutation(len(pool)).tolist()}

    figure, (curves, queue) = panels("The textbook tagger (model-written Italian, one seed)", 1, 2, (5.5, 3.8))
    scores = {}
    for (name, order), colour in zip(orders.items(), (BLUE, GREY)):
        models = (
            train_tagger([pool[i].words for i in order[:n]], [pool[i].labels for i in order[:n]], 1) for n in SIZES
        )
        scores[name] = [f1(model, test) for model in models]
        curves.plot(SIZES, scores[name], "o-", color=colour, label=name)
    curves.set(xlabel="sentences labelled", ylabel=f"events F1 on {len(test)} others")
    curves.legend(frameon=False)
    for k, (i, word) in enumerate(list(zip(taught.labelled, taught.reasons))[:12]):
        queue.text(0, -k, word or "(random)", color=BLUE if word else GREY, fontsize=9)
        queue.text(0.2, -k, " ".join(pool[i].words)[:58], fontsize=8)
    queue.set(title="The first sentences, and the word that fetched each", ylim=(-11.5, 1))
    queue.axis("off")
    save(figure, out / "textbook-soccer.png")
    return {
        "sentences labelled": BUDGET,
        "of them fetched by an error": sum(map(bool, taught.reasons)),
        **{f"F1, {name}": values[-1] for name, values in scores.items()},
    }
