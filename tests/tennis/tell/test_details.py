import itertools
from dataclasses import replace

import pytest

from minicomm.tennis.point import Attributes
from minicomm.tennis.tell import Settings, load_commentator, read_points, train_commentator
from minicomm.tennis.tell.details import stated
from minicomm.tennis.tell.evaluation import disagreements
from minicomm.tennis.tell.table import PointRow

OUT = Attributes("backhand", "forehand", 0.1, "out", False, 150, 5, "P1")


def test_the_words_name_each_known_detail_and_no_other():
    commentator = load_commentator()
    for direction, kind, miss in itertools.product(
        (None, "inside-in", "middle"), (None, "drop"), (None, "long", "wide")
    ):
        point = replace(OUT, direction=direction, kind=kind, miss=miss)
        clauses = commentator.clauses(point)
        known = {"direction": direction, "kind": kind, "miss": miss}
        assert stated(clauses[-1]) == {name: value for name, value in known.items() if value not in (None, "middle")}
        assert not disagreements(point, clauses)


@pytest.mark.parametrize(("kind", "last"), [("lob", "P1 floats a lob out"), (None, "P1 hits it out")])
def test_a_table_s_own_clause_is_used_only_where_its_detail_holds(kind, last):
    ends = ["P1 floats a lob out", "P1 punches a volley out", "P1 hits it out"]
    rows = [PointRow(OUT, "m", f"P1 serves, {end}") for end in ends * 4]
    assert train_commentator(rows, Settings("ssvm", "tfidf")).commentator.clauses(replace(OUT, kind=kind))[-1] == last


@pytest.mark.parametrize("direction", [None, "down-the-line"])
def test_a_winner_stays_a_winner_where_the_table_s_winners_all_go_another_way(direction):
    winner = replace(OUT, last_bounce="in", direction=direction)
    rows = [PointRow(winner, "m", "P1 serves, P1 hits an inside-out forehand winner")] * 12
    rows += [PointRow(OUT, "m", "P1 serves, P1 hits a forehand out")] * 12
    said = train_commentator(rows, Settings("ssvm", "tfidf")).commentator.clauses(winner)[-1]
    assert said == ("P1 hits a down-the-line forehand winner" if direction else "P1 hits a forehand winner")


def test_a_clause_that_fits_as_it_stands_comes_before_a_commoner_one_that_needs_rewording():
    winner = replace(OUT, last_bounce="in")
    rows = [PointRow(winner, "m", "P1 serves, P1 slaps a cross-court forehand winner")] * 12
    rows += [PointRow(winner, "m", "P1 serves, P1 hits a forehand winner")] * 2
    assert (
        train_commentator(rows, Settings("lstm", "tfidf")).commentator.clauses(winner)[-1]
        == "P1 hits a forehand winner"
    )


def test_details_are_optional_columns(tmp_path):
    header = "first_stroke,last_stroke,serve_location,net,frames,last_bounce,Direction,miss"
    (path := tmp_path / "points.csv").write_text(f"{header}\nfh,fh,T,0,99,out,Cross Court,LONG\n")
    [row] = read_points(path)
    assert (row.attributes.direction, row.attributes.kind, row.attributes.miss) == ("cross-court", None, "long")
