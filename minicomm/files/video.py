"""Clips, read as a stream of frames and written from one."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import imageio_ffmpeg
import numpy as np
from numpy.typing import NDArray

from minicomm.files.atomic import replacing


@dataclass(frozen=True)
class Video:
    path: Path
    size: tuple[int, int]  # width and height as shown
    fps: float
    duration: float

    def pictures(self, height: int | None = None, fps: float | None = None) -> Iterator[NDArray[np.uint8]]:
        """RGB pictures, scaled to `height` and evenly spaced at `fps`; by default the clip's own."""
        filters = f"fps={fps or self.fps},scale=-2:{height or self.size[1]}"
        reader = imageio_ffmpeg.read_frames(str(self.path), output_params=["-vf", filters])
        width, height = next(reader)["size"]
        for raw in reader:
            yield np.frombuffer(raw, np.uint8).reshape(-1, width, 3)


def open_video(path: str | Path) -> Video:
    reader = imageio_ffmpeg.read_frames(str(path))
    meta = next(reader)
    reader.close()
    return Video(Path(path), meta["size"], meta["fps"], meta["duration"])


def write_video(path: str | Path, pictures: Iterable[NDArray[np.uint8]], fps: float, crf: int = 20) -> None:
    """Write RGB pictures as H.264, whole or not at all. A higher `crf` gives a smaller, rougher file."""
    pictures = iter(pictures)
    first = next(pictures)
    with replacing(path) as scratch:
        writer = imageio_ffmpeg.write_frames(
            str(scratch),
            first.shape[1::-1],
            fps=fps,
            quality=None,
            codec="libx264",
            macro_block_size=2,
            output_params=["-crf", str(crf), "-preset", "veryfast"],
        )
        writer.send(None)
        for picture in itertools.chain([first], pictures):
            writer.send(np.ascontiguousarray(picture))
        writer.close()
