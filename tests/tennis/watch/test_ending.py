"""Calls on simulated tracks, with a real tracker's noise and losses, against the simulator's truth."""

from dataclasses import replace

import numpy as np
import pytest

from minicomm.tennis.geometry import BASELINE, SINGLES
from minicomm.tennis.point import Shot
from minicomm.tennis.simulate import noisy_track, simulate_point
from minicomm.tennis.watch.candidates import Shortlist
from minicomm.tennis.watch.ending import call_point
from minicomm.tennis.watch.strokes import Tracks


class Feet:
    """As much of a PlayerTrack as the calls read."""

    def __init__(self, times, joints):
        self.times, self.positions = times, joints["hips"][:, :2]


def called(truth, rng, shots=None):
    times = truth.frame_times(30)
    players = {end: Feet(times, joints) for end, joints in zip(("near", "far"), truth.joints(times))}
    tracks = Tracks(players, Shortlist.empty(len(times)), noisy_track(rng, truth, noise=1.0))
    return call_point(tracks, truth.camera(times), shots or truth.point.shots, times[-1])


@pytest.mark.parametrize("outcome", ["winner", "out", "net", "ace", "fault"])
def test_each_ending_is_called_nine_times_in_ten(outcome):
    right = 0
    for seed in range(10):
        rng = np.random.default_rng(seed)
        truth = simulate_point(rng, outcome, shots=1 if outcome in ("ace", "fault") else 3)
        point = called(truth, rng)
        right += (point.ending, len(point.shots)) == (truth.point.ending, len(truth.point.shots))
        if point.serve_location is not None:
            assert point.serve_location == pytest.approx(truth.point.serve_location or point.serve_location, abs=0.05)
    assert right >= 9


@pytest.mark.parametrize("seed", range(5))
def test_a_ball_in_the_air_ends_nothing(seed):
    rng = np.random.default_rng(seed)
    attributes = called(simulate_point(rng, "winner", shots=3, finished=False), rng).attributes
    assert (attributes.finished, attributes.last_bounce, attributes.net) == (False, None, None)


@pytest.mark.parametrize("seed", range(5))
def test_a_swing_that_misses_an_ace_is_no_return(seed):
    rng = np.random.default_rng(seed)
    truth = simulate_point(rng, "ace")
    serve = truth.point.shots[0]
    swing = Shot(truth.point.bounces[0].time + 0.35, "far" if serve.end == "near" else "near", "forehand", (0, 0))
    point = called(truth, rng, [serve, swing])
    assert ([shot.time for shot in point.shots], point.ending) == ([serve.time], "in")


def test_a_call_is_close_only_near_a_line():
    margins = {True: [], False: []}
    for seed in range(30):
        rng = np.random.default_rng(seed)
        truth = simulate_point(rng, "out" if seed % 2 else "winner", shots=2)
        x, y = np.abs(truth.point.bounces[-1].position)
        attributes = replace(called(truth, rng), serve_location=None).attributes
        margins[attributes.close_call].append(abs(max(x - SINGLES, y - BASELINE)))
    assert margins[True] and max(margins[True]) < 0.5 and min(margins[False]) > 0.03


def test_speed_depth_run_and_approach_are_those_of_the_play():
    errors, approaches = [], []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        truth = simulate_point(rng, shots=5)
        seen = called(truth, rng).shots
        for shot, true, reply in zip(seen, truth.point.shots, seen[1:]):
            own, other = truth.joints([shot.time, reply.time])[:: 1 if shot.end == "near" else -1]
            assert shot.run == pytest.approx(np.linalg.norm(np.diff(other["hips"][:, :2], axis=0)), abs=0.1)
            for bounce in truth.point.bounces:
                if shot.depth and shot.time < bounce.time < reply.time:
                    assert shot.depth == pytest.approx(abs(bounce.position[1]), abs=0.6)
            assert not shot.approach or abs(own["hips"][1, 1]) < 8
            errors.append(abs((shot.speed or 0) / true.speed - 1))
            approaches.append(shot.approach)
    assert np.median(errors) < 0.04 and 0 < np.mean(approaches) < 0.5
