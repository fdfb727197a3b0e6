"""Clips and folders of frames, read as a stream; and clips written from a stream.

Frames come as a player shows them: upright, in square pixels, and evenly spaced from second 0 of its clock. Where the
clip's rate varies, or its pictures start after its sound, a frame is repeated.
"""

import itertools
import re
import subprocess
import tempfile
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from io import BufferedReader
from pathlib import Path
from typing import IO, cast

import imageio_ffmpeg
import numpy as np
from numpy.typing import NDArray

from minicomm.files.atomic import replacing
from minicomm.files.images import check_size, read_image

Pixels = NDArray[np.uint8]
Warn = Callable[[str], object]

MAX_HOURS = 12  # longer than any tennis match
MAX_FPS = 240  # a phone's slow motion; a higher rate is the clock of a recording whose rate varies
VARYING_FPS = 60.0  # at which such a recording is read
BATCH_BYTES = 6_000_000  # frames are read several at a time: large blocks of memory are much cheaper to get
READ_AHEAD = 3  # batches that ffmpeg may decode while the caller works
PICTURE_SUFFIXES = {".bmp", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}

# H.264's remarks on the first frames of a clean cut, which refer to frames before the cut and are never shown
OPEN_GOP = re.compile(r"mmco: unref short failure|reference picture missing|Missing reference picture|co located POCs")
TRACK = re.compile(r"^ {2,4}Stream #(?P<number>0:\d+)\S*: Video: (?P<codec>\w+).*", re.MULTILINE)
STILLS = ("png", "mjpeg", "bmp", "webp", "gif")  # codecs which, beside another video track, hold a cover or thumbnails
LISTING = re.compile(r"#tb 0: (\S+).*?#dimensions 0: (\d+)x(\d+)\s+#sar 0: (\S+).*?\n0, *\S+, *(-?\d+),", re.DOTALL)


@dataclass(frozen=True)
class Frame:
    """A picture as video stores it (YCbCr 4:2:0), in half the memory of RGB and with no conversion to pay for."""

    luma: Pixels  # (height, width)
    chroma: Pixels  # (2, height / 2, width / 2): blueness and redness, 128 for grey

    def rgb(self) -> Pixels:
        """The picture with shape (height, width, 3), by the equations of ITU-R BT.601."""
        luma = (self.luma - np.float32(16)) * (255 / 219)
        blue, red = (self.chroma - np.float32(128)).repeat(2, axis=1).repeat(2, axis=2) * (255 / 224)
        channels = luma + 1.402 * red, luma - 0.344 * blue - 0.714 * red, luma + 1.772 * blue
        picture: Pixels = (np.dstack(channels) + 0.5).clip(0, 255).astype(np.uint8)
        return picture


