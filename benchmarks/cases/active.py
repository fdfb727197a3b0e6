"""One batch of active learning: retraining, predicting the pool anew, and choosing by the error queue."""

import numpy as np

from minicomm.files.samples import sample_path
from minicomm.learning.active.loop import Pool, by_error_queue
from minicomm.learning.sequence.tagger import fit_tagger
from minicomm.soccer.annotate.simulation import event_task
from minicomm.soccer.corpus import read_corpus
from minicomm.textbook.error_queue import add_errors

SIZE = "one batch, with 1,400 commentaries labelled in a pool of 6,500 (the samples, repeated)"


def workload(scale):
    corpus = read_corpus(sample_path("soccer/it_train.jsonl"))
    task = event_task([corpus[i % len(corpus)] for i in range(round(6500 * scale))], corpus[:1], "it")[0]
    labelled = event_task([corpus[i % len(corpus)] for i in range(round(1400 * scale))], corpus[:1], "it")[0]
    labels = [label for own in labelled.labels for label in own]
    pool = Pool([[*words[:-1], str(i)] for i, words in enumerate(task.words)])  # numbered, or copies would be dropped

    def record(i, prediction, labels):
        add_errors(
            pool.queue,
            pool.sentences[i],
            *(own[pool.tokens(i)].tolist() for own in (prediction.labels, prediction.confidence)),
            labels,
        )
        pool.unseen[i] = False

    def work():
        prediction, rng = fit_tagger(labelled.features, labels, task.C).tag(task.features), np.random.default_rng(0)
        pool.unseen, pool.queue = pool.lengths > 0, {}
        for i, own in enumerate(labelled.labels):
            record(i, prediction, own)
        pool.queue = pool.waiting()
        for _ in range(10):
            i = by_error_queue(pool, prediction, rng).sentence
            record(i, prediction, task.labels[i])

    return work
