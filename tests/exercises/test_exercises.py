import json

import pytest

from minicomm.exercises import EXERCISES
from minicomm.exercises.holes import exercise_source, solution_source
from minicomm.exercises.runner import run_checks


def failures(name, source, seconds=30):
    return [result for result in run_checks(name, source, "mine.py", seconds) if not result.passed]


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_passes_and_every_hole_fails(name):
    assert not failures(name, solution_source(name))
    unwritten = [result.function for result in failures(name, exercise_source(name))]
    assert set(EXERCISES[name].hints) <= set(unwritten)


@pytest.mark.parametrize(
    ("name", "right", "wrong", "function", "words"),
    [
        ("lstm", "dc * c_previous * f", "-dc * c_previous * f", "lstm_backward", "f (forget)"),
        ("lstm", "dc_next = dc * f", "dc_next = dc", "lstm_backward", "dc_next"),
        ("lstm", "a_i, a_f, a_o, a_g =", "a_i, a_f, a_g, a_o =", "lstm_forward", "order ifgo"),
        ("kcf", "np.conj(fft2(x)) * fft2(z)", "fft2(x) * np.conj(fft2(z))", "gaussian_correlation", "conjugated"),
        ("viterbi", "[:, None] + pairwise", "[:, None] + pairwise.T", "fill_trellis", "from i to j"),
        ("svm", "np.maximum(0, 1 - y * (X @ w))", "1 - y * (X @ w)", "primal", "never below 0"),
    ],
)
def test_a_slip_is_named(name, right, wrong, function, words):
    first = failures(name, solution_source(name).replace(right, wrong))[0]
    assert first.function == function and words in first.message


def test_another_implementation_passes():
    source = """
from itertools import product
def viterbi(unary, pairwise):
    def score(y):
        return sum(unary[t, j] for t, j in enumerate(y)) + sum(pairwise[i, j] for i, j in zip(y, y[1:]))
    best = max(product(range(len(pairwise)), repeat=len(unary)), key=score)
    return best, score(best)
"""
    assert not failures("viterbi", source) and not failures("viterbi", exercise_source("viterbi") + source)


@pytest.mark.parametrize(
    ("source", "words", "line"),
    [
        ("def viterbi(unary, pairwise):\n    while True: pass", "endless loop", 2),
        ("x = 1\ndef viterbi(:", "syntax error", 2),
        ("import sys\nsys.exit(0)", "SystemExit", 2),
        ("def viterbi(unary, pairwise):\n    return None", "not what the docstring describes", 1),
        ("", "does not define", None),
    ],
)
def test_broken_code_is_a_failed_check(source, words, line):
    [failure] = failures("viterbi", source, seconds=0.3)
    assert words in failure.message and failure.line == line


def test_from_the_command_line(minicomm, tmp_path):
    assert [json.loads(line)["name"] for line in minicomm("exercise", "list", "--json")[1].splitlines()] == [*EXERCISES]
    assert minicomm("exercise", "start", "cca", "--out", tmp_path)[0] == 0
    status, out, _ = minicomm("exercise", "check", tmp_path / "cca.py")
    assert status == 1 and "not written yet" in out

    (tmp_path / "cca.py").write_text("print('mine')\n" + solution_source("cca"))
    assert "holds your changes" in minicomm("exercise", "start", "cca", "--solution", "--out", tmp_path)[2]
    status, out, _ = minicomm("exercise", "check", (tmp_path / "cca.py").rename(tmp_path / "numpy.py"), "--json")
    assert status == 0 and all(json.loads(line)["passed"] for line in out.splitlines())