@dataclass(frozen=True)
class Video:
    path: Path
    size: tuple[int, int]  # width and height: upright, in square pixels
    fps: float  # if the rate varies, that of the grid on which the frames lie
    duration: float  # seconds, as the file claims; 0 if it does not say
    start: float = 0.0  # seconds before the first picture, when there is only sound
    track: str = "0:V:0"  # the default one of its video tracks, as ffmpeg names it
    turned: bool = False  # whether ffmpeg turns or crops its pictures before any filter of ours
    stills: tuple[Path, ...] = ()  # the frames, if `path` is a folder

    def frames(self, size: tuple[int, int], fps: float, warn: Warn | None = None) -> Iterator[Frame]:
        """Frames of an even `size`, `fps` a second. Damage is reported after the last: to `warn`, or as a warning."""
        width, height = size
        for raw in self._decode(size, fps, "yuv420p", width * height * 3 // 2, warn or self._warn):
            luma, chroma = np.split(raw, [width * height])
            yield Frame(luma.reshape(height, width), chroma.reshape(2, height // 2, width // 2))

    def pictures(self) -> Iterator[Pixels]:
        """RGB pictures, at the clip's own size and rate."""
        width, height = self.size
        for raw in self._decode(self.size, self.fps, "rgb24", width * height * 3, self._warn):
            yield raw.reshape(height, width, 3)

    def _decode(self, size: tuple[int, int], fps: float, layout: str, frame_bytes: int, warn: Warn) -> Iterator[Pixels]:
        # Where the size or colours change, ffmpeg would start its filters again, and lose frames and STARTPTS. The
        # scaler adapts without that, but turning does not.
        clock, first = ("PTS", "") if self.turned else (f"PTS-STARTPTS+{self.start:.6f}/TB", ":start_time=0")
        clip = ["-nostdin", "-reinit_filter", str(int(self.turned)), "-i", _local(self.path)]
        source = _raw_input(self.size, self.fps) if self.stills else clip
        # The filter keeps the last frame that rounds to each tick. The shift makes that the frame nearest the tick.
        timing = f"settb=AVTB,setpts={clock}+{(1 / fps - 1 / self.fps) / 2:.6f}/TB,fps={fps}{first}"
        filters = f"{timing},scale={size[0]}:{size[1]}:flags=bilinear:out_range=tv"
        output = ["-map", self.track, "-vf", filters, "-fps_mode", "cfr", "-pix_fmt", layout, "-f", "rawvideo", "-"]
        with tempfile.TemporaryFile() as log, ThreadPoolExecutor(1) as reader, ThreadPoolExecutor(1) as feeder:
            with _ffmpeg([*source, *output], log) as process:
                assert process.stdin and process.stdout
                fed = feeder.submit(_feed, process.stdin, self._read_stills())
                ahead = deque(reader.submit(_read_batch, process.stdout, frame_bytes) for _ in range(READ_AHEAD))
                try:
                    while len(batch := ahead.popleft().result()):
                        ahead.append(reader.submit(_read_batch, process.stdout, frame_bytes))
                        yield from batch
                finally:
                    process.kill()
                    reader.shutdown(cancel_futures=True)
                    fed.result()
            if complaint := _complaint(log):
                warn(f"the file is cut short or damaged, and was read as far as possible ({complaint})")

    def _warn(self, why: str) -> None:
        warnings.warn(f"{self.path}: {why}", stacklevel=2)

    def _read_stills(self) -> Iterator[Pixels]:
        for path in self.stills:
            picture = read_image(path)
            if picture.shape[1::-1] != self.size:
                raise ValueError(f"{path}: its size differs from that of {self.stills[0].name}")
            yield picture


def open_video(path: str | Path, folder_fps: float = 30.0) -> Video:
    """A local clip, or a folder of pictures in the order of the numbers in their names, taken at `folder_fps`."""
    path = Path(path)
    if path.is_dir():
        video = _open_folder(path, folder_fps)
    else:
        path.open("rb").close()  # for the system's own word on a missing or forbidden file
        if path.suffix.lower() in PICTURE_SUFFIXES:
            raise ValueError(f"{path}: a single picture, not a video; for a clip's frames, name their folder")
        video = _probe(path)
    check_size(path, *video.size)
    if (hours := max(video.duration, video.start) / 3600) > MAX_HOURS:
        raise ValueError(f"{path}: {hours:.1f} hours long, past the limit of {MAX_HOURS}")
    return video


def _probe(path: Path, track: str = "0:V:0", sound: bool = True) -> Video:
    """Decode the first picture into ffmpeg's `framecrc` listing, which holds numbers and none of the file's own text.

    The sound is copied too, unless its track is empty, because the clock starts with whichever stream is first.
    """
    streams = ["-map", track, "-frames:v", "1", *(["-map", "0:a?", "-c:a", "copy"] if sound else [])]
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-nostdin", "-threads", "1", "-i", _local(path), *streams]
    done = subprocess.run([*command, "-f", "framecrc", "-"], capture_output=True)
    # Titles and comments are indented further than what is read here, and the file's name is taken out.
    about = done.stderr.replace(bytes(path.resolve()), b"").decode(errors="replace").partition("\nStream mapping:")[0]
    tracks = [found for found in TRACK.finditer(about) if "(attached pic)" not in found[0]]
    shown = max(tracks, key=lambda found: (found["codec"] not in STILLS, "(default)" in found[0]), default=None)
    if shown and shown is not tracks[0] and track != shown["number"]:
        return _probe(path, shown["number"])
    if not (listing := LISTING.search(done.stdout.decode(errors="replace"))):
        if sound and tracks:
            return _probe(path, track, sound=False)
        raise ValueError(f"{path}: not a video, or one that is cut short or damaged")
    interval, width, height, pixel_shape, first = map(Fraction, listing.groups())
    claim = re.search(r"^  Duration: (\d+):(\d+):([\d.]+)", about, re.MULTILINE)
    hours, minutes, seconds = map(float, claim.groups()) if claim else (0, 0, 0)
    size = max(round(width * (pixel_shape or 1)), 1), int(height)
    wait = max(float(first * interval), 0.0) if b"#tb 1:" in done.stdout else 0.0  # with no sound, a decoder's delay
    turned = bool(re.search(r"^ {6,8}(display ?matrix|frame cropping): ", about, re.MULTILINE | re.IGNORECASE))
    fps = float(1 / interval) if 1 / interval <= MAX_FPS else VARYING_FPS
    return Video(path, size, fps, 3600 * hours + 60 * minutes + seconds, wait, track, turned)


def _open_folder(path: Path, fps: float) -> Video:
    def numeric(still: Path) -> str:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(20), still.name.lower())

    stills = sorted((p for p in path.glob("[!.]*") if p.suffix.lower() in PICTURE_SUFFIXES), key=numeric)
    if not stills:
        raise ValueError(f"{path}: a folder with no pictures in it")
    height, width, _ = read_image(stills[0]).shape
    return Video(path, (width, height), fps, len(stills) / fps, stills=tuple(stills))


def write_video(path: str | Path, pictures: Iterable[Pixels], fps: float, crf: int = 20) -> None:
    """Write RGB pictures as H.264, whole or not at all. A higher `crf` gives a smaller, rougher file."""
    pictures = iter(pictures)
    if (first := next(pictures, None)) is None:
        raise ValueError(f"{path}: there are no frames to write")
    height, width = first.shape[:2]
    colours = "bt709" if height >= 720 else "smpte170m"  # what a player assumes if it ignores the tags
    filters = (
        "pad=ceil(iw/2)*2:ceil(ih/2)*2",  # players of H.264 need an even size
        f"scale=out_color_matrix={colours}:out_range=tv,format=yuv420p",
        f"setparams=colorspace={colours}:color_primaries={colours}:color_trc={colours}",
    )
    output = ["-vf", ",".join(filters), "-c:v", "libx264", "-crf", str(crf), "-preset", "veryfast"]
    with replacing(path) as scratch, tempfile.TemporaryFile() as log:
        with _ffmpeg([*_raw_input((width, height), fps), *output, _local(scratch)], log) as job:
            assert job.stdin
            _feed(job.stdin, itertools.chain([first], pictures))
        if job.returncode:
            raise ValueError(f"{path}: could not be written ({_complaint(log)})")


def _ffmpeg(arguments: list[str], log: IO[bytes]) -> "subprocess.Popen[bytes]":
    """A running ffmpeg, with pipes in and out, that writes its errors to `log`."""
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "repeat+error", *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log)


def _local(path: Path) -> str:
    """A name that ffmpeg cannot take for a URL or an option."""
    return f"file:{path.resolve()}"


def _complaint(log: IO[bytes]) -> str:
    """The first error in a log, or ""."""
    log.seek(0)
    lines = (re.sub(r"^(\[.*?\] )+", "", line.decode(errors="replace").strip()) for line in log)
    return next((line for line in lines if line and not OPEN_GOP.search(line)), "")


def _raw_input(size: tuple[int, int], fps: float) -> list[str]:
    return ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{size[0]}x{size[1]}", "-r", str(fps), "-i", "-"]


def _read_batch(pipe: IO[bytes], frame_bytes: int) -> Pixels:
    """The next few whole frames, one to a row; none at the end."""
    batch = np.empty((max(BATCH_BYTES // frame_bytes, 1), frame_bytes), np.uint8)
    return batch[: cast(BufferedReader, pipe).readinto(batch.data) // frame_bytes]


def _feed(pipe: IO[bytes], pictures: Iterable[Pixels]) -> None:
    with suppress(BrokenPipeError), pipe:  # if ffmpeg stops early, its log says why
        for picture in pictures:
            pipe.write(picture.tobytes())
