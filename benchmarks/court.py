"""The accuracy and speed of `find_court` on real pictures: `python -m benchmarks.court`.

It reads tennis/courts and tennis/clips in the folder named by MINICOMM_DATA. The stills are split in two by the match
or video that they come from. The constants were chosen on the first half and on frames of the clips.
"""

import itertools
import json
import os
import sys
import time
import zlib
from pathlib import Path

import numpy as np

from minicomm.files.images import read_image
from minicomm.files.video import open_video
from minicomm.tennis.watch.court import find_court, refine_court

NEAR = 7  # px at 720p, as TennisCourtDetector counts a keypoint right
CLIP_FPS = 2


def attempt(picture):
    """The court or None, and the milliseconds of CPU that it took."""
    start = time.process_time()
    try:
        court = find_court(picture)
    except ValueError:
        court = None
    return court, 1000 * (time.process_time() - start)


def half_of(name):
    source = name.rsplit("_", 1)[0]
    return "held out" if zlib.crc32(source.encode()) % 2 else "development"


def measure_stills(folder):
    labels = json.loads((folder / "keypoints.json").read_text(encoding="utf-8"))
    errors, refused, finding, refining = {}, set(), [], []
    for name, label in labels.items():
        picture, truth = read_image(folder / name), np.array(label["kps"])
        court, milliseconds = attempt(picture)
        distances = np.linalg.norm((court.keypoints if court else np.inf) - truth[:, :2], axis=1)
        errors[name] = distances[truth[:, 2] > 0] * 720 / len(picture)
        if not court:
            refused.add(name)
        elif len(picture) == 720:
            grey, start = picture[..., 1].copy(), time.process_time()
            refine_court(grey, court.homography)
            refining.append(1000 * (time.process_time() - start))
            finding.append(milliseconds)

    print(f"| Stills | Pictures | Refused | Keypoints within {NEAR} px | Median error, px |\n|---|---|---|---|---|")
    for half in "development", "held out", "all":
        names = [name for name in labels if half in (half_of(name), "all")]
        pooled = np.concatenate([errors[name] for name in names])
        figures = f"{np.mean(pooled <= NEAR):.3f} | {np.median(pooled):.2f}"
        print(f"| {half} | {len(names)} | {len(refused.intersection(names))} | {figures} |")
    print(f"\nMedian CPU at 720p: find_court {np.median(finding):.0f} ms, refine_court {np.median(refining):.1f} ms\n")


def measure_clips(folder):
    """The clips have no keypoints, so this lists each frame that is refused or warned about, to be looked at."""
    supports, total = [], 0
    for path in sorted(itertools.chain(folder.rglob("*.mp4"), folder.rglob("*.m4v"))):
        video = open_video(path)
        size = video.size[0] // 2 * 2, video.size[1] // 2 * 2
        courts = [attempt(frame.rgb())[0] for frame in video.frames(size, CLIP_FPS)]
        total += len(courts)
        supports += [court.support for court in courts if court]
        if refused := [index / CLIP_FPS for index, court in enumerate(courts) if not court]:
            print(f"{path.name}: no court at {refused} s")
        for warning in sorted({warning for court in courts if court for warning in court.warnings}):
            print(f"{path.name}: {warning}")
    print(f"Clips: a court in {len(supports)} of {total} frames, with a median support of {np.median(supports):.2f}")


if __name__ == "__main__":
    if not os.environ.get("MINICOMM_DATA"):
        sys.exit("set MINICOMM_DATA to the folder of real data")
    measure_stills(Path(os.environ["MINICOMM_DATA"], "tennis/courts"))
    measure_clips(Path(os.environ["MINICOMM_DATA"], "tennis/clips"))
