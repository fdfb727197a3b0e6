import csv
import json
import sys

import pytest

from minicomm.exercises import EXERCISES, exercise_source, function_source

SOLVED = exercise_source("viterbi", solved=True)


def hand_in(folder, source, name="viterbi.py"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(source, encoding="utf-8")


def with_trellis(body):
    return f"{SOLVED}\ndef fill_trellis(unary, pairwise):\n    {body}\n"


def graded(minicomm, folder, *options):
    assert minicomm("exercise", "grade", folder, "--csv", folder.with_name("marks.csv"), *options)[0] == 0
    with folder.with_name("marks.csv").open(encoding="utf-8") as file:
        return {row.pop("student"): row for row in csv.DictReader(file)}


def test_each_student_has_a_row_with_partial_credit(minicomm, tmp_path):
    folder = tmp_path / "class"
    hand_in(folder / "Zoë" / "unzipped", SOLVED)
    hand_in(folder / "Zoë", "not a notebook", "viterbi.ipynb")
    hand_in(folder / "=1+1", with_trellis("raise SystemExit"))
    hand_in(folder / "absent" / ".ipynb_checkpoints", SOLVED)
    hand_in(folder / "__MACOSX", "")
    rows = graded(minicomm, folder)
    assert {student: float(row["total"]) for student, row in rows.items()} == {"'=1+1": 0.5, "Zoë": 1, "absent": 0}
    assert list(rows["Zoë"]) == [*EXERCISES, "total"] and rows["Zoë"]["viterbi"] == "1.0"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory")
def test_what_takes_a_process_down_costs_only_that_function(minicomm, tmp_path):
    bodies = {
        "loops": "while True: print('again')",
        "sleeps": "import time; time.sleep(100)",
        "exits": "import os; os._exit(0)",
        "asks": "input()",
        "fills memory": "np.ones(100_000_000); return right(unary, pairwise)",
    }
    right = function_source("viterbi", "fill_trellis", solved=True).replace("fill_trellis", "right")
    for student, body in bodies.items():
        hand_in(tmp_path / "class" / student, with_trellis(body) + right)
    hand_in(tmp_path / "class" / "exits at once", SOLVED + "import os; os._exit(0)")
    rows = graded(minicomm, tmp_path / "class", "--only", "viterbi", "--seconds", 2, "--memory", 600)
    assert {key: row["total"] for key, row in rows.items()} == dict.fromkeys(bodies, "0.5") | {"exits at once": "0.0"}


def test_gradescope_has_a_test_for_each_function(minicomm, tmp_path):
    hand_in(tmp_path / "one", with_trellis("print('mine'); return unary, unary"))
    rows = graded(minicomm, tmp_path / "one", "--gradescope", tmp_path / "results.json", "--only", "viterbi", "cca")
    tests = json.loads((tmp_path / "results.json").read_text())["tests"]
    assert [(test["name"], test["score"]) for test in tests[:2]] == [
        ("viterbi.fill_trellis", 0),
        ("viterbi.viterbi", 0.5),
    ]
    assert "mine" in tests[0]["output"] and "no cca.py" in tests[2]["output"]
    assert sum(test["max_score"] for test in tests) == pytest.approx(2) and rows["one"]["total"] == "0.5"


def test_a_mistaken_command_marks_nobody_and_loses_nothing(minicomm, tmp_path):
    hand_in(tmp_path, SOLVED)
    for options, words in (
        ([], "one for each student"),
        (["--only", "nothing"], "no exercise named"),
        (["--csv", tmp_path / "viterbi.py"], "exists"),
    ):
        status, out, errors = minicomm("exercise", "grade", tmp_path, *options)
        assert status == 1 and not out and words in errors
    assert (tmp_path / "viterbi.py").read_text(encoding="utf-8") == SOLVED
