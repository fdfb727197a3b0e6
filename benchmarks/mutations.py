"""Do the exercises' checks fail what is wrong, name the function at fault, and pass what is right?

    python benchmarks/mutations.py [NAME ...] [--sets operators mistakes solutions] [--list]

operators   each change of one operator, sign, index or constant in a function to write, even one that leaves it right
mistakes    the students' mistakes of cases/mistakes.py
solutions   the other correct solutions of cases/solutions.py

A failure is "located" if the function that was changed is the only one to fail.
"""

import argparse
import ast
import copy
import runpy
import tempfile
from functools import partial
from pathlib import Path

from minicomm.exercises import EXERCISES, exercise_source
from minicomm.exercises.processes import check_file
from minicomm.exercises.runner import SECONDS, attempt_here

CASES = Path(__file__).with_name("cases")
SWAPS = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.FloorDiv: ast.Mult}
SWAPS |= {ast.Pow: ast.Mult, ast.Mod: ast.FloorDiv, ast.MatMult: ast.Mult, ast.And: ast.Or, ast.Or: ast.And}
SWAPS |= {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq}
SWAPS |= {ast.In: ast.NotIn, ast.NotIn: ast.In, ast.USub: ast.UAdd}


def mutate(node):
    """Change the node in place, if it is of a kind that can be."""
    if type(getattr(node, "op", None)) in SWAPS:
        node.op = SWAPS[type(node.op)]()
    elif isinstance(node, ast.Compare) and type(node.ops[0]) in SWAPS:
        node.ops[0] = SWAPS[type(node.ops[0])]()
    elif isinstance(node, ast.Constant) and type(node.value) in (int, float):
        node.value += 1
    else:
        return False
    return True


def operators(name):
    """Each changed source, with the function that was changed and the change in words."""
    tree = ast.parse(exercise_source(name, solved=True))
    for k, statement in enumerate(tree.body):
        for position, original in enumerate(ast.walk(statement)):
            if getattr(statement, "name", None) in EXERCISES[name].hints:
                changed = copy.deepcopy(statement)
                if mutate(node := list(ast.walk(changed))[position]):
                    source = ast.unparse(ast.Module([*tree.body[:k], changed, *tree.body[k + 1 :]], []))
                    yield source, statement.name, f"line {node.lineno}: {ast.unparse(original)} -> {ast.unparse(node)}"


def mistakes(name):
    source, table = exercise_source(name, solved=True), runpy.run_path(CASES / "mistakes.py")["MISTAKES"]
    for node in ast.parse(source).body:
        for edits in table.get(f"{name}.{getattr(node, 'name', '')}", []):
            changed = solved = ast.get_source_segment(source, node)
            for right, wrong in zip(edits[::2], edits[1::2]):
                assert right in changed, f"{name}.{node.name} no longer has {right!r}"
                changed = changed.replace(right, wrong)
            yield source.replace(solved, changed), node.name, f"{edits[0]!r} -> {edits[1]!r}"


def solutions(name):
    tables = runpy.run_path(CASES / "solutions.py")
    for kind, start in ("WHOLE", "import numpy as np"), ("STEPS", exercise_source(name, solved=True)):
        if name in tables[kind]:
            yield start + tables[kind][name], None, kind


def failures(name, source, seconds=SECONDS):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, f"{name}.py")).write_text(source, encoding="utf-8")
        return [
            result for result in check_file(name, path, partial(attempt_here, seconds=seconds)) if not result.passed
        ]


def main():
    sets = {cases.__name__: cases for cases in (operators, mistakes, solutions)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", default=list(EXERCISES))
    parser.add_argument("--sets", nargs="+", choices=sets, default=list(sets))
    parser.add_argument("--list", action="store_true", help="list the cases that are judged or located wrongly")
    options, short = parser.parse_args(), False
    for kind in options.sets:
        cases = failed = located = 0
        for name in options.names:
            for source, function, change in sets[kind](name):
                blamed = [result.function for result in failures(name, source)]
                cases, failed, located = cases + 1, failed + bool(blamed), located + (blamed == [function])
                if options.list and blamed != ([function] if function else []):
                    print(f"    {name}.{function}: {change:.110}: {', '.join(blamed) or 'passes'}", flush=True)
        print(f"{kind}: {failed} of {cases} fail, {located} of them located", flush=True)
        short |= {"operators": failed < 0.85 * cases, "mistakes": failed < cases, "solutions": failed > 0}[kind]
    return short


if __name__ == "__main__":
    raise SystemExit(main())
