"""Running ffmpeg, which decodes, turns, scales and encodes video for us."""

import re
import subprocess
from fractions import Fraction
from pathlib import Path
from typing import IO, NamedTuple

import imageio_ffmpeg

# H.264's remarks on the first frames of a clean cut, which refer to frames before the cut and are never shown
OPEN_GOP = re.compile(r"mmco: unref short failure|reference picture missing|Missing reference picture|co located POCs")
TRACK = re.compile(r"^ {2,4}Stream #(?P<number>0:\d+)\S*: Video: (?P<codec>\w+).*", re.MULTILINE)
STILLS = ("png", "mjpeg", "bmp", "webp", "gif")  # codecs which, beside another video track, hold a cover or thumbnails
LISTING = re.compile(r"#tb 0: (\S+).*?#dimensions 0: (\d+)x(\d+)\s+#sar 0: (\S+).*?\n0, *\S+, *(-?\d+),", re.DOTALL)


class Probe(NamedTuple):
    """A clip as a player shows it."""

    size: tuple[int, int]  # width and height: upright, in square pixels
    fps: float  # if the rate varies, that of the grid on which the frames lie
    duration: float  # seconds, as the file claims; 0 if it does not say
    start: float  # seconds before the first picture, when there is only sound
    track: str  # the default one of its video tracks, as ffmpeg names it
    turned: bool  # whether ffmpeg turns or crops its pictures before any filter of ours


def probe(path: Path, track: str = "0:V:0", sound: bool = True) -> Probe:
    """Decode the first picture into ffmpeg's `framecrc` listing, which holds numbers and none of the file's own text.

    The sound is copied too, unless its track is empty, because the clock starts with whichever stream is first.
    """
    streams = ["-map", track, "-frames:v", "1", *(["-map", "0:a?", "-c:a", "copy"] if sound else [])]
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-nostdin", "-threads", "1", "-i", local(path), *streams]
    done = subprocess.run([*command, "-f", "framecrc", "-"], capture_output=True)
    # Titles and comments are indented further than what is read here, and the file's name is taken out.
    about = done.stderr.replace(bytes(path.resolve()), b"").decode(errors="replace").partition("\nStream mapping:")[0]
    tracks = [found for found in TRACK.finditer(about) if "(attached pic)" not in found[0]]
    shown = max(tracks, key=lambda found: (found["codec"] not in STILLS, "(default)" in found[0]), default=None)
    if shown and shown is not tracks[0] and track != shown["number"]:
        return probe(path, shown["number"])
    if not (listing := LISTING.search(done.stdout.decode(errors="replace"))):
        if sound and tracks:
            return probe(path, track, sound=False)
        raise ValueError(f"{path}: not a video, or one that is cut short or damaged")
    interval, width, height, pixel_shape, first = map(Fraction, listing.groups())
    claim = re.search(r"^  Duration: (\d+):(\d+):([\d.]+)", about, re.MULTILINE)
    hours, minutes, seconds = map(float, claim.groups()) if claim else (0, 0, 0)
    size = max(round(width * (pixel_shape or 1)), 1), int(height)
    wait = max(float(first * interval), 0.0) if b"#tb 1:" in done.stdout else 0.0  # with no sound, a decoder's delay
    turned = bool(re.search(r"^ {6,8}(display ?matrix|frame cropping): ", about, re.MULTILINE | re.IGNORECASE))
    return Probe(size, float(1 / interval), 3600 * hours + 60 * minutes + seconds, wait, track, turned)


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
