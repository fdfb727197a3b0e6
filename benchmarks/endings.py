"""Endings, shots and hands in the real clips of MINICOMM_DATA, as they are and changed: `python -m benchmarks.endings`.

The matches are left out in six folds, from the training of everything after the ball's track. The ball's classifier is
the shipped one. Strokes are scored with the labelled hands.
`--cache DIR` keeps the detections and the costly training between runs.
"""

import argparse
import os
import pickle
import subprocess
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import imageio_ffmpeg
import numpy as np

from benchmarks.clips import ON_TIME, Tally, match_of, score_real
from minicomm.files.video import open_video
from minicomm.tennis.point import likelier_hand
from minicomm.tennis.watch.ball import track_ball
from minicomm.tennis.watch.detections import join_detections
from minicomm.tennis.watch.hands import train_hand_model
from minicomm.tennis.watch.model import load_vision_model
from minicomm.tennis.watch.pipeline import detect, find_points
from minicomm.tennis.watch.segmentation import segment
from minicomm.tennis.watch.strokes import Tracks, train_stroke_model
from minicomm.tennis.watch.train.endings import Played, ending_rows, simulated_rows, train_ending_model
from minicomm.tennis.watch.train.events import SIMULATED, train_event_model
from minicomm.tennis.watch.train.labels import load_labelled_clips, load_labelled_tracks

FOLDS = 6
OTHER_HAND = {"left": "right", "right": "left"}


def cached(path, compute):
    if not path.exists():
        path.write_bytes(pickle.dumps(compute()))
    return pickle.loads(path.read_bytes())


def changes(clip):
    """Each change's name and FFmpeg filter. A clip is cut with its last shot in the air."""
    graphs = {"original": None, "mirrored": "hflip", "slow": "fps=15"}
    cuttable = len(clip.shots) >= 3 and clip.ending != "net"
    return graphs | ({"cut": f"trim=end={clip.shots[-1].time + 0.3}"} if cuttable else {})


def detected(clip, change, cache):
    def compute():
        path = cache / "changed.mp4" if (graph := changes(clip)[change]) else clip.path
        if graph:
            encode = "-vf", f"{graph},scale=-2:720", "-an", "-crf", "18", "-preset", "ultrafast", path
            subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-y", "-v", "error", "-i", clip.path, *encode], check=True)
        return (video := open_video(path)), list(detect(video, load_vision_model()))

    return cached(cache / f"{clip.path.stem}.{change}.pkl", compute)


def held_out(folder, cache):
    """Each clip, with a model that has not seen its match."""
    clips, shipped, rng = load_labelled_clips(folder / "clips"), load_vision_model(), np.random.default_rng(0)
    matches = sorted({match_of(clip.path.stem) for clip in clips})
    folds = [matches.index(match_of(clip.path.stem)) % FOLDS for clip in clips]
    others = [track for track in load_labelled_tracks(folder) if match_of(track.name) not in matches]
    events = cached(cache / "events.pkl", lambda: train_event_model(others, np.random.default_rng(0), SIMULATED))
    simulated, examples, rows = cached(cache / "simulated.pkl", simulated_rows), [], []
    for clip in clips:
        found = join_detections(detected(clip, "original", cache)[1])
        ball = track_ball(found.times, found.candidates)
        examples.append((Tracks(found.players, found.candidates, ball, clip.hands), clip.shots))
        rows.append(ending_rows(Played.labelled(found.paths(ball), clip.shots, clip.ending), rng))
    for fold in range(FOLDS):
        seen, real = ([each for each, its in zip(column, folds) if its != fold] for column in (examples, rows))
        parts = {"strokes": train_stroke_model(seen), "hands": train_hand_model(seen, shipped.hands)}
        model = replace(shipped, events=events, endings=train_ending_model(simulated, real, rng), **parts)
        yield from ((clip, model) for clip, its in zip(clips, folds) if its == fold)


def verdict(said, true):
    return "right" if said == true else "unknown" if said in ("unknown", None) else "false"


def main(folder, cache):
    counts, speeds, tally = defaultdict(Counter), [], Tally()
    for clip, model in held_out(folder, cache):
        for change in changes(clip):
            video, parts = detected(clip, change, cache)
            scenes = [each.scene for each in segment(parts, partial(find_points, video, model, {}))]
            points = [scene.point for scene in scenes]
            if change == "original":
                score_real(tally, clip, video, [replace(s, point=s.point.with_hands(clip.hands)) for s in scenes])
            ending, true = points[0].ending if points else None, "unfinished" if change == "cut" else clip.ending
            counts[change]["ending " + verdict(ending, true)] += 1
            if ending != true:
                print(f"  {clip.path.name}, {change}: {ending}, not {true}")
            hands = {end: OTHER_HAND[hand] if change == "mirrored" else hand for end, hand in clip.hands.items()}
            for end in (end for end in hands if points and sum(shot.end == end for shot in clip.shots) >= 2):
                counts[change]["hand " + verdict(likelier_hand(points[0].left_evidence[end]), hands[end])] += 1
            shots = [shot for point in points for shot in point.with_hands(hands).shots]
            pairs = [(a, b) for a in clip.shots for b in shots if a.end == b.end and abs(a.time - b.time) <= ON_TIME]
            counts[change].update({"shots labelled": len(clip.shots), "shots found": len(shots)})
            counts[change].update(
                {"shots matched": len(pairs), "strokes right": sum(a.stroke == b.stroke for a, b in pairs)}
            )
            speeds += [(shot.stroke == "serve", shot.speed or np.nan) for shot in shots if change == "original"]
    tally.show()
    for change, counter in counts.items():
        print(f"{change}:", ", ".join(f"{name} {count}" for name, count in sorted(counter.items())))
    for serve, name in (True, "serves"), (False, "other shots"):
        own = [speed for served, speed in speeds if served == serve]
        print(f"{name}: {np.isfinite(own).sum()} of {len(own)} have a speed;", end=" ")
        print("least, median and most km/h:", np.nanpercentile(own, [0, 50, 100]).round())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cache", type=Path, help="a folder of your own, since its files are pickles")
    options = parser.parse_args()
    if "MINICOMM_DATA" not in os.environ:
        parser.error("set MINICOMM_DATA to the folder of real data")
    with tempfile.TemporaryDirectory() as scratch:
        (cache := options.cache or Path(scratch)).mkdir(exist_ok=True)
        main(Path(os.environ["MINICOMM_DATA"], "tennis"), cache)
