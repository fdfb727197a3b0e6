"""The time and memory of the whole `tennis commentate` command.

python -m benchmarks.video speed     the clips in MINICOMM_DATA, against merely decoding them, and with `--use textbook`
python -m benchmarks.video memory    the sample clips, strung together into videos of growing length
"""

import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import imageio.v3 as iio
import imageio_ffmpeg

from minicomm.files.samples import sample_path
from minicomm.files.video import open_video


def commentate(clip, *options):
    """Seconds, the peak megabytes of the largest process, and each point's ending and shots."""
    command = [sys.executable, "-m", "minicomm", "tennis", "commentate", clip, "--json", *options]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        lines = process.stdout.readlines()
        usage = os.wait4(process.pid, 0)[2]
    seconds, points = time.perf_counter() - started, map(json.loads, lines)
    told = [
        (point.get("ending"), [(shot["end"], shot["stroke"]) for shot in point.get("shots", [])]) for point in points
    ]
    return seconds, usage.ru_maxrss / 1024, told  # Linux counts in kilobytes


def speed():
    clips = sorted(Path(os.environ["MINICOMM_DATA"], "tennis/clips").glob("*.m[p4][4v]"))
    decoding = watching = plain = playing = same = 0
    for clip in clips:
        started = time.perf_counter()
        for _ in iio.imiter(clip, plugin="FFMPEG", extension=".mp4"):
            pass
        decoding += time.perf_counter() - started
        (seconds, _, told), (plain_seconds, _, plain_told) = commentate(clip), commentate(clip, "--use", "textbook")
        watching, plain, same = watching + seconds, plain + plain_seconds, same + (told == plain_told)
        if told != plain_told:
            print(f"{clip.name}: {told}, but with the textbook {plain_told}", flush=True)
        playing += open_video(clip).duration
    print(f"Real: {len(clips)} clips, {playing:.0f} s long, decoded in {decoding:.0f} s, told in {watching:.0f} s")
    print(f"{watching / decoding:.2f} times the decoding, {watching / playing:.2f} times their length")
    print(f"With the textbook: {plain / watching:.2f} times as long, and the same strokes and endings in {same}")


def memory():
    samples = [open_video(sample_path(f"tennis/{name}.mp4")) for name in ("winner", "out", "net", "ace")]
    with tempfile.TemporaryDirectory() as scratch:
        listing, video = Path(scratch, "list.txt"), Path(scratch, "long.mp4")
        for seconds, height in (30, 1080), (60, 720), (600, 720):
            parts, cycle = [], itertools.cycle(samples)
            while sum(part.duration for part in parts) < seconds:
                parts.append(next(cycle))
            listing.write_text("".join(f"file '{part.path}'\n" for part in parts))
            coding = ["-c", "copy"] if height == 720 else ["-vf", f"scale=-2:{height}", "-preset", "veryfast"]
            joining = ["-v", "error", "-y", "-f", "concat", "-safe", "0", "-i", listing, *coding, video]
            subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), *joining], check=True)
            taken, peak, points = commentate(video)
            print(f"Synthetic, {seconds} s at {height}p: {len(points)} of {len(parts)}, {peak:.0f} MB, {taken:.0f} s")


if __name__ == "__main__":
    {"speed": speed, "memory": memory}.get("".join(sys.argv[1:]), lambda: sys.exit(__doc__))()
