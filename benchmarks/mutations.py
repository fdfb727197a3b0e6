"""Do the exercises' checks have teeth? Change one operator, sign, index or constant in a solution, and check it.

    python benchmarks/mutations.py [NAME ...] [--survivors]

Every such change in the file is tried, those that leave the method right included. A failure is "located" if the first
failed check is of the function that was changed, or stops on a line of it.
"""

import argparse
import ast
import copy
from concurrent.futures import ProcessPoolExecutor

from minicomm.exercises.holes import EXERCISES, solution_source
from minicomm.exercises.runner import run_checks

SECONDS = 3  # after which a check counts as an endless loop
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


def mutants(name):
    """Each changed source, with the function that was changed and the change in words."""
    tree = ast.parse(solution_source(name))
    for k, statement in enumerate(tree.body):
        for position, original in enumerate(ast.walk(statement)):
            changed = copy.deepcopy(statement)
            if mutate(node := list(ast.walk(changed))[position]):
                source = ast.unparse(ast.Module([*tree.body[:k], changed, *tree.body[k + 1 :]], []))
                change = f"line {original.lineno}: {ast.unparse(original)} -> {ast.unparse(node)}"
                yield source, getattr(statement, "name", None), change


def trial(name):
    rows = []
    for source, function, change in mutants(name):
        first = next((result for result in run_checks(name, source, "mutant", SECONDS) if not result.passed), None)
        rows.append(
            (bool(first), bool(first) and (first.function == function or f"in {function}" in first.message), change)
        )
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", default=list(EXERCISES))
    parser.add_argument("--survivors", action="store_true", help="list the changes that pass")
    options, everything = parser.parse_args(), []
    with ProcessPoolExecutor(2) as pool:
        for name, rows in zip(options.names, pool.map(trial, options.names)):
            everything += rows
            print(f"{name:16}{sum(row[0] for row in rows):4} of {len(rows):3} fail", flush=True)
            for change in (row[2] for row in rows if options.survivors and not row[0]):
                print(f"    {change:.140}")
    failed, located = (sum(row[k] for row in everything) for k in (0, 1))
    print(
        f"{failed} of {len(everything)} fail ({failed / len(everything):.1%}); {located / failed:.1%} of them located"
    )
    return failed < 0.85 * len(everything)


if __name__ == "__main__":
    raise SystemExit(main())
