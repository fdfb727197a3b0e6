import pytest

from minicomm.exercises.checks.tagger import check_tag, check_train_tagger
from minicomm.learning.sequence import columns


@pytest.mark.parametrize("check", [check_train_tagger, check_tag])
def test_the_twin_passes_the_exercises_checks(check):
    check(columns)


def test_a_further_column_tells_what_the_word_cannot():
    model = columns.train_tagger([[["can", "N"]], [["can", "V"]]] * 3, [["noun"], ["verb"]] * 3, 1)
    assert [columns.tag(model, [["tin", kind]]) for kind in "NV"] == [["noun"], ["verb"]]
