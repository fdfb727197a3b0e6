"""All of `tennis train`: the embedding, the constraints, validation and the LSTM."""

from minicomm.files.samples import sample_path
from minicomm.tennis.tell import read_points, train_commentator

SIZE = "`tennis train` on 140 points; the points and their clauses grow"


def workload(scale):
    rows = read_points(sample_path("tennis/points.csv"), commentaries=True)[: round(140 * scale)]
    return lambda: train_commentator(rows)
