"""The gradcheck commands."""

from minicomm.cli.report import Commands


def add_commands(commands: Commands) -> None:
    """Register this module's commands."""
