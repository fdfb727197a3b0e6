"""A file of JSON records that only grows, so that a crash can harm nothing but the record being written.

The first line is a header that names the kind and the format version. A record is on disk when `append` returns. One
process holds the file at a time, through a lock that the system drops when that process ends, however it ends.
"""

import errno
import json
import os
import sys
import warnings
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from minicomm.files.archive import check_version

Record = dict[str, Any]


class Journal:
    """Opens the journal at `path`, or starts one that only its owner can read, whose header also holds `settings`.

    `header` and `records` are what the file held when it was opened; `records` is keyed by line number.
    """

    def __init__(self, path: str | Path, kind: str, version: int, settings: Record) -> None:
        self.path = Path(path)
        self._file = open(path, "ab+", buffering=0, opener=partial(os.open, mode=0o600))  # noqa: SIM115
        try:
            if not _lock(self._file.fileno()):
                raise ValueError(f"{self.path}: in use by another process; stop that one first")
            self._read({"kind": kind, "version": version, **settings})
        except BaseException:
            self.close()
            raise

    def append(self, record: Record) -> None:
        """Add the record and wait for the disk. After an OSError the record is not in the journal; try it again."""
        self._write(json.dumps(record, allow_nan=False).encode() + b"\n")

    def close(self) -> None:
        """Release the file to other processes."""
        self._file.close()

    def _read(self, new_header: Record) -> None:
        self._file.seek(0)
        content = self._file.read()
        self.records: dict[int, Record] = {}
        if json.dumps(new_header).encode().startswith(content):  # new, or cut short within its header
            self._end, self.header = 0, new_header
            self.append(new_header)
            _sync_folder(self.path.parent)
            return
        lines, torn = content.split(b"\n"), False
        for number, line in enumerate(lines, 1):
            if (record := _parse(line)) is not None:
                self.records[number] = record
            elif line and 1 < number == len(lines):
                torn = True
            elif line.strip():
                raise ValueError(f"{self.path}: line {number} is damaged; mend or remove that line")
        self.header = self.records.pop(1, {})
        if self.header.get("kind") != new_header["kind"] or not isinstance(self.header.get("version"), int):
            raise ValueError(f"{self.path}: not a journal of kind '{new_header['kind']}'")
        check_version(self.path, self.header["version"], new_header["version"])
        self._end = len(content)
        if torn:
            warnings.warn(f"{self.path}: line {len(lines)} was cut short, and is left out", stacklevel=3)
            self._end -= len(lines[-1])
            self._write(b"")
        elif lines[-1]:
            self._write(b"\n")

    def _write(self, data: bytes) -> None:
        """Put `data` after the last whole record, over whatever a failed write left there."""
        try:
            if not os.path.samestat(os.fstat(self._file.fileno()), self.path.stat()):
                raise OSError(errno.ESTALE, "was replaced by another file while in use")
            self._file.truncate(self._end)
            written = 0
            while written < len(data):  # a disk that is nearly full takes a part, and fails on the rest
                written += self._file.write(data[written:])
            os.fsync(self._file.fileno())
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(self._end)
            raise OSError(error.errno, error.strerror, str(self.path)) from None
        self._end += len(data)


def _lock(descriptor: int) -> bool:
    with suppress(BlockingIOError, PermissionError):
        if sys.platform == "win32":
            import msvcrt

            os.lseek(descriptor, 2**31 - 2, os.SEEK_SET)  # a byte past the end, since a locked byte cannot be read
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot, and need not; some network drives cannot
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _parse(line: bytes) -> Record | None:
    try:
        record = json.loads(line)
    except ValueError:
        return None
    return record if isinstance(record, dict) else None
