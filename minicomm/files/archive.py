"""A model on disk: one `.npz` of arrays, with a JSON header that names its kind and format version. No pickle."""

import json
import zipfile
import zlib
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minicomm.files.atomic import replacing

Header = dict[str, Any]
Arrays = dict[str, NDArray[Any]]
UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError, OSError)


def save_archive(path: str | Path, kind: str, version: int, header: Header, arrays: Mapping[str, Any]) -> None:
    """Write the model whole or not at all."""
    text = json.dumps({"kind": kind, "version": version, "shapes": _shapes(arrays), **header})
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, header=np.frombuffer(text.encode(), np.uint8), **arrays)


def read_archive(path: str | Path) -> tuple[Header, Arrays]:
    """A model of any kind and version, with its arrays unchecked."""
    with Path(path).open("rb") as file:
        try:
            arrays = dict(np.lib.npyio.NpzFile(file, allow_pickle=False))
            header = json.loads(arrays.pop("header").tobytes())
            return header | {"kind": header["kind"], "version": int(header["version"])}, arrays
        except UNREADABLE:
            raise ValueError(f"{path}: not a minicomm model, or a damaged one") from None


@contextmanager
def open_archive(
    path: str | Path, kind: str, version: int, with_nan: Container[str] = ()
) -> Iterator[tuple[Header, Arrays]]:
    """Yield the header and arrays of a model of this kind, no newer than `version`.

    Build the model inside the block: a missing or misshapen entry is then reported as a damaged file. So is an
    infinity, and a NaN in an array that `with_nan` does not name.
    """
    header, arrays = read_archive(path)
    if header["kind"] != kind:
        raise ValueError(f"{path}: holds a model of kind '{header['kind']}', but '{kind}' is needed")
    check_version(path, header["version"], version)
    try:
        shapes = header.pop("shapes", _shapes(arrays))
        for name in {**shapes, **arrays}:
            if list((array := arrays[name]).shape) != shapes.get(name):
                raise ValueError(f"{name} has the wrong shape")
            if array.dtype.kind == "f" and (np.isinf(array) if name in with_nan else ~np.isfinite(array)).any():
                raise ValueError(f"{name} holds NaN or infinity")
        yield header, arrays
    except KeyError as error:
        raise ValueError(f"{path}: a damaged model, which lacks {error}") from None
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise ValueError(f"{path}: a damaged model: {error}") from None


def check_version(path: str | Path, found: int, newest: int) -> None:
    if found > newest:
        raise ValueError(f"{path}: has format version {found}; upgrade minicomm, which reads up to {newest}")


def _shapes(arrays: Mapping[str, Any]) -> dict[str, list[int]]:
    return {name: list(np.shape(array)) for name, array in arrays.items()}
