"""Output that appears whole or not at all."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

SCRATCH = ".minicomm-"


def check_writable(path: Path) -> None:
    """Refuse a name that no file can be written to."""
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
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=SCRATCH) as folder:
            scratch = Path(folder, path.name)
            yield scratch
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                with suppress(PermissionError, AttributeError):  # only root may give a file away; Windows has no owners
                    os.chown(scratch, -1, target.stat().st_gid)
                    os.chown(scratch, target.stat().st_uid, -1)
                shutil.copymode(target, scratch)
            scratch.replace(target)
    except OSError as error:
        if error.strerror and SCRATCH in str(error.filename or SCRATCH):  # such as a full disk
            error.filename = str(path)
        raise
