"""Calls on simulated tracks, with a real tracker's noise and losses, against the simulator's truth."""

import itertools
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from minicomm.tennis.geometry import BASELINE, SINGLES
from minicomm.tennis.point import OTHER_END, Shot
from minicomm.tennis.simulate import noisy_track, simulate_point
from minicomm.tennis.watch.ending import HYPOTHESES, RETURNED, Paths, best_hypothesis, call_point, weigh
from minicomm.tennis.watch.model import load_vision_model
from minicomm.tennis.watch.train.endings import simulated_rows, train_ending_model

shipped = cache(lambda: load_vision_model().endings)


def paths_of(truth, rng):
    times = truth.frame_times(30)
    feet = {end: joints["hips"][:, :2] for end, joints in zip(("near", "far"), truth.joints(times))}
    return Paths(times, noisy_track(rng, truth, noise=1.0), feet, truth.camera(times))


def called(truth, rng, shots=None, lost=np.inf, model=None):
    paths = paths_of(truth, rng)
    paths.ball[paths.times > lost] = np.nan
    return call_point(model or shipped(), paths, shots or truth.point.shots, {})


def plays(count, *arguments, **options):
    for rng in map(np.random.default_rng, range(count)):
        yield simulate_point(rng, *arguments, **options), rng


@pytest.mark.parametrize("outcome", ["winner", "out", "net", "ace", "fault"])
def test_each_ending_is_called_nine_times_in_ten(outcome):
    right = 0
    for truth, rng in plays(10, outcome, shots=1 if outcome in ("ace", "fault") else 3):
        point = called(truth, rng)
        right += (point.ending, len(point.shots)) == (truth.point.ending, len(truth.point.shots))
        if point.serve_location is not None:
            assert point.serve_location == pytest.approx(truth.point.serve_location or point.serve_location, abs=0.05)
    assert right >= 9


def test_a_ball_in_the_air_ends_nothing_though_it_be_a_lob():
    endings = [called(*play).ending for play in plays(15, "winner", shots=3, finished=False, odd=0.7)]
    assert set(endings) <= {"unfinished", "unknown"} and endings.count("unfinished") >= 13


def test_a_rally_that_goes_on_unseen_has_no_ending():
    for truth, rng in plays(10, "out", shots=5):
        shots = truth.point.shots
        point = called(truth, rng, shots[:2], lost=shots[2].time - 0.1)
        assert point.ending == "unknown" and not (point.attributes.finished or point.attributes.in_play)


def test_a_swing_that_misses_an_ace_is_no_return():
    for truth, rng in plays(5, "ace"):
        (serve,) = truth.point.shots
        swing = Shot(truth.point.bounces[0].time + 0.35, OTHER_END[serve.end], "forehand", (0, 0))
        point = called(truth, rng, [serve, swing])
        assert ([shot.time for shot in point.shots], point.ending) == ([serve.time], "in")


def test_a_hit_at_a_dead_ball_is_no_shot():
    right = 0
    for truth, rng in plays(10, "out", shots=2, dead_hits=1):
        dead = truth.swings[2]
        point = called(truth, rng, [*truth.point.shots, Shot(dead.time, dead.end, "forehand", (0, 0))])
        right += (point.ending, len(point.shots)) == ("out", 2)
    assert right >= 8


@pytest.mark.parametrize("seed", range(20))
def test_a_claim_is_the_sum_over_every_course_of_play(seed):
    p = np.random.default_rng(seed).dirichlet(np.full(5, 0.3), 3)
    totals = {}
    for ways in itertools.product(range(5), repeat=3):  # the first shot that is not returned ends the point
        k = next((k for k, way in enumerate(ways) if way != RETURNED), 2)
        key = (None if HYPOTHESES[ways[k]] == "unfinished" else k), HYPOTHESES[ways[k]]
        totals[key] = totals.get(key, 0) + p[range(3), ways].prod()
    best = max(totals, key=totals.get)
    k, ending = best_hypothesis(p)
    assert ending == (best[1] if totals[best] >= 0.6 else "unknown")
    assert ending in ("unknown", "unfinished") or k == best[0]


def test_a_mirrored_point_has_the_same_evidence():
    for truth, rng in plays(3, shots=2):
        paths, shots = paths_of(truth, rng), truth.point.shots[-1:]
        camera = replace(paths.camera, matrix=np.diag([-1, 1, 1]) @ paths.camera.matrix @ np.diag([-1, 1, 1, 1]))
        feet = {end: metres * (-1, 1) for end, metres in paths.positions.items()}
        both = paths, Paths(paths.times, paths.ball * (-1, 1), feet, camera)
        np.testing.assert_allclose(*(weigh(each, shots, [each.flight(shots[0])])[0] for each in both), atol=0.02)


@pytest.mark.slow
def test_endings_are_learnt_from_a_few_points(rng):
    model = train_ending_model(simulated_rows(120, seed=1), [], rng)
    assert sum(called(truth, rng, model=model).ending == truth.point.ending for truth, rng in plays(20)) >= 15


def test_a_call_is_close_only_near_a_line():
    margins = {True: [], False: []}
    for seed in range(30):
        truth = simulate_point(rng := np.random.default_rng(seed), "out" if seed % 2 else "winner", shots=2)
        x, y = np.abs(truth.point.bounces[-1].position)
        if (point := called(truth, rng)).attributes.finished:
            margins[point.attributes.close_call].append(abs(max(x - SINGLES, y - BASELINE)))
    assert margins[True] and max(margins[True]) < 0.5 and min(margins[False]) > 0.03


def test_speed_depth_run_and_approach_are_those_of_the_play():
    errors, approaches = [], []
    for truth, rng in plays(8, shots=5):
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
