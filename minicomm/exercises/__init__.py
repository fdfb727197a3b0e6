"""Exercises: a textbook file with its key functions cut out, and checks that say where your version is wrong."""

from minicomm.exercises.holes import EXERCISES, exercise_source, function_source, given_source, start_exercise
from minicomm.exercises.processes import check_exercise
from minicomm.exercises.runner import CheckFailed, Result, check

__all__ = [
    "EXERCISES",
    "CheckFailed",
    "Result",
    "check",
    "check_exercise",
    "exercise_source",
    "function_source",
    "given_source",
    "start_exercise",
]
