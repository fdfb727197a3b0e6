import json
import sys
from functools import partial
from importlib import import_module
from types import SimpleNamespace

import pytest

from minicomm import Methods, load_methods
from minicomm.exercises import (
    EXERCISES,
    CheckFailed,
    check,
    check_exercise,
    exercise_source,
    function_source,
    given_source,
)
from minicomm.exercises.processes import check_file
from minicomm.exercises.runner import attempt_here, checks_of
from minicomm.methods import DEFAULTS, FUNCTIONS


def solution(name, *changes):
    source = exercise_source(name, solved=True)
    for right, wrong in changes:
        assert right in source
        source = source.replace(right, wrong)
    return source


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]})


@pytest.fixture
def failures(tmp_path):
    def run(name, source, seconds=60, suffix=".py"):
        (path := tmp_path / f"{name}{suffix}").write_text(source, encoding="utf-8")
        return [
            result for result in check_file(name, path, partial(attempt_here, seconds=seconds)) if not result.passed
        ]

    return run


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_solution_passes_and_just_the_holes_fail(failures, name):
    assert set(FUNCTIONS[name]) <= set(EXERCISES[name].interface) <= set(checks_of(name))
    assert not failures(name, solution(name))
    unwritten = {result.function: result.message for result in failures(name, exercise_source(name))}
    assert unwritten == dict.fromkeys(EXERCISES[name].hints, "not written yet")


@pytest.mark.parametrize("tuned", [False, True], ids=["textbook", "default"])
@pytest.mark.parametrize(("name", "function"), [(name, key) for name in FUNCTIONS for key in FUNCTIONS[name]])
def test_a_method_and_its_twin_pass_the_same_check(name, function, tuned):
    functions = vars(import_module(f"minicomm.textbook.{name}")) | (DEFAULTS if tuned else {})
    checks_of(name)[function](SimpleNamespace(**functions))


@pytest.mark.parametrize(
    ("name", "right", "wrong", "function", "words"),
    [
        ("lstm", "dc * c_previous * f", "-dc * c_previous * f", "lstm_backward", "f (forget)"),
        ("lstm", "dc_next = dc * f", "dc_next = dc", "lstm_backward", "sends back"),
        ("lstm", "a_i, a_f, a_o, a_g =", "a_i, a_f, a_g, a_o =", "lstm_forward", "order ifgo"),
        ("kcf", "np.conj(fft2(x)) * fft2(z)", "fft2(x) * np.conj(fft2(z))", "gaussian_correlation", "conjugated"),
        ("viterbi", "[:, None] + pairwise", "[:, None] + pairwise.T", "fill_trellis", "from i to j"),
        ("viterbi", "delta[0] = unary[0]", "delta = unary", "fill_trellis", "changes its argument unary in place"),
        ("svm", "np.maximum(0, 1 - y * (X @ w))", "1 - y * (X @ w)", "primal", "never below 0"),
        ("svm", "return alpha.sum()", "alpha.sum()", "dual", "`return` missing"),
        ("hough", "y, x = np.divmod", "x, y = np.divmod", "hough_lines", "x and y are swapped"),
    ],
)
def test_a_slip_is_named_and_its_callers_are_not_blamed(failures, name, right, wrong, function, words):
    [failure] = failures(name, solution(name, (right, wrong)))
    assert failure.function == function and words in failure.message


ENUMERATION = """
from itertools import product
def viterbi(unary, pairwise):
    def score(y):
        return sum(unary[t, j] for t, j in enumerate(y)) + sum(pairwise[i, j] for i, j in zip(y, y[1:]))
    best = max(product(range(len(pairwise)), repeat=len(unary)), key=score)
    return best, score(best)
"""


@pytest.mark.parametrize("before", ["", exercise_source("viterbi"), "def fill_trellis(table): ..."])
def test_another_implementation_may_skip_a_step(failures, before):
    assert not failures("viterbi", before + ENUMERATION)


def test_a_step_is_not_excused_while_the_solution_calls_it(failures):
    source = exercise_source("viterbi") + "\n" + function_source("viterbi", "viterbi", solved=True)
    assert [failure.function for failure in failures("viterbi", source)] == ["fill_trellis"]


@pytest.mark.parametrize(
    "source",
    [
        "from minicomm.textbook.lstm import *",
        "from minicomm.learning.neural.lstm import lstm_backward, lstm_forward",
        "from minicomm import Methods\ndef lstm_forward(*all): return Methods().lstm_forward(*all)\n"
        "def lstm_backward(dh, cache):\n    import minicomm.textbook.lstm as theirs\n"
        "    return theirs.lstm_backward(dh, cache)",
    ],
)
def test_a_borrowed_function_is_no_solution(failures, source):
    assert ["borrowed" in failure.message for failure in failures("lstm", source)] == [True, True]
    assert sys.getprofile() is None


