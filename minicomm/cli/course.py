"""The commands for learning the methods: `demo`, `gradcheck`, `exercise` and `lessons`."""

import os
from functools import partial
from pathlib import Path

from minicomm.cli.console import VISIBLE, print_json, warn
from minicomm.cli.parser import Options, Parser, positive, whole


def add_commands(top: Parser) -> None:
    parser = top.add_command("demo", "run both papers, or one method, on the samples, and draw what happens", demo)
    parser.add_argument("names", nargs="*", type=str.lower, metavar="NAME", help="a demo from --list")
    parser.add_flag("--list", "name the demos")
    parser.add_folder_output(demo_files, default="minicomm-demo")

    top.add_command("gradcheck", "check every hand-written gradient against central differences", gradcheck)

    group = top.add_command("exercise", "write a textbook method yourself, and have it checked")
    parser = group.add_command("list", "name the exercises, their lessons and their functions", list_exercises)
    parser.add_flag("--json", "print one JSON object for each")

    parser = group.add_command("start", "write the file of an exercise", start)
    parser.add_argument("name", type=str.lower, metavar="NAME", help="one from `minicomm exercise list`")
    parser.add_flag("--solution", "write it with nothing cut out")
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder for NAME.py")

    parser = group.add_command("check", "run your file, and say what is wrong with it", check)
    parser.add_input("file", "FILE", "a .py file, a workbook, or a folder of them")
    add_limits(parser)
    parser.add_flag("--json", "print one JSON object for each function")

    parser = group.add_command("grade", "mark a class's files, with a share of credit for each function", grade)
    parser.add_input("submissions", "SUBMISSIONS", "holds a folder for each student")
    parser.add_output("--csv", "OUT", "write a row of marks for each student")
    parser.add_output("--gradescope", "OUT", "write results.json; SUBMISSIONS is then one student's")
    parser.add_argument("--only", nargs="+", type=str.lower, metavar="NAME", help="the exercises that were set")
    parser.add_number("--jobs", whole(1), min(os.cpu_count() or 1, 4), "students at a time")
    add_limits(parser)

    parser = top.add_command("lessons", "write the course as Jupyter workbooks, one for each lesson", lessons)
    parser.add_folder_output(lesson_files)
    parser.add_flag("--solutions", "write them solved")


def add_limits(parser: Parser) -> None:
    parser.add_number("--seconds", positive, 15, "the time for each function")
    parser.add_number("--memory", whole(1), 2000, "the megabytes for each file")


def demo_files(options: Options) -> list[str]:
    from minicomm.demos import PAPERS, files_of_demo

    return [] if options.list else [file for name in set(options.names or PAPERS) for file in files_of_demo(name)]


def demo(options: Options) -> None:
    from minicomm.demos import PAPERS, demo_names, describe_demo, run_demo

    if options.list:
        for name in demo_names():
            print(f"{name:16} {describe_demo(name)}")
        return
    for name in options.names or PAPERS:
        results = run_demo(name, options.out)
        print(f"{name}: {describe_demo(name)}")
        for what, result in results.items():
            print(f"  {what}: {result if isinstance(result, str | int) else format(result, '.3g')}")
        print(f"  picture: {options.out / name}.png", flush=True)


def gradcheck(options: Options) -> None:
    import numpy as np

    from minicomm.learning.neural.gradcheck import TOLERANCE
    from minicomm.learning.neural.own_gradients import check_own_gradients
    from minicomm.tennis.watch.court import check_jacobian

    rng = np.random.default_rng(0)
    checks = check_own_gradients(rng) | {"court refit's Jacobian": check_jacobian(rng)}
    print(f"{'function':<28}{'tensor':<11}relative error (must be under {TOLERANCE:g})")
    for function, check in checks.items():
        for tensor, error in check.errors.items():
            print(f"{function:<28}{tensor:<11}{error:.1e}  {'ok' if error < TOLERANCE else 'FAILED'}")
    options.failed = not all(check.passed for check in checks.values())


def list_exercises(options: Options) -> None:
    from minicomm.exercises import EXERCISES

    for name, (lesson, _, hints) in EXERCISES.items():
        if options.json:
            print_json({"name": name, "lesson": lesson, "functions": list(hints)})
        else:
            print(f"{name:16}{f'docs/methods/{lesson}.md':32}{', '.join(hints)}")


def start(options: Options) -> None:
    from minicomm.exercises import start_exercise

    print(start_exercise(options.name.replace("-", "_"), options.out, options.solution))


def check(options: Options) -> None:
    from minicomm.exercises.processes import check_exercise, exercise_files, exercise_in

    given = Path(options.file)
    if not (paths := exercise_files(given) if given.is_dir() else [given]):
        raise ValueError(f"{given}: holds no file that is named for an exercise; see `minicomm exercise list`")
    for path in paths:
        if given.is_dir() and not options.json:
            print(str(path).translate(VISIBLE))
        for result in check_exercise(path, options.seconds, options.memory):
            options.failed |= not result.passed
            if options.json:
                print_json({"exercise": exercise_in(path), **result._asdict()})
            else:
                print(str(result).translate(VISIBLE | {10: "\n"}), flush=True)


def grade(options: Options) -> None:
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
    with ThreadPoolExecutor(options.jobs) as pool:  # each thread only waits for a process
        work = partial(grading.mark, names=names, seconds=options.seconds, megabytes=options.memory)
        for student, marks in zip(students, pool.map(work, students)):
            marked[name := Path(os.path.normpath(student.absolute())).name] = marks
            print(f"{name.translate(VISIBLE)}: {grading.total(marks):.2f} of {len(names)}", flush=True)
    if options.csv:
        grading.write_marks(options.csv, marked)
    if options.gradescope:
        grading.write_gradescope(options.gradescope, marks)


def lesson_files(_: Options) -> list[str]:
    from minicomm.exercises.notebooks import LESSONS

    return [f"{name}.ipynb" for name in LESSONS]


def lessons(options: Options) -> None:
    from minicomm.exercises.notebooks import write_notebooks

    for path in write_notebooks(options.out, options.solutions):
        print(path)
