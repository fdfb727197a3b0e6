import itertools
from collections import Counter

import numpy as np
import pytest

from minicomm.learning.sequence.features import hash_strings, window_features


def spelled_out(columns, lengths, templates):
    """The same features as tuples of strings, one token at a time. A template is a list of (column, offsets)."""
    rows, start = [], 0
    for length in lengths:
        for i in range(length):
            cells = [
                [
                    [columns[name][start + i + o] if 0 <= i + o < length else None for o in offsets]
                    for name, offsets in terms
                ]
                for terms in templates
            ]
            rows.append([(k, *values) for k, choices in enumerate(cells) for values in itertools.product(*choices)])
        start += length
    return rows


@pytest.mark.parametrize("seed", range(5))
def test_two_keys_are_equal_exactly_when_their_features_are(seed):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(0, 7, 12)
    columns = {name: rng.choice(["a", "b", "é", ""], lengths.sum()).tolist() for name in "xy"}
    keys = window_features(columns, lengths, ["x", "y", "x[-2] y[1]", "x[-1] x", "x y[1..3]"]).keys
    templates = [[("x", [0])], [("y", [0])], [("x", [-2]), ("y", [1])], [("x", [-1]), ("x", [0])]]
    plain = sum(spelled_out(columns, lengths, [*templates, [("x", [0]), ("y", [1, 2, 3])]]), [])
    assert len(Counter(zip(keys.ravel().tolist(), plain, strict=True))) == len(set(plain)) == len(np.unique(keys))


def test_a_bag_has_the_length_of_one_feature():
    assert window_features({"x": ["a"]}, [1], ["x", "x[1..4]"]).values.tolist() == [1, 0.5, 0.5, 0.5, 0.5]


def test_taking_sentences_equals_computing_them_alone():
    templates = ["x[-1] x", "x[1..2]"]
    taken = window_features({"x": list("abcdef")}, [2, 0, 3, 1], templates).take([3, 1, 0])
    alone = window_features({"x": list("fab")}, [1, 0, 2], templates)
    assert taken.keys.tolist() == alone.keys.tolist() and taken.positions.tolist() == [0, 0, 1]


def test_keys_never_change_since_stored_models_depend_on_them():
    assert hash_strings(["", "gol"]).tolist() == [1, 360330395]
    assert window_features({"x": ["a", "b"]}, [2], ["x x[1]"]).keys.ravel().tolist() == [1735502592, 456478512]


@pytest.mark.parametrize(
    ("template", "message"),
    [("y", "column y"), ("x[one]", "terms like"), ("x[2..1]", "ascend"), ("label[0]", "earlier labels")],
)
def test_a_bad_template_is_refused(template, message):
    with pytest.raises(ValueError, match=message):
        window_features({"x": ["a"]}, [1], [template])


def test_a_column_of_the_wrong_length_is_refused():
    with pytest.raises(ValueError, match="2 cells in column x"):
        window_features({"x": ["a"]}, [2], ["x"])