@pytest.mark.parametrize(
    ("peer", "name", "body"),
    [
        ("cv2", "homography", "def fit_homography(source, target): return peer.findHomography(source, target)[0]"),
        ("sklearn.svm", "svm", "def train_svm(X, y, C): return peer.SVC(C=C).fit(X, y)"),
    ],
)
def test_nor_is_a_peer_s(failures, peer, name, body):
    pytest.importorskip(peer)
    assert "borrowed" in failures(name, f"{solution(name)}\nimport {peer} as peer\n{body}")[0].message


@pytest.mark.parametrize(
    ("source", "words", "line"),
    [
        ("def viterbi(unary, pairwise):\n    while True: print('again')", "endless loop", 2),
        ("x = 1\ndef viterbi(:", "syntax error", 2),
        ("import sys\nsys.exit(0)", "SystemExit", 2),
        ("def viterbi(unary, pairwise):\n    return 3", "not as its docstring says", 1),
        ("", "not defined", None),
    ],
)
def test_broken_code_is_a_failed_check(failures, source, words, line):
    failure = failures("viterbi", source, seconds=0.5)[-1]
    assert words in failure.message and failure.line == line and len(failure.printed) <= 2000


def test_a_cell_checks_what_is_defined_so_far_and_changes_nothing(capsys):
    cells = {"check": check}
    exec(given_source("kcf") + "\n" + function_source("kcf", "gaussian_correlation"), cells)
    exec(function_source("kcf", "train", solved=True), cells)
    before = dict(cells)
    for call, words in ("'gaussian_correlation'", "not written yet"), ("'detect'", "not defined"), ("", "ok +train"):
        with pytest.raises(CheckFailed, match=words):
            exec(f"check('kcf', {call})", cells)
    exec("check('kcf', 'train')", cells)
    assert capsys.readouterr().out == "ok      train\n" and cells == before


def test_of_a_workbook_only_the_definitions_run(failures, tmp_path):
    holes = [function_source("cca", function, solved=True) for function in EXERCISES["cca"].hints]
    holes[0] = "ONE = len('a')\n" + holes[0].replace("len(X) - 1", "len(X) - ONE")
    others = ["%pip install minicomm\nimport not_installed", "X = 1 / 0\nraise SystemExit", "half a thought ("]
    assert not failures("cca", notebook(*others, given_source("cca"), *holes, *others), suffix=".ipynb")
    assert [own.name for own in load_methods(tmp_path).user_functions()] == ["fit_cca"]
    [failure] = failures("cca", notebook("pass", "\ndef whitening(C:"), suffix=".ipynb")
    assert failure.file.endswith("code cell 2") and failure.line == 2


def test_a_file_calls_the_neighbour_beside_it_but_is_checked_with_a_correct_one(tmp_path):
    solved = [function_source("ransac", function, solved=True) for function in EXERCISES["ransac"].hints]
    extras = "from homography import MINE\nimport tools\nprint(MINE, tools.TOO, __file__)"
    (tmp_path / "ransac.py").write_text("\n".join([exercise_source("ransac"), *solved, extras]))
    (tmp_path / "homography.py").write_text(exercise_source("homography") + "MINE = 6")
    (tmp_path / "tools.py").write_text("TOO = 7")
    results = check_exercise(tmp_path / "ransac.py")
    assert all(result.passed for result in results) and results[0].printed == f"6 7 {tmp_path / 'ransac.py'}\n"
    square = [[0, 0], [0, 1], [1, 1], [1, 0]]
    with pytest.raises(RuntimeError, match=r"homography\.py, line \d+, in fit_homography"):
        load_methods(tmp_path / "ransac.py").ransac_homography(square, square, 1)


def test_a_function_may_catch_the_error_of_its_neighbour():
    def ransac(source, target, threshold, rng, fit_homography=None):
        with pytest.raises(ZeroDivisionError):
            fit_homography(source, target)
        fit_homography(source, target)

    with pytest.raises(RuntimeError, match="in <lambda>: ZeroDivisionError"):
        Methods(ransac_homography=ransac, fit_homography=lambda source, target: 1 / 0).ransac_homography(0, 0, 0, 0)


def test_from_the_command_line(minicomm, tmp_path):
    assert [json.loads(line)["name"] for line in minicomm("exercise", "list", "--json")[1].splitlines()] == [*EXERCISES]
    assert "holds no file" in minicomm("exercise", "check", tmp_path)[2]
    assert minicomm("exercise", "start", "cca", "--out", tmp_path)[0] == 0
    status, out, _ = minicomm("exercise", "check", tmp_path)
    assert status == 1 and "not written yet" in out

    (tmp_path / "cca.py").write_text("print('mine')\n" + solution("cca"))
    assert "holds your changes" in minicomm("exercise", "start", "cca", "--solution", "--out", tmp_path)[2]
    status, out, _ = minicomm("exercise", "check", (tmp_path / "cca.py").rename(tmp_path / "numpy.py"), "--json")
    assert status == 0 and all(json.loads(line)["passed"] for line in out.splitlines())
