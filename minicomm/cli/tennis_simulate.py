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
    about = "render one video of many points, with faults, a let, a change of ends, replays and cut-aways"
    parser.add_argument("--programme", action="store_true", help=about)
    parser.set_defaults(run=simulate)


def simulate(options: argparse.Namespace) -> int:
    import numpy as np

    from minicomm.tennis.simulate import write_points
    from minicomm.tennis.simulate.programme import plan_programme, write_programme

    if options.programme:
        options.out.mkdir(parents=True, exist_ok=True)
        path = options.out / f"programme_{options.seed}.mp4"
        write_programme(path, plan_programme(np.random.default_rng(options.seed)))
        print(path)
        return 0
    for path in write_points(options.out, options.points, options.seed):
        print(path, flush=True)
    return 0
