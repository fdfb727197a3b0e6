"""The students' mistakes and the other solutions of benchmarks/cases."""

import runpy
from pathlib import Path

import pytest

from minicomm.exercises import EXERCISES

BENCHMARK = runpy.run_path(Path(__file__).parents[2] / "benchmarks/mutations.py")
pytestmark = [pytest.mark.slow, pytest.mark.parametrize("name", EXERCISES)]


def test_each_mistake_fails_just_one_function(name):
    for source, function, change in BENCHMARK["mistakes"](name):
        [failure] = BENCHMARK["failures"](name, source, seconds=60)
        assert failure.function == function or (function == "lstm_forward" and "cache" in failure.message), change


def test_another_solution_passes(name):
    for source, _, kind in BENCHMARK["solutions"](name):
        assert not BENCHMARK["failures"](name, source, seconds=60), kind
