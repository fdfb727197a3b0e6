"""How well clips are watched: shots, strokes, endings, the ball, and the error of each of the paper's attributes.

python -m benchmarks.clips real          the clips in MINICOMM_DATA, each watched by models that never saw its match
python -m benchmarks.clips simulated     rendered points, watched by the shipped model, which learned from none
"""

import argparse
import json
import os
import re
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from minicomm.files.video import open_video, write_video
from minicomm.tennis.point import Point
from minicomm.tennis.simulate import render, simulate_point
from minicomm.tennis.watch.ball import positions_at
from minicomm.tennis.watch.model import load_vision_model
from minicomm.tennis.watch.pipeline import find_points, watch
from minicomm.tennis.watch.segmentation import segment
from minicomm.tennis.watch.train.endings import simulated_rows
from minicomm.tennis.watch.train.events import SIMULATED, train_event_model
from minicomm.tennis.watch.train.labels import load_labelled_clips, load_labelled_tracks
from minicomm.tennis.watch.train.vision import fit_vision_model, study

ON_TIME = 0.2  # seconds
ON_TARGET = 5.0  # pixels at 720p
THIRDS = ("T", "body", "wide")


class Tally:
    """Counts for F1 scores, and lists of values for means."""

    def __init__(self):
        self.counts, self.values = defaultdict(lambda: np.zeros(3)), defaultdict(list)

    def add_point(self, name, truth, points, scale=1.0, width=1280):
        """Compare the points that were found with the one that was played. `scale` turns their pixels into its."""
        found = [shot for point in points for shot in point.shots]
        pairs = [(a, b) for a in truth.shots for b in found if a.end == b.end and abs(a.time - b.time) <= ON_TIME]
        self.counts["shots F1"] += len(pairs), len(truth.shots), len(found)
        self.values["stroke right"] += [a.stroke == b.stroke for a, b in pairs]
        misses = [np.hypot(*(np.multiply(b.player, scale) - a.player)) for a, b in pairs]
        self.values["hitter within 5% of the width"] += [miss <= 0.05 * width for miss in misses]
        ending = points[0].ending if points else "refused"
        self.values["ending right"].append(ending == truth.ending)
        if truth.ending in ("out", "net"):
            self.values["ending right, of outs and nets"].append(ending == truth.ending)
        for attribute in ("first_stroke", "last_stroke", "last_bounce", "net"):
            if (true := getattr(truth.attributes, attribute)) is not None:
                wrong = not points or getattr(points[0].attributes, attribute) != true
                self.values[f"error rate of {attribute}"].append(wrong)
        if ending != truth.ending or not len(pairs) == len(found) == len(truth.shots):
            print(f"  {name}: {len(pairs)} of {len(truth.shots)} shots, {len(found)} found; {truth.ending} as {ending}")
        return ending

    def show(self):
        for name, (matched, true, found) in self.counts.items():
            print(f"{name:40}{2 * matched / (true + found):.3f}  ({matched:.0f} of {true:.0f}, {found:.0f} found)")
        for name, values in self.values.items():
            print(f"{name:40}{np.mean(values):.3f}  (of {len(values)})")


def match_of(name):
    """A clip's or a track's match, from its name: tracknet_game1_clip1 is game1; otherwise its first four words."""
    game = re.search(r"game\d+", name)
    return game[0] if game else "_".join(name.split("_")[:4])


def real(folder):
    studied = [study(clip) for clip in load_labelled_clips(folder / "clips")]
    matches = [match_of(one.clip.path.stem) for one in studied]
    tracks = [track for track in load_labelled_tracks(folder) if match_of(track.name) not in matches]
    events, tally = train_event_model(tracks, np.random.default_rng(0), SIMULATED), Tally()
    rows = simulated_rows()
    for match in sorted(set(matches)):
        model = fit_vision_model([one for one, its in zip(studied, matches) if its != match], events, rows)
        for one in (one for one, its in zip(studied, matches) if its == match):
            video = open_video(one.clip.path)
            part = replace(one.detections, candidates=model.ball.shortlist(one.detections.candidates))
            found = segment([part], partial(find_points, video, model, one.clip.hands))
            score_real(tally, one.clip, video, [each.scene for each in found])
    print(f"Real: {len(studied)} clips of {len(set(matches))} matches, each left out in turn")
    tally.show()


def score_real(tally, clip, video, found):
    label = json.loads(clip.path.with_suffix(".shots.json").read_text(encoding="utf-8"))
    truth, scale = Point(clip.shots, (), label["ending"], 0.0), np.divide(label["size"], video.size)
    tally.add_point(clip.path.name, truth, [scene.point for scene in found], scale, label["size"][0])
    if label["serve_direction"]:
        location = found[0].point.serve_location if found else None
        third = None if location is None else THIRDS[min(int(3 * location), 2)]
        tally.values["serve in the right third of the box"].append(third == label["serve_direction"])
    if clip.ball is not None and found:
        marked = clip.ball.positions
        ball = positions_at(clip.ball.frames / video.fps, found[0].times, found[0].ball)
        on_target = (np.hypot(*(ball - marked).T) <= ON_TARGET).sum()
        tally.counts["ball F1"] += on_target, np.isfinite(marked[:, 0]).sum(), np.isfinite(ball[:, 0]).sum()


def simulated(each, seed):
    model, tally, calls = load_vision_model(), Tally(), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for k, outcome in enumerate(("winner", "out", "net", "ace") * each):
            truth, path = simulate_point(np.random.default_rng([seed, k]), outcome), Path(scratch, "point.mp4")
            write_video(path, render(truth, 30), 30, crf=23)
            hands = {player.end: player.hand for player in truth.players}
            try:
                points = [watched.scene.point for watched in watch(open_video(path), model, hands)]
            except ValueError:
                points = []
            calls[outcome] += tally.add_point(f"point {k}", truth.point, points) == truth.point.ending
            if points and None not in (locations := (points[0].serve_location, truth.point.serve_location)):
                tally.values["absolute error of serve_location"].append(abs(locations[0] - locations[1]))
    print(f"Synthetic: {4 * each} points. Endings right, of {each} each: {dict(calls)}")
    tally.show()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clips", choices=("real", "simulated"))
    parser.add_argument("--each", type=int, default=15, help="simulated points of each ending")
    parser.add_argument("--seed", type=int, default=100)
    options = parser.parse_args()
    if options.clips == "simulated":
        simulated(options.each, options.seed)
    elif "MINICOMM_DATA" in os.environ:
        real(Path(os.environ["MINICOMM_DATA"], "tennis"))
    else:
        parser.error("set MINICOMM_DATA to the folder of real data")
