"""The one rule for a command's outputs: replace nothing but that command's own earlier result.

Subtitles, tables and arrays have no place for a maker's mark, and a mark would outlive a person's corrections. So each
result leaves a receipt: an empty file, named by the hash of its purpose and its bytes, in the user's state folder.
"""

import hashlib
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from minicomm.files.archive import read_archive
from minicomm.files.atomic import check_writable


class Output(NamedTuple):
    path: Path
    purpose: str  # the command and its option, such as "minicomm soccer sheet --csv"
    model_kind: str = ""  # a model names its own kind, so it needs no receipt
    in_new_folder: bool = False  # whether the command makes the folder if it is missing
    suffixes: Sequence[str] = ()  # if any, its name must end in one


@contextmanager
def guarding(outputs: Sequence[Output], inputs: Iterable[str | Path] = ()) -> Iterator[None]:
    """Refuse, before the block runs, any output that would destroy a file. Afterwards, note what the block wrote."""
    taken = {_identity(Path(path)): "an input" for path in inputs}
    with suppress(OSError):
        taken[os.fstat(1)[1:3]] = "where standard output goes"
    for output in outputs:
        path, identity = output.path, _identity(output.path)
        if path.parent.is_dir() or not output.in_new_folder:
            check_writable(path)
        if identity in taken:
            raise ValueError(f"{path}: is also {taken[identity]}; name another file to write")
        if path.exists() and not _is_earlier_result(output):
            raise ValueError(
                f"{path}: exists, and is not what `{output.purpose}` wrote; name another output, or move it away"
            )
        if output.suffixes and path.suffix.lower() not in output.suffixes:
            raise ValueError(f"{path}: its name must end in {' or '.join(output.suffixes)}")
        taken[identity] = "another output"
    before = [_identity(output.path) for output in outputs]
    try:
        yield
    finally:  # a command that fails on one input may have written the results of the others
        for output, identity in zip(outputs, before):
            if not output.model_kind and _identity(output.path) != identity:
                _leave_receipt(output)


def _identity(path: Path) -> object:
    """The same for all the names of one file, and new once the file is replaced."""
    return path.stat()[1:3] if path.exists() else os.path.normcase(os.path.realpath(path))  # inode and device


def _is_earlier_result(output: Output) -> bool:
    if not output.path.stat().st_size:  # as `mktemp` leaves it: there is nothing to lose
        return True
    if output.model_kind:
        with suppress(ValueError):
            return bool(read_archive(output.path)[0]["kind"] == output.model_kind)
    return _receipt(output).exists()


def _receipt(output: Output) -> Path:
    with output.path.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.sha256(output.purpose.encode() + b"\0"))
    state = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state"
    return Path(state, "minicomm", "receipts", digest.hexdigest())


def _leave_receipt(output: Output) -> None:
    try:
        receipt = _receipt(output)
        receipt.parent.mkdir(0o700, parents=True, exist_ok=True)
        receipt.touch()
    except OSError as error:
        why = f"its receipt could not be kept ({error}); set XDG_STATE_HOME to a folder of yours"
        warnings.warn(f"{output.path}: is written, but a second run will not replace it, as {why}", stacklevel=1)
