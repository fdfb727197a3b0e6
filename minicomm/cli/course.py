"""`minicomm exercise` and `minicomm lessons`."""

import argparse
import textwrap

from minicomm.cli.report import Commands, print_json


def add_commands(commands: Commands) -> None:
    summary = "write a textbook method yourself, and have it checked"
    actions = commands.add_parser("exercise", help=summary, description=summary)
    subcommands = actions.add_subparsers(required=True, metavar="COMMAND")

    parser = subcommands.add_parser("list", help="name the exercises, their lessons, and the functions to write")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each")
    parser.set_defaults(run=list_exercises)

    parser = subcommands.add_parser("start", help="write the file of an exercise")
    parser.add_argument("name", type=str.lower, metavar="NAME", help="one from `minicomm exercise list`")
    parser.add_argument("--solution", action="store_true", help="write it with nothing cut out")
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder for NAME.py")
    parser.set_defaults(run=start)

    parser = subcommands.add_parser("check", help="run your file, and say what is wrong with it")
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each function")
    parser.set_defaults(run=check)

    summary = "write the course as Jupyter notebooks, one for each lesson"
    parser = commands.add_parser("lessons", help=summary, description=summary)
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder to write to")
    parser.set_defaults(run=lessons)


def lessons(options: argparse.Namespace) -> int:
    from minicomm.exercises.notebooks import write_notebooks

    for path in write_notebooks(options.out):
        print(path)
    return 0


def list_exercises(options: argparse.Namespace) -> int:
    from minicomm.exercises import EXERCISES

    for name, lesson, _, hints in EXERCISES.values():
        if options.json:
            print_json({"name": name, "lesson": lesson, "functions": list(hints)})
        else:
            print(f"{name:16}{f'docs/methods/{lesson}.md':32}{', '.join(hints)}")
    return 0


def start(options: argparse.Namespace) -> int:
    from minicomm.exercises import start_exercise

    print(start_exercise(options.name.replace("-", "_"), options.out, options.solution))
    return 0


def check(options: argparse.Namespace) -> int:
    from minicomm.exercises import check_exercise

    results = check_exercise(options.file)
    for result in results:
        if options.json:
            print_json(result._asdict())
        elif result.passed:
            print(f"ok      {result.function}")
        else:
            place = f"{options.file}:{result.line}" if result.line else options.file
            print(f"FAILED  {result.function} ({place})\n{textwrap.indent(result.message, ' ' * 8)}")
    return 0 if all(result.passed for result in results) else 1
