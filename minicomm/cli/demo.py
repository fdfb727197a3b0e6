"""`minicomm demo`."""

import argparse
from pathlib import Path

from minicomm.cli.report import Commands


def add_commands(commands: Commands) -> None:
    summary = "run both papers end to end, or one method, on the samples, and draw what happens"
    parser = commands.add_parser("demo", help=summary, description=summary)
    parser.add_argument("names", nargs="*", type=str.lower, metavar="NAME", help="a demo from --list")
    parser.add_argument("--list", action="store_true", help="name the demos")
    where = "the folder for the pictures (default: minicomm-demo)"
    parser.add_argument("--out", type=Path, default=Path("minicomm-demo"), metavar="DIR", help=where)
    parser.set_defaults(run=run_demos)


def run_demos(options: argparse.Namespace) -> int:
    from minicomm.demos import PAPERS, demo_names, describe_demo, run_demo

    if options.list:
        for name in demo_names():
            print(f"{name:16} {describe_demo(name)}")
        return 0
    if unknown := [name for name in options.names if name not in demo_names()]:
        raise ValueError(f"there is no demo named {unknown[0]!r}; there are {', '.join(demo_names())}")
    for name in options.names or PAPERS:
        results = run_demo(name, options.out)
        print(f"{name}: {describe_demo(name)}")
        for what, result in results.items():
            print(f"  {what}: {result if isinstance(result, str | int) else format(result, '.3g')}")
        print(f"  picture: {options.out / name}.png", flush=True)
    return 0
