"""The command `minicomm tennis simulate`."""

import argparse
from pathlib import Path

from minicomm.cli.report import Commands, count, seed


def add_commands(commands: Commands) -> None:
    """Register this module's commands."""
    summary = "render random points as clips, each with its true shots and ball track"
    parser = commands.add_parser("simulate", help=summary, description=summary)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    parser.add_argument("--points", type=count, default=4, metavar="N", help="how many clips (default: 4)")
    parser.add_argument("--seed", type=seed, default=0, metavar="N", help="one seed, one set of points (default: 0)")
    parser.set_defaults(run=simulate)


def simulate(options: argparse.Namespace) -> int:
    from minicomm.tennis.simulate import write_points

    for path in write_points(options.out, options.points, options.seed):
        print(path, flush=True)
    return 0
