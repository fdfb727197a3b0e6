"""A model on disk: one `.npz` of arrays, with a JSON header that names its kind and format version. No pickle."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minicomm.files.atomic import replacing

Header = dict[str, Any]
Arrays = dict[str, NDArray[Any]]


def save_archive(path: str | Path, kind: str, version: int, header: Header, arrays: Mapping[str, Any]) -> None:
    """Write the model whole or not at all."""
    text = json.dumps({"kind": kind, "version": version, **header})
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, header=np.frombuffer(text.encode(), np.uint8), **arrays)


@contextmanager
def open_archive(path: str | Path, kind: str, version: int) -> Iterator[tuple[Header, Arrays]]:
    """Yield the header and arrays of a model of this kind, no newer than `version`.

    Build the model inside the block: a missing entry is then reported as a damaged file.
    """
    with Path(path).open("rb") as file:
        try:
            arrays = dict(np.lib.npyio.NpzFile(file, allow_pickle=False))
            header = json.loads(arrays.pop("header").tobytes())
            found_kind, found_version = header["kind"], int(header["version"])
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError):
            raise ValueError(f"{path}: not a minicomm model, or a damaged one") from None
    if found_kind != kind:
        raise ValueError(f"{path}: holds a model of kind '{found_kind}', but '{kind}' is needed")
    if found_version > version:
        raise ValueError(f"{path}: has format version {found_version}; upgrade minicomm, which reads up to {version}")
    try:
        yield header, arrays
    except KeyError as error:
        raise ValueError(f"{path}: a damaged model, which lacks {error}") from None
