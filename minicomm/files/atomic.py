"""Output that appears whole or not at all."""

import errno
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


def check_writable(path: str | Path, keep: Iterable[str | Path | None] = ()) -> None:
    """Refuse an output that cannot be written, or would replace an input to `keep`, before long work starts."""
    path = Path(path)
    if path.exists() and any(kept and Path(kept).exists() and path.samefile(kept) for kept in keep):
        raise ValueError(f"{path}: is also an input; name another file to write")
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, "is a folder; name a file to write", str(path))
    if path.exists() and not path.is_file():
        raise ValueError(f"{path}: is a device or a pipe; name a file to write")
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "is read-only", str(path))
    if not path.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "its folder does not exist", str(path))
    if not os.access(path.parent, os.W_OK):
        raise PermissionError(errno.EACCES, "its folder is read-only", str(path))


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path of the same name, which takes the place of `path` only if the block succeeds."""
    path = Path(path)
    check_writable(path)
    target = Path(os.path.realpath(path))  # a link stays, and what it leads to is replaced
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".minicomm-") as folder:
        scratch = Path(folder, path.name)
        try:
            yield scratch
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            scratch.replace(target)
        except OSError as error:
            if error.strerror and str(error.filename or scratch) == str(scratch):  # such as a full disk
                error.filename = str(path)
            raise
