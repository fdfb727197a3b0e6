"""A user's function stands in a method's place, is counted, and is blamed for its own faults."""

import inspect
import pickle
from dataclasses import FrozenInstanceError, replace
from importlib import import_module

import numpy as np
import pytest

from minicomm import MethodError, Methods, load_methods
from minicomm.methods import DEFAULT, FUNCTIONS

FIRST_LABELS = "def viterbi(unary, pairwise):\n    print('mine')\n    return [0] * len(unary), {}\n"


def write(folder, name, source):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(source)
    return folder / name


def test_the_value_is_frozen_and_takes_only_functions():
    with pytest.raises(FrozenInstanceError):
        DEFAULT.viterbi = print
    with pytest.raises(ValueError, match="expected viterbi to be a function"):
        Methods(viterbi="viterbi.py")
    assert Methods() == DEFAULT and not DEFAULT.user_functions()


@pytest.mark.parametrize("exercise, name", [(key, name) for key, names in FUNCTIONS.items() for name in names])
def test_a_twin_takes_the_textbooks_arguments(exercise, name):
    plain = getattr(import_module(f"minicomm.textbook.{exercise}"), name)
    wanted, taken = (inspect.signature(function).parameters.values() for function in (plain, getattr(DEFAULT, name)))
    needed = [[parameter.name for parameter in own if parameter.default is parameter.empty] for own in (wanted, taken)]
    assert needed[0] == needed[1] and {p.name for p in wanted} <= {p.name for p in taken}


def test_a_method_is_given_the_neighbour_that_it_names():
    def ransac(source, target, threshold, rng, fit_homography=None):
        return fit_homography(source, target)

    methods = Methods(ransac_homography=ransac, fit_homography=lambda *_: "first")
    assert methods.ransac_homography(1, 2, 3, 4) == "first"
    assert replace(methods, fit_homography=lambda *_: "second").ransac_homography(1, 2, 3, 4) == "second"


def test_a_neighbour_that_the_user_imports_is_not_displaced_by_ours():
    def ransac(source, target, threshold, rng, fit_homography=lambda *_: "theirs"):
        return fit_homography(source, target)

    assert Methods(ransac_homography=ransac).ransac_homography(1, 2, 3, 4) == "theirs"


def test_the_later_source_wins_and_an_edited_file_is_read_again(tmp_path, capsys):
    path, unary = write(tmp_path / "mine", "viterbi.py", FIRST_LABELS.format(1)), np.eye(2)
    assert load_methods("textbook", path.parent).viterbi(unary, 0 * unary) == ([0, 0], 1)
    assert capsys.readouterr() == ("", "mine\n")
    assert load_methods(path, "textbook").viterbi(unary, 0 * unary) == ([0, 1], 2)
    path.write_text(FIRST_LABELS.format(7))
    assert pickle.loads(pickle.dumps(load_methods(path))).viterbi(unary, None) == ([0, 0], 7)


@pytest.mark.parametrize(
    "source, message",
    [
        (
            "import numpy\ndef viterbi(a, b):\n    return numpy.zeros(-1)\n",
            "viterbi.py, line 3, in viterbi: ValueError",
        ),
        ("def viterbi(a, b):\n    raise SystemExit\n", "viterbi.py, line 2, in viterbi: SystemExit"),
        ("def viterbi(a, b):\n    raise NotImplementedError\n", "line 2, .* still to be written"),
        ("from my_sums import half\ndef viterbi(a, b):\n    return half(a)\n", "my_sums.py, line 1, .*: TypeError"),
        ("\ndef viterbi(:\n", "viterbi.py, line 2: SyntaxError"),
        ("def viterbi(a):\n    pass\n", "viterbi.py: TypeError"),
    ],
)
def test_an_exception_is_shown_at_the_users_own_line(tmp_path, source, message):
    write(tmp_path, "my_sums.py", "half = lambda x: x / 2\n")
    with pytest.raises(MethodError, match=message):
        load_methods(write(tmp_path, "viterbi.py", source)).viterbi(None, None)


def test_a_file_with_nothing_to_call_is_refused(tmp_path):
    with pytest.raises(ValueError, match="has no function named viterbi"):
        load_methods(write(tmp_path, "viterbi.py", "def decode(): pass\n"))
    with pytest.raises(ValueError, match="named for its exercise"):
        load_methods(write(tmp_path, "mine.py", FIRST_LABELS))
