import numpy as np
import pytest

from minicomm.tennis.watch.match import MatchScore


@pytest.mark.parametrize(
    ("before", "winners", "after", "server"),
    [
        ("0-0", "0001", "0-0 40-15", 0),
        ("deuce", "0", "0-0 A-40", 0),
        ("3-2 40-ad", "01", "3-2 40-A", 0),
        ("5:4, 40 - love", "0", "6-4 0-0 0-0", 1),
        ("6-4", "1111", "6-4 0-1 0-0", 1),
        ("6-6 0-0", "0" * 7, "7-6 0-0 0-0", 1),
        ("6-6 6-6", "011", "6-6 7-8", 0),
    ],
)
def test_points_are_counted_by_the_rules(before, winners, after, server):
    score = MatchScore.parse(before)
    for winner in winners:
        score = score.after(int(winner))
    assert (str(score), score.server) == (after, server)


def test_every_score_reads_back_as_it_is_written():
    score = MatchScore.parse("0-0")
    for winner in np.random.default_rng(0).integers(2, size=1500).tolist():
        score = score.after(winner)
        assert str(MatchScore.parse(str(score))) == str(score)


@pytest.mark.parametrize("text", ["", "six-four", "6-4-2", "9-1", "3-2 4-1", "A-A", "A-0", "6-6 9-1", "A-4 15-0"])
def test_what_is_no_score_is_refused(text):
    with pytest.raises(ValueError, match="score|points"):
        MatchScore.parse(text)
