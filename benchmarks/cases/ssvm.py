"""The structured SVM on the chain of clauses. No compiled library has this model, so it has no peer."""

from minicomm.files.samples import sample_path
from minicomm.tennis.tell import Settings, read_points
from minicomm.tennis.tell.training import Corpus

SIZE = "training on 140 commentaries, with CCA embeddings and C = 100; the commentaries and their clauses grow"


def workload(scale):
    rows = read_points(sample_path("tennis/points.csv"), commentaries=True)
    corpus = Corpus(rows[: round(140 * scale)], Settings("ssvm"))
    return lambda: corpus.train_ssvm(C=100)
