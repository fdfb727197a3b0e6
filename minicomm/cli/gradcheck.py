"""The command `minicomm gradcheck`."""

import argparse

from minicomm.cli.report import Commands


def add_commands(commands: Commands) -> None:
    """Register this module's commands."""
    summary = "check every hand-written gradient against central differences"
    commands.add_parser("gradcheck", help=summary, description=summary).set_defaults(run=gradcheck)


def gradcheck(_: argparse.Namespace) -> int:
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
