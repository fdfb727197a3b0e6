import pytest

from minicomm.tennis.point import Attributes
from minicomm.tennis.tell import read_points

HEADER = "match,first_stroke,last_stroke,serve_location,last_bounce,net,frames,shots,last_hitter,commentary"
ROW = 'A,forehand,backhand,0.5,in,1,120,4,P2,"P1 serves, P2 nets a backhand."'
POINT = Attributes("forehand", "backhand", 0.5, "in", True, 120, 4, "P2")


@pytest.fixture
def read(tmp_path):
    def read(text, commentaries=True):
        (tmp_path / "points.csv").write_text(text, encoding="utf-8", newline="")
        return read_points(tmp_path / "points.csv", commentaries)

    return read


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}\n{ROW}",
        f"\ufeffMy points\r\n\r\n{HEADER.upper()}\r\n,,,\r\n{ROW}\r\n\r\n",
        f"{HEADER.replace(',', ';')}\nA;FH;Backhand;0,5;IN;yes;120,0;4;p2;P1 serves, P2 nets a backhand.",
        "Commentary\tNet\tLast hitter\tShots\tFrames\tLast bounce\tServe location\tLast stroke\tFirst stroke\tMatch\n"
        "P1 serves, P2 nets a backhand.\tTRUE\tP2\t4\t120\tin\tBody\tbh\toverhead\tA",
    ],
)
def test_tables_as_people_save_them(read, text):
    (row,) = read(text)
    assert (row.attributes, row.match, row.clauses) == (POINT, "A", ["P1 serves", "P2 nets a backhand"])


def test_an_empty_cell_is_unknown_but_zero_is_unseen(read):
    header = "first_stroke,last_stroke,serve_location,last_bounce,net,frames,serve_seen,finished,close_call"
    rows = read(f"{header}\n,,0,,,0,,,\n,,,,,9,0,no,1", commentaries=False)
    assert rows[0].attributes == Attributes(serve_location=0, frames=0)
    assert rows[1].attributes == Attributes(frames=9, serve_seen=False, finished=False, close_call=True)


@pytest.mark.parametrize(
    ("good", "bad", "column"),
    [
        ("forehand", "lob", "first_stroke"),
        ("0.5", "1.5", "serve_location"),
        ("0.5", "left", "serve_location"),
        (",in,", ",let,", "last_bounce"),
        (",1,", ",2,", "net"),
        ("120", "-3", "frames"),
        ("120", "inf", "frames"),
        (",4,", ",0,", "shots"),
        (",4,", ",2.5,", "shots"),
        (",P2,", ",Bea,", "last_hitter"),
        ("P1 serves, P2 nets a backhand.", "", "commentary"),
        ("P1 serves,", "and, " * 30, "commentary"),
    ],
)
def test_a_bad_cell_is_refused_by_row_and_column(read, good, bad, column):
    with pytest.raises(ValueError, match=f"points.csv: row 3, column {column}: "):
        read(f"{HEADER}\n{ROW}\n{ROW.replace(good, bad)}")


def test_a_table_needs_rows_and_for_training_commentaries(read):
    with pytest.raises(ValueError, match="no points"):
        read(HEADER)
    with pytest.raises(ValueError, match="no column named commentary"):
        read(HEADER.replace("commentary", "notes"))
