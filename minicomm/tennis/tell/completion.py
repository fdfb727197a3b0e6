"""Filling a training table's empty cells from its own commentaries.

An empty cell means that something happened but was not recorded, and the words often tell it. A ridge regression from
words to the attribute is fitted on the rows that record it, and fills the cells of which it is sure. Only training rows
are filled: to fill those of a test would hand the model its answer.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from minicomm.methods import DEFAULT, Methods
from minicomm.tennis.tell.clauses import terms
from minicomm.tennis.tell.features import facts
from minicomm.tennis.tell.table import THIRDS, PointRow

RIDGE = 0.3  # beside TF-IDF vectors of unit length
SURE, GAIN = 0.6, 0.1  # a value is filled in if its predicted share is this high, and this far above its usual share
MIN_EXAMPLES = 5  # of each value; with fewer, the regression could not tell that value from the others

SERVES = {name: {"serve_location": THIRDS[name.lower()]} for name in ("T", "body", "wide")}
ENDINGS = {how: {"last_bounce": "out" if how == "out" else "in", "net": how == "net"} for how in ("in", "out", "net")}
# For each fact: the clause that tells it, and the attributes that each of its values stands for.
FILLINGS: dict[str, tuple[int, dict[str, dict[str, Any]]]] = {"serve": (0, SERVES), "ending": (-1, ENDINGS)}


def complete(rows: Sequence[PointRow], methods: Methods = DEFAULT) -> list[PointRow]:
    """The rows, with each unrecorded serve location and ending that the words make plain."""
    rows = list(rows)
    for fact, (clause, fillings) in FILLINGS.items():
        values = [facts(row.attributes, "paper").get(fact, "") for row in rows]  # "" where the point has no such fact
        recorded = [i for i, value in enumerate(values) if value]
        empty = [i for i, value in enumerate(values) if value is None]
        if not empty or min(map(values.count, fillings)) < MIN_EXAMPLES:
            continue
        bags = [terms(row.clauses[clause]) for row in rows]
        X = methods.tfidf_vectors(bags, *methods.fit_tfidf(bags, 1)[:2])
        Y = np.array([[values[i] == name for name in fillings] for i in recorded], dtype=float)
        usual, known = Y.mean(axis=0), X[recorded]
        weights = np.linalg.solve(known.T @ known + RIDGE * np.eye(X.shape[1]), known.T @ (Y - usual))
        for i, shares in zip(empty, usual + X[empty] @ weights):
            if shares.max() >= max(SURE, usual[shares.argmax()] + GAIN):
                filling = list(fillings.values())[shares.argmax()]
                rows[i] = replace(rows[i], attributes=replace(rows[i].attributes, **filling))
    return rows
