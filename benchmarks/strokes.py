"""Players and strokes on real clips, at the labelled times, each match left out: `python benchmarks/strokes.py`.

The clips are those of the folder named by MINICOMM_DATA. The ball is found by the shipped model, which has learnt from
these clips what a ball looks like, but nothing of their strokes. Takes about five minutes.
"""

import json
import os
import sys
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from minicomm.files.video import open_video
from minicomm.tennis.watch import find_court
from minicomm.tennis.watch.background import find_views, working_format
from minicomm.tennis.watch.model import load_vision_model
from minicomm.tennis.watch.players import follow_players
from minicomm.tennis.watch.strokes import CLEAR, cut_cube, stands_to_serve, train_stroke_model
from minicomm.tennis.watch.train.labels import load_labelled_clips
from minicomm.tennis.watch.train.vision import study

OFF = 0.07  # seconds: two frames


def match_of(clip):
    """SURFACE_VENUE_PLAYER_PLAYER, or tracknet_GAME."""
    words = clip.path.stem.split("_")
    return tuple(words[: 2 if words[0] == "tracknet" else 4])


def hitter_errors(clip, tracks):
    """From each labelled hitter to the player followed at his end, in picture widths."""
    video = open_video(clip.path)
    scale = np.divide(video.size, working_format(video)[0])
    for shot in clip.shots:
        track = tracks.players[shot.end]
        found = scale * track.centres[np.abs(track.times - shot.time).argmin()]
        yield np.linalg.norm(found - shot.player) / video.size[0]


def following_time(clip):
    """Milliseconds of CPU for each frame of the clip's first view."""
    video = open_video(clip.path)
    size, fps = working_format(video)
    view, *_ = find_views(video.frames(size, fps), fps)
    court, started = find_court(view.background.rgb()), time.process_time()
    follow_players(view, court.homography)
    return 1000 * (time.process_time() - started) / len(view.frames)


def stroke(model, tracks, time, end, may_serve):
    cube = cut_cube(tracks, time, end)
    serves = may_serve and stands_to_serve(tracks.players[end], time) and model.overarm_probability(cube) > 0.5
    return "serve" if serves else model.stroke(cube)


def outcomes(model, clip, tracks):
    """Pairs of a question and whether the model got it right."""
    labels = json.loads(clip.path.with_suffix(".shots.json").read_text())["shots"]
    nowhere = replace(tracks.candidates, positions=tracks.candidates.positions * np.nan)
    blind = replace(tracks, ball=tracks.ball * np.nan, candidates=nowhere)
    for shot, label in zip(clip.shots, labels):
        yield "shots taken for shots", model.shot_probability(cut_cube(tracks, shot.time, shot.end)) > 0.5
        if not label["sure"]:
            continue
        first = shot is clip.shots[0]
        yield "stroke right", stroke(model, tracks, shot.time, shot.end, first) == shot.stroke
        for offset in -OFF, OFF:
            yield "  two frames off", stroke(model, tracks, shot.time + offset, shot.end, first) == shot.stroke
        yield "  without the ball", stroke(model, blind, shot.time, shot.end, first) == shot.stroke
        served = stroke(model, tracks, shot.time, shot.end, may_serve=True) == "serve"
        if shot.stroke == "serve":
            yield "serves taken for serves", served
        else:
            yield "other shots not, were each the first", not served
    for end, track in tracks.players.items():
        for moment in track.times[::8]:
            if all(shot.end != end or abs(shot.time - moment) > CLEAR for shot in clip.shots):
                yield "other moments not taken for shots", model.shot_probability(cut_cube(tracks, moment, end)) <= 0.5


def main(data):
    clips, ball = load_labelled_clips(data / "tennis/clips"), load_vision_model().ball
    seen = [(clip, study(clip).tracks(ball)) for clip in clips]
    errors = np.array([error for pair in seen for error in hitter_errors(*pair)])
    print(f"hitter within 0.05 of the picture's width: {np.sum(errors <= 0.05)} of {len(errors)}")
    print(f"  median error: {np.median(errors):.4f} of the width")
    print(f"following both players: {np.median([following_time(clip) for clip in clips[:3]]):.1f} ms a frame")

    results = defaultdict(list)
    for match in sorted(set(map(match_of, clips))):
        model = train_stroke_model([(tracks, clip.shots) for clip, tracks in seen if match_of(clip) != match])
        for clip, tracks in seen:
            if match_of(clip) == match:
                for question, right in outcomes(model, clip, tracks):
                    results[question].append(right)
    for question, rights in results.items():
        print(f"{question}: {sum(rights)} of {len(rights)}, {np.mean(rights):.3f}")


if __name__ == "__main__":
    main(Path(os.environ.get("MINICOMM_DATA") or sys.exit("set MINICOMM_DATA to the folder of real data")))
