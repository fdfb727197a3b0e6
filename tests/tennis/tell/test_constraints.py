from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest

from minicomm.tennis.point import Attributes
from minicomm.tennis.tell import PointRow
from minicomm.tennis.tell.constraints import CLOSING, NEVER, Constraints, fit_constraints

WINNER = Attributes("forehand", "backhand", 0.1, "in", False, 150, 5, "P1")
NETTED = replace(WINNER, net=True)


def paths(allowed, token=0):
    for following in np.flatnonzero(allowed[token]):
        yield from ([(following, *rest) for rest in paths(allowed, following)] if following else [()])


@pytest.mark.parametrize("seed", range(20))
def test_the_allowed_paths_are_those_of_the_least_penalty_in_each_place(seed):
    rng = np.random.default_rng(seed)
    places, penalties = np.array([0, 0, 1, 1, 2, CLOSING, CLOSING]), rng.choice([0, 0.25, 0.5, NEVER], size=7)
    penalties[0] = 0.25
    opens, closes = (places == 0) | (rng.random(7) < 0.2), (places == CLOSING) | (rng.random(7) < 0.2)
    constraints = Constraints((("finished", "yes"),), penalties[:, None], places, 1 - opens, closes)
    fitting = [c for c in range(7) if penalties[c] == penalties[places == places[c]].min() < NEVER]
    expected = {
        tuple(c + 1 for c in path)
        for length in range(1, 5)
        for path in combinations(fitting, length)
        if all(places[a] < places[b] for a, b in pairwise(path))
        and opens[path[0]]
        and (closes[path[-1]] or CLOSING not in places[fitting])
    }
    assert set(paths(constraints.allowed(Attributes(), constraints.penalty(Attributes(), "full")))) == expected


def told(rows, point):
    clauses = sorted({clause for row in rows for clause in row.clauses})
    constraints = fit_constraints(rows, clauses, "full")
    allowed = constraints.allowed(point, constraints.penalty(point, "full"))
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
    assert not told(italian, replace(cut, serve_seen=False, shots=1))


def test_an_ending_that_the_table_does_not_record_is_not_told(italian):
    """Its own rows without an ending do tell one, as those of a real table do."""
    unrecorded = replace(WINNER, last_bounce=None, net=None)
    rows = italian + [PointRow(unrecorded, "", "Servizio, risposta, scambio, fuori di poco.")] * 40
    assert {text.split(", ")[-1] for text in told(rows, unrecorded)} == {"servizio", "risposta", "scambio"}


def test_a_commentary_stops_short_of_a_contradiction(italian):
    rows = [*italian[:40], *[PointRow(replace(NETTED, last_stroke="forehand"), "", "Servizio, dritto in rete.")] * 40]
    assert told(rows, NETTED) == {"servizio"}


def test_words_for_an_unseen_ending_are_kept_for_points_that_show_none():
    cut = replace(WINNER, last_bounce=None, net=None, finished=False)
    rows = [PointRow(cut, "", "Servizio, non si vede altro."), PointRow(WINNER, "", "Servizio, vincente.")]
    assert told(rows, cut) == told(rows, replace(cut, finished=True)) == {"servizio, non si vede altro"}
    assert told(rows, NETTED) == told(rows, replace(cut, in_play=True)) == {"servizio"}
