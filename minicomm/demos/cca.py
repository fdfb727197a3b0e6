"""CCA brings together clauses that mean the same in different words, where TF-IDF only sees shared words."""

import numpy as np

from minicomm.figures.canvas import panels
from minicomm.figures.tennis import draw_clause_map
from minicomm.files.samples import sample_path
from minicomm.tennis.tell import read_points
from minicomm.tennis.tell.embedding import fit_embedding
from minicomm.tennis.tell.features import ending, fit_encoder

NEIGHBOURS = 5

rows = read_points(sample_path("tennis/points.csv"))
rows = [row for row in rows if ending(row.attributes) in ("in", "out", "net") and (row.attributes.shots or 0) > 2]
points, commentaries = [row.attributes for row in rows], [row.clauses for row in rows]
x = fit_encoder(points, "full").encode(points)

# The truth: who hit the last shot, with which stroke, and how it ended. Keep the closing clauses that say so.
meanings = {said[-1]: (str(ending(a)), a.last_hitter, a.last_stroke) for a, said in zip(points, commentaries)}
meanings = {clause: it for clause, it in meanings.items() if f"{it[1]}" in clause and f"{it[2]}" in clause}
same = np.array([[one == other for other in meanings.values()] for one in meanings.values()])
endings = [meaning[0] for meaning in meanings.values()]

figure, (before, after) = panels("Closing clauses before and after CCA (synthetic corpus)", 1, 2, (4.8, 3.3))
results = {}
for kind, name, panel in ("tfidf", "TF-IDF", before), ("cca", "CCA", after):
    z = fit_embedding(kind, x, commentaries).embed(list(meanings))
    distances = np.linalg.norm(z[:, None] - z, axis=2)
    nearest = distances.argsort(axis=1)[:, 1 : NEIGHBOURS + 1]
    share = results[f"neighbours that mean the same, {name}"] = float(np.take_along_axis(same, nearest, 1).mean())
    draw_clause_map(panel, f"{name}: {share:.0%} of neighbours agree", z, endings)
