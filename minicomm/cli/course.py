"""The commands for learning the methods: `demo`, `gradcheck`, `exercise` and `lessons`."""

import argparse
import os
from functools import partial
from pathlib import Path

from minicomm.cli.common import (
    VISIBLE,
    Commands,
    Input,
    Options,
    add_command,
    add_group,
    add_output,
    count,
    positive,
    print_json,
    warn,
)


def add_commands(commands: Commands) -> None:
    summary = "run both papers end to end, or one method, on the samples, and draw what happens"
    parser = add_command(commands, "demo", run_demos, summary)
    parser.add_argument("names", nargs="*", type=str.lower, metavar="NAME", help="a demo from --list")
    parser.add_argument("--list", action="store_true", help="name the demos")
    where = "the folder for the pictures (default: minicomm-demo)"
    add_output(parser, "--out", files=demo_files, default=Path("minicomm-demo"), metavar="DIR", help=where)

    add_command(commands, "gradcheck", gradcheck, "check every hand-written gradient against central differences")

    actions = add_group(commands, "exercise", "write a textbook method yourself, and have it checked")
    parser = add_command(actions, "list", list_exercises, "name the exercises, their lessons and their functions")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each")

    parser = add_command(actions, "start", start, "write the file of an exercise")
    parser.add_argument("name", type=str.lower, metavar="NAME", help="one from `minicomm exercise list`")
    parser.add_argument("--solution", action="store_true", help="write it with nothing cut out")
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder for NAME.py")

    parser = add_command(actions, "check", check, "run your file, and say what is wrong with it")
    parser.add_argument("file", action=Input, metavar="FILE", help="a .py file, a workbook, or a folder of them")
    add_limits(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object for each function")

    parser = add_command(actions, "grade", grade, "mark a class's files, with a share of credit for each function")
    parser.add_argument("submissions", action=Input, metavar="SUBMISSIONS", help="holds a folder for each student")
    add_output(parser, "--csv", metavar="OUT", help="write a row of marks for each student")
    add_output(parser, "--gradescope", metavar="OUT", help="write results.json; SUBMISSIONS is then one student's")
    parser.add_argument("--only", nargs="+", type=str.lower, metavar="NAME", help="the exercises that were set")
    parser.add_argument("--jobs", type=count, metavar="N", help="students at a time (default: the cores, up to 4)")
    add_limits(parser)

    parser = add_command(commands, "lessons", lessons, "write the course as Jupyter workbooks, one for each lesson")
    add_output(parser, "--out", files=lesson_files, required=True, metavar="DIR", help="the folder to write to")
    parser.add_argument("--solutions", action="store_true", help="write them solved")


def add_limits(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seconds", type=positive, default=15, help="the time for each function (default: 15)")
    parser.add_argument("--memory", type=count, default=2000, metavar="MB", help="for each file (default: 2000)")


def demo_files(options: Options) -> list[str]:
    from minicomm.demos import PAPERS, files_of_demo

    return [] if options.list else [file for name in set(options.names or PAPERS) for file in files_of_demo(name)]


def run_demos(options: Options) -> int:
    from minicomm.demos import PAPERS, demo_names, describe_demo, run_demo

    if options.list:
        for name in demo_names():
            print(f"{name:16} {describe_demo(name)}")
        return 0
    for name in options.names or PAPERS:
        results = run_demo(name, options.out)
        print(f"{name}: {describe_demo(name)}")
        for what, result in results.items():
            print(f"  {what}: {result if isinstance(result, str | int) else format(result, '.3g')}")
        print(f"  picture: {options.out / name}.png", flush=True)
    return 0


def gradcheck(_: Options) -> int:
    import numpy as np

    from minicomm.learning.neural.gradcheck import TOLERANCE
    from minicomm.learning.neural.own_gradients import check_own_gradients
    from minicomm.tennis.watch.court.refit import check_jacobian

    rng = np.random.default_rng(0)
    checks = check_own_gradients(rng) | {"court refit's Jacobian": check_jacobian(rng)}
    print(f"{'function':<28}{'tensor':<11}relative error (must be under {TOLERANCE:g})")
    for function, check in checks.items():
        for tensor, error in check.errors.items():
            print(f"{function:<28}{tensor:<11}{error:.1e}  {'ok' if error < TOLERANCE else 'FAILED'}")
    return 0 if all(check.passed for check in checks.values()) else 1


def list_exercises(options: Options) -> int:
    from minicomm.exercises import EXERCISES

    for name, (lesson, _, hints) in EXERCISES.items():
        if options.json:
            print_json({"name": name, "lesson": lesson, "functions": list(hints)})
        else:
            print(f"{name:16}{f'docs/methods/{lesson}.md':32}{', '.join(hints)}")
    return 0


def start(options: Options) -> int:
    from minicomm.exercises import start_exercise

    print(start_exercise(options.name.replace("-", "_"), options.out, options.solution))
    return 0


def check(options: Options) -> int:
    from minicomm.exercises.processes import check_exercise, exercise_files, exercise_in

    given, passed = Path(options.file), True
    if not (paths := exercise_files(given) if given.is_dir() else [given]):
        raise ValueError(f"{given}: holds no file that is named for an exercise; see `minicomm exercise list`")
    for path in paths:
        if given.is_dir() and not options.json:
            print(str(path).translate(VISIBLE))
        for result in check_exercise(path, options.seconds, options.memory):
            passed &= result.passed
            if options.json:
                print_json({"exercise": exercise_in(path), **result._asdict()})
            else:
                print(str(result).translate(VISIBLE | {10: "\n"}), flush=True)
    return 0 if passed else 1


def grade(options: Options) -> int:
    from concurrent.futures import ThreadPoolExecutor

    from minicomm.exercises import grading, holes

    folder, names = Path(options.submissions), list(dict.fromkeys(options.only or holes.EXERCISES))
    for name in names:
        holes.exercise_named(name)
    files = [path.name for path in sorted(folder.iterdir()) if path.is_file() and not path.name.startswith(".")]
    students = [folder] if options.gradescope else grading.students_in(folder)
    if files and not options.gradescope:
        warn(f"{folder}: in no student's folder, and so not marked: {', '.join(files)}")
    marked = {}
    with ThreadPoolExecutor(
        options.jobs or min(os.cpu_count() or 1, 4)
    ) as pool:  # each thread only waits for a process
        work = partial(grading.mark, names=names, seconds=options.seconds, megabytes=options.memory)
        for student, marks in zip(students, pool.map(work, students)):
            marked[name := Path(os.path.normpath(student.absolute())).name] = marks
            print(f"{name.translate(VISIBLE)}: {grading.total(marks):.2f} of {len(names)}", flush=True)
    if options.csv:
        grading.write_marks(options.csv, marked)
    if options.gradescope:
        grading.write_gradescope(options.gradescope, marks)
    return 0


def lesson_files(_: Options) -> list[str]:
    from minicomm.exercises.notebooks import LESSONS

    return [f"{name}.ipynb" for name in LESSONS]


def lessons(options: Options) -> int:
    from minicomm.exercises.notebooks import write_notebooks

    for path in write_notebooks(options.out, options.solutions):
        print(path)
    return 0
