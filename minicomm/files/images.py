"""Still pictures, as 8-bit RGB whatever they were saved as."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

MAX_PIXELS = 8192 * 4608  # a little above 8K


def check_size(path: str | Path, width: int, height: int) -> None:
    """Refuse a picture past the limit, before any of it is decoded."""
    if width * height > MAX_PIXELS:
        raise ValueError(f"{path}: {width} x {height} pixels is past the limit of {MAX_PIXELS / 1e6:.0f} million")


def read_image(path: str | Path) -> NDArray[np.uint8]:
    """The picture, upright, with shape (height, width, 3). Transparency is dropped."""
    import imageio.v3 as iio  # here, since a clip needs none of it

    with Path(path).open("rb") as file:  # an open file, since imageio would fetch a name that looks like a URL
        try:
            with iio.imopen(file, "r", plugin="pillow") as reader:
                stored = reader.properties(index=0)
                check_size(path, stored.shape[1], stored.shape[0])
                deep = stored.dtype.itemsize > 1  # 16-bit grey, which Pillow's conversion to RGB would clip
                image = reader.read(index=0, mode=None if deep else "RGB")  # type: ignore[call-arg]
                orientation = reader.metadata(index=0, exclude_applied=False).get("Orientation", 1)
        except OSError as error:
            if "exceeds limit" in str(error.__cause__):  # Pillow's own, which lies above ours
                raise ValueError(f"{path}: past the limit of {MAX_PIXELS / 1e6:.0f} million pixels") from None
            raise ValueError(f"{path}: not a readable picture, or one that is cut short or damaged") from None
    if image.dtype.kind == "f":
        raise ValueError(f"{path}: its pixels are fractions, of no known scale; save it with 8 or 16 bits")
    return _upright(np.dstack([image // 256] * 3).astype(np.uint8) if deep else image, orientation)


def _upright(picture: NDArray[np.uint8], orientation: int) -> NDArray[np.uint8]:
    """Undo one of EXIF's eight orientations. imageio's own `rotate` takes the wrong axis for a grey picture."""
    if orientation in (5, 6, 7, 8):
        picture = picture.swapaxes(0, 1)
    down, across = -1 if orientation in (3, 4, 7, 8) else 1, -1 if orientation in (2, 3, 6, 7) else 1
    return np.ascontiguousarray(picture[::down, ::across])
