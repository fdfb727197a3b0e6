"""The token tagger finds soccer events by their context, where a word list cannot."""

from collections import Counter

import numpy as np

from minicomm.figures.canvas import panels
from minicomm.files.samples import sample_path
from minicomm.learning import fit_tagger
from minicomm.learning.sequence.metrics import count_confusions
from minicomm.soccer import read_corpus
from minicomm.soccer.annotate.simulation import event_task

train, test = (read_corpus(sample_path(f"soccer/it_{part}.jsonl")) for part in ("train", "test"))
seen, unseen = event_task(train[:600], test, "it")
labels, truth = np.concatenate(seen.labels), np.concatenate(unseen.labels)
commonest = dict(pair for pair, _ in Counter(zip(np.concatenate(seen.words), labels)).most_common()[::-1])
scores = {
    "tagger": count_confusions(truth, fit_tagger(seen.features, labels, seen.C).tag(unseen.features).labels),
    "word list": count_confusions(truth, [commonest.get(word, "O") for word in np.concatenate(unseen.words)]),
}

figure, [panel] = panels("F1 on four other matches (model-written commentaries)", 1, 1, (7, 3.6))
for (name, found), height in zip(scores.items(), (0.4, -0.4)):
    panel.barh(found.labels, [found.score(label).f1 for label in found.labels], height, align="edge", label=name)
figure.legend(loc="outside right center")
results = {f"event F1, {name}": found.score().f1 for name, found in scores.items()}
