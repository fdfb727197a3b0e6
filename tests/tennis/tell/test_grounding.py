from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest

from minicomm.tennis.point import Attributes
from minicomm.tennis.tell import PointRow
from minicomm.tennis.tell.doubts import CLOSING, GUESS
from minicomm.tennis.tell.grounding import Grounding, fit_grounding

WINNER = Attributes("forehand", "backhand", 0.1, "in", False, 150, 5, "P1")
NETTED = replace(WINNER, net=True)


def paths(allowed, token=0):
    for following in np.flatnonzero(allowed[token]):
        yield from ([(following, *rest) for rest in paths(allowed, following)] if following else [()])


@pytest.mark.parametrize("finished", [True, False])
@pytest.mark.parametrize("seed", range(10))
def test_the_allowed_paths_are_exactly_the_least_doubtful(seed, finished):
    rng = np.random.default_rng(seed)
    places, doubts, never = np.array([0, 0, 1, 1, 2, CLOSING, CLOSING]), rng.integers(3, size=7), np.zeros(7, bool)
    opens, closes = (places == 0) | (rng.random(7) < 0.2), (places == CLOSING) | (rng.random(7) < 0.2)
    pair = "finished", "yes" if finished else "no"
    grounding = Grounding((pair,), doubts[:, None] * 1.0, places, opens, closes, never, never)
    costs = {
        tuple(c + 1 for c in path): doubts[list(path)].sum()
        + (0 if closes[path[-1]] else np.inf if finished else GUESS)
        for length in range(1, 5)
        for path in combinations(range(7), length)
        if opens[path[0]] and all(places[a] < places[b] for a, b in pairwise(path))
    }
    least = {path for path, cost in costs.items() if cost == min(costs.values())}
    assert set(paths(grounding.allowed(Attributes(finished=finished), "full"))) == least


def told(rows, point):
    clauses = sorted({clause for row in rows for clause in row.clauses})
    allowed = fit_grounding(rows, clauses, "full").allowed(point, "full")
    return {", ".join(clauses[token - 1] for token in path) for path in paths(allowed)}


@pytest.fixture
def italian():
    """No rule knows English."""
    rows = [PointRow(WINNER, "", "Servizio, risposta, scambio, vincente.")] * 40
    return rows + [PointRow(NETTED, "", "Servizio, risposta, scambio, palla in rete.")] * 40


def test_a_slip_in_the_table_and_a_rare_clause_are_judged_by_their_words(italian):
    rows = [*italian, PointRow(NETTED, "", "Servizio, vincente."), PointRow(NETTED, "", "Servizio, in rete.")]
    assert {text.split(", ")[-1] for text in told(rows, NETTED)} == {"palla in rete", "in rete"}
    assert {text.split(", ")[-1] for text in told(rows, WINNER)} == {"vincente"}


def test_a_clause_that_leaves_out_what_others_tell_is_passed_over(italian):
    rows = [*italian, PointRow(NETTED, "", "Servizio, risposta, scambio, finito.")]
    assert not any("finito" in text for text in told(rows, NETTED))


def test_a_table_of_whole_points_teaches_what_to_leave_out(italian):
    cut = replace(WINNER, last_bounce=None, net=None, finished=False)
    assert told(italian, replace(cut, shots=1)) == {"servizio"}
    assert told(italian, replace(cut, shots=2)) == {"servizio", "servizio, risposta"}
    assert told(italian, replace(cut, serve_seen=False)) == {"scambio"}
    assert told(italian, replace(WINNER, serve_seen=False)) == {"vincente", "scambio, vincente"}
    with pytest.raises(ValueError, match="knows no clause"):
        told(italian, replace(cut, serve_seen=False, shots=1))
