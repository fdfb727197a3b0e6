"""The tagger beside CRFsuite, both from columns of text to a trained model: chunking, or else the samples' entities."""

import tempfile
from pathlib import Path

from minicomm.files.conll import read_conll
from minicomm.files.samples import sample_path
from minicomm.learning.sequence.features import shape
from minicomm.learning.sequence.metrics import chunk_score
from minicomm.learning.sequence.tagger import tag, train_tagger
from minicomm.soccer import read_corpus
from minicomm.soccer.languages import load_language
from minicomm.soccer.tagging.spans import entity_labels

from . import Case

SIZE = "32,000 tokens, 9 labels"

# The usual window for chunking with a CRF, as (column, offsets): words, tags, and their pairs and triples.
WINDOW = [(0, [i]) for i in range(-2, 3)] + [(0, [-1, 0]), (0, [0, 1])]
WINDOW += [(1, list(range(i, i + n))) for n in (1, 2, 3) for i in range(-2, 4 - n)]


def sample(name):
    sentences = []
    for item in read_corpus(sample_path(f"soccer/{name}.jsonl")):
        tokens = load_language("it").tokenise(item.text)
        sentences.append(
            [[item.text[start:end], label] for (_, start, end), label in zip(tokens, entity_labels(tokens, item))]
        )
    return sentences


def ours(sentences):
    labels = [[row[-1] for row in sentence] for sentence in sentences]
    return train_tagger([[row[:-1] for row in sentence] for sentence in sentences], labels, C=0.1)


def crf_features(sentence):
    """Where the file has no tags, a word's shape and suffix stand in for one."""
    rows = [(row[0], row[1] if len(row) > 2 else shape(row[0]) + row[0][-1]) for row in sentence]
    rows = [("", "")] * 2 + rows + [("", "")] * 2
    return [
        [
            f"{k}=" + "|".join(rows[i + offset][column] for offset in offsets)
            for k, (column, offsets) in enumerate(WINDOW)
        ]
        for i in range(2, len(rows) - 2)
    ]


def beside_peer(data):
    import pycrfsuite

    if data:
        training, test = (
            read_conll(data / f"tagged/en_conll2000_chunk_{part}.conll").sentences for part in ("train", "test")
        )
    else:
        training, test = sample("it_train"), sample("it_test")

    def crfsuite():
        trainer = pycrfsuite.Trainer(verbose=False)  # its defaults: L-BFGS to convergence
        for sentence in training:
            trainer.append(crf_features(sentence), [row[-1] for row in sentence])
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(str(Path(folder, "model")))
            return Path(folder, "model").read_bytes()

    def check(our_model, their_model):
        truth = [[row[-1] for row in sentence] for sentence in test]
        our_f1 = chunk_score(truth, [tag(our_model, sentence) for sentence in test]).f1
        crf = pycrfsuite.Tagger()
        crf.open_inmemory(their_model)
        their_f1 = chunk_score(truth, [crf.tag(crf_features(sentence)) for sentence in test]).f1
        # The sample's test file is too small to tell F1 to 0.005, so there ours need only be no worse.
        assert their_f1 - 0.005 <= our_f1 <= (their_f1 + 0.005 if data else 1), (our_f1, their_f1)

    return Case(lambda: ours(training), {"CRFsuite": crfsuite}, check, repeats=1 if data else 3)


def workload(scale):
    sentences = sample("it_train")
    repeated = [sentences[i % len(sentences)] for i in range(round(len(sentences) * scale))]
    return lambda: ours(repeated)
