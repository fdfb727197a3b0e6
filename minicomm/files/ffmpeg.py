"""Running ffmpeg, which decodes, turns, scales and encodes video for us."""

import re
import subprocess
from fractions import Fraction
from pathlib import Path
from typing import IO, NamedTuple

import imageio_ffmpeg

# H.264's remarks on the first frames of a clean cut, which refer to frames before the cut and are never shown
OPEN_GOP = re.compile(r"mmco: unref short failure|reference picture missing|Missing reference picture|co located POCs")


class Probe(NamedTuple):
    """A clip as a player shows it."""

    size: tuple[int, int]  # width and height: upright, in square pixels
    fps: float  # if the rate varies, that of the grid on which the frames lie
    start: float  # seconds before the first picture, when there is only sound
    duration: float  # seconds, as the file claims; 0 if it does not say


def probe(path: Path) -> Probe:
    """Decode the first picture into ffmpeg's `framecrc` listing, which holds numbers and none of the file's own text.

    The sound is copied too, because the clock starts with whichever stream is first.
    """
    streams = ["-map", "0:V:0", "-frames:v", "1", "-map", "0:a?", "-c:a", "copy"]
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-nostdin", "-threads", "1", "-i", local(path), *streams]
    done = subprocess.run([*command, "-f", "framecrc", "-"], capture_output=True)
    listing = re.search(
        rb"#tb 0: (\S+).*?#dimensions 0: (\d+)x(\d+)\s+#sar 0: (\S+).*?\n0, *\S+, *(-?\d+),", done.stdout, re.DOTALL
    )
    if not listing:
        raise ValueError(f"{path}: not a video, or one that is cut short or damaged")
    interval, width, height, pixel_shape, first = (Fraction(number.decode()) for number in listing.groups())
    # Titles and comments are indented further, and the file's name is taken out.
    claim = re.search(rb"^  Duration: (\d+):(\d+):([\d.]+)", done.stderr.replace(bytes(path.resolve()), b""), re.M)
    hours, minutes, seconds = map(float, claim.groups()) if claim else (0, 0, 0)
    size = max(round(width * (pixel_shape or 1)), 1), int(height)
    wait = max(float(first * interval), 0.0) if b"#tb 1:" in done.stdout else 0.0  # with no sound, a decoder's delay
    return Probe(size, float(1 / interval), wait, 3600 * hours + 60 * minutes + seconds)


def start(arguments: list[str], log: IO[bytes]) -> "subprocess.Popen[bytes]":
    """A running ffmpeg, with pipes in and out, that writes its errors to `log`."""
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "repeat+error", *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log)


def local(path: Path) -> str:
    """A name that ffmpeg cannot take for a URL or an option."""
    return f"file:{path.resolve()}"


def complaint(log: IO[bytes]) -> str:
    """The first error in a log, or ""."""
    log.seek(0)
    lines = (re.sub(r"^(\[.*?\] )+", "", line.decode(errors="replace").strip()) for line in log)
    return next((line for line in lines if line and not OPEN_GOP.search(line)), "")
