import re

import pytest

from minicomm.learning.sequence.metrics import Score, chunk_score, chunks, count_confusions


def test_scores_by_label_and_in_all():
    confusion = count_confusions("AAABBOO", "AABBOAO")
    assert (confusion.score("A"), confusion.score("B")) == (Score(2, 3, 3), Score(1, 2, 2))
    assert confusion.score().f1 == pytest.approx(0.6)


def test_no_items_give_defined_scores():
    score = count_confusions("OO", "OO").score()
    assert (score.precision, score.recall, score.f1) == (0, 0, 0)


def test_a_label_that_starts_with_o_is_not_outside():
    assert count_confusions(["Offside"], ["Offside"]).score().f1 == 1
    assert chunk_score([["Offside", "B-ORG"]], [["Offside", "O"]]) == Score(1, 2, 1)


def test_chunks_agree_with_a_regular_expression(rng):
    letters = {"O": ".", "B-x": "X", "I-x": "x", "B-y": "Y", "I-y": "y"}
    for _ in range(200):
        labels = rng.choice(list(letters), 8).tolist()
        matches = re.finditer("[Xx]x*|[Yy]y*", "".join(map(letters.get, labels)))
        assert chunks(labels) == [(*match.span(), match[0][0].lower()) for match in matches]


def test_a_chunk_needs_both_ends_and_its_sentence():
    assert chunk_score([["B-x", "I-x"], ["O", "O"]], [["B-x", "O"], ["B-x", "I-x"]]) == Score(0, 1, 2)


@pytest.mark.parametrize("spelling", ["{0}-{1}", "{0}_{1}", "{1}-{0}", "{1}_{0}", "{0}:{1}"])
@pytest.mark.parametrize("places", ["BIIB", "BIES", "BILU"])
def test_each_spelling_of_each_scheme_gives_the_same_chunks(spelling, places):
    labels = [spelling.format(place, "WORK_OF_ART") for place in places]
    assert chunks([*labels, "O"]) == [(0, 3, "WORK_OF_ART"), (3, 4, "WORK_OF_ART")]
