"""Sports commentary in plain NumPy: tennis video to words, and soccer words to events.

The public interface is the `minicomm` command, and the names that each package's `__init__` lists. The methods are in
`minicomm.textbook`. The pipelines, `minicomm.tennis` and `minicomm.soccer`, call them through `Methods`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from minicomm.methods import MethodError, Methods, load_methods

__all__ = ["MethodError", "Methods", "load_methods"]
__version__ = "1.2.0"


def __getattr__(name: str) -> object:
    """NumPy and SciPy load only when they are needed, which keeps `minicomm --help` quick."""
    if name not in __all__:
        raise AttributeError(f"module 'minicomm' has no attribute {name!r}")
    return getattr(import_module("minicomm.methods"), name)
