"""Measuring the vision's mistakes for the study: simulate a point, render it, watch it, and compare."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from minicomm.files.video import open_video
from minicomm.progress import progress
from minicomm.tennis.point import Attributes
from minicomm.tennis.simulate import simulate_point, write_clip
from minicomm.tennis.tell.study import Sighting
from minicomm.tennis.watch.model import load_vision_model
from minicomm.tennis.watch.pipeline import watch

NOTHING_SEEN = Attributes(serve_seen=False, finished=False)


def sight_simulated_points(clips: int) -> Iterator[Sighting]:
    """The true and the detected attributes of so many whole points. Each takes a few seconds."""
    model = load_vision_model()
    with tempfile.TemporaryDirectory() as folder:
        for number in progress(range(clips), "simulated clips"):
            simulation, path = simulate_point(np.random.default_rng(number)), Path(folder, "point.mp4")
            write_clip(path, simulation)
            video, hands = open_video(path), {player.end: player.hand for player in simulation.players}
            try:
                points = [watched.scene.point for watched in watch(video, model, hands)]
                detected = max(points, key=lambda point: len(point.shots)).attributes
            except ValueError:  # no court or no shots, which is a mistake like any other
                detected = NOTHING_SEEN
            yield Sighting(simulation.point.attributes, detected)
