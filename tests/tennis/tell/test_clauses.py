import pytest

from minicomm.tennis.point import Attributes
from minicomm.tennis.tell.clauses import name_players, split_clauses, wording


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("A serve down the T,\nP2’s  return is out. ", ["a serve down the T", "P2's return is out"]),
        ("P1 serves,, ace!", ["P1 serves", "ace!"]),
        ("ACE DOWN THE T.", ["ACE DOWN THE T"]),
        ("Pero\u0300 che ace", ["però che ace"]),
        (" , ...", []),
    ],
)
def test_splitting(text, clauses):
    assert split_clauses(text) == clauses


def test_players_go_by_their_ends_only_without_a_serve_or_names():
    clauses = ["P1's forehand beats P2"]
    assert wording(clauses, Attributes()) == "P1's forehand beats P2."
    assert wording(clauses, Attributes(serve_seen=False)) == "The near player's forehand beats the far player."
    assert wording(clauses, Attributes(serve_seen=False), ("de Minaur", "Bea")) == "de Minaur's forehand beats Bea."


@pytest.mark.parametrize("name", ["P2", r"\1 \g<0>", "{P}", "<script>", "Li, Na", "🎾"])
def test_a_name_stays_text(name):
    assert name_players("P1 beats P2", Attributes(), (name, "P1")) == f"{name} beats P1"
    assert wording(["P1 beats P2"], Attributes(), (name, "P1")) == f"{name} beats P1."
