"""Marking a class: each student's share of each exercise, as a table and for Gradescope."""

import csv
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from minicomm.exercises.holes import EXERCISES
from minicomm.exercises.processes import THE_FILE, check_exercise, exercise_files
from minicomm.exercises.runner import Result
from minicomm.files.cells import as_text
from minicomm.files.programs import program_name
from minicomm.files.text import write_text, writing_text

Marks = dict[str, list[Result]]  # one student's, by exercise


def students_in(submissions: Path) -> list[Path]:
    folders = [path for path in sorted(submissions.glob("[!.]*/")) if not path.name.startswith("__")]
    if not folders:
        raise ValueError(f"{submissions}: holds no folder; expected one for each student")
    return folders


def mark(student: Path, names: Sequence[str], seconds: float, megabytes: int) -> Marks:
    """A result for each function of these exercises. Of a student's several files for one, the best counts."""
    marks, paths = {}, exercise_files(student)
    for name in names:
        tries = [check_exercise(path, seconds, megabytes) for path in paths if program_name(path) == name]
        best = max(tries, key=share, default=[Result(THE_FILE, False, f"there is no {name}.py or {name}.ipynb")])
        ran = best[0].function != THE_FILE
        marks[name] = best if ran else [best[0]._replace(function=function) for function in EXERCISES[name].hints]
    return marks


def share(results: list[Result]) -> float:
    return round(sum(result.passed for result in results) / len(results), 4)


def total(marks: Marks) -> float:
    return round(sum(map(share, marks.values())), 4)


def write_marks(path: Path, students: Mapping[str, Marks]) -> None:
    with writing_text(path) as file:
        table = csv.writer(file)
        table.writerow(["student", *next(iter(students.values())), "total"])
        table.writerows([as_text(name), *map(share, marks.values()), total(marks)] for name, marks in students.items())


def write_gradescope(path: Path, marks: Marks) -> None:
    """An exercise is worth one point, as in the table, and its functions share it."""
    tests = [
        {
            "name": f"{name}.{result.function}",
            "score": result.passed / len(results),
            "max_score": 1 / len(results),
            "output": str(result),
        }
        for name, results in marks.items()
        for result in results
    ]
    write_text(path, json.dumps({"tests": tests}, indent=1) + "\n")
