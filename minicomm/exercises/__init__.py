"""Exercises: a textbook file with its key functions cut out, and checks that say where your version is wrong."""

from minicomm.exercises.holes import EXERCISES, Exercise, start_exercise
from minicomm.exercises.runner import Result, check_exercise

__all__ = ["EXERCISES", "Exercise", "Result", "check_exercise", "start_exercise"]
