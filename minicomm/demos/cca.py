"""CCA brings together clauses that mean the same in different words, where TF-IDF only sees shared words."""

import numpy as np

from minicomm.figures.canvas import panels
from minicomm.figures.tennis import draw_clause_map
from minicomm.files.samples import sample_path
from minicomm.tennis.tell import Settings, read_points
from minicomm.tennis.tell.features import ending
from minicomm.tennis.tell.training import Corpus

NEIGHBOURS = 5

rows = read_points(sample_path("tennis/points.csv"))
rows = [row for row in rows if ending(row.attributes) in ("in", "out", "net") and (row.attributes.shots or 0) > 2]

# The truth: who hit the last shot, with which stroke, and how it ended. Keep the closing clauses that say so.
points = {row.clauses[-1]: row.attributes for row in rows}
points = {clause: a for clause, a in points.items() if str(a.last_hitter) in clause and str(a.last_stroke) in clause}
meanings = [(ending(a), a.last_hitter, a.last_stroke) for a in points.values()]
same = np.array([[one == other for other in meanings] for one in meanings])

figure, (before, after) = panels("Closing clauses before and after CCA (synthetic corpus)", 1, 2, (4.8, 3.3))
results = {}
for kind, name, panel in ("tfidf", "TF-IDF", before), ("cca", "CCA", after):
    z = Corpus(rows, Settings(embedding=kind)).embedding.embed(list(points))
    distances = np.linalg.norm(z[:, None] - z, axis=2)
    nearest = distances.argsort(axis=1)[:, 1 : NEIGHBOURS + 1]
    share = results[f"neighbours that mean the same, {name}"] = float(np.take_along_axis(same, nearest, 1).mean())
    draw_clause_map(panel, f"{name}: {share:.0%} of neighbours agree", z, [str(how) for how, *_ in meanings])
