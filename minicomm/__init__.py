"""Sports commentary in plain NumPy: tennis video to words, and soccer words to events.

The public interface is the `minicomm` command, and the names that each package's `__init__` lists. Start with
`minicomm.tennis` and `minicomm.soccer`; the methods are in `minicomm.vision` and `minicomm.learning`.
"""

from minicomm import _released  # noqa: F401
