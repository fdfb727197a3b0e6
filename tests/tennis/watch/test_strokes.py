"""Simulated points, with true tracks and stick figures for crops: cubes and classifiers, by themselves."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from minicomm.tennis.simulate.play import simulate_point
from minicomm.tennis.watch.hands import left_evidence, train_hand_model
from minicomm.tennis.watch.model import load_vision_model
from minicomm.tennis.watch.players import CROP, CROP_LIFT, CROP_SPAN, WIDTH, PlayerTrack, stature
from minicomm.tennis.watch.strokes import (
    BALL_SPAN,
    CELLS,
    MOMENTS,
    Tracks,
    ball_histogram,
    contact,
    cut_cube,
    describe,
    stands_to_serve,
    train_stroke_model,
)

BONES = [("foot 1", "hips"), ("foot 2", "hips"), ("hips", "head"), ("neck", "hand 1"), ("hand 1", "racket")]


def true_track(camera, times, joints):
    ground = joints["hips"] * (1, 1, 0)
    feet, height = camera.project(ground), stature(camera.homography, ground[:, :2])
    boxes = np.column_stack([feet[:, 0], feet[:, 1] - height / 2, WIDTH * height, height])
    crops = np.zeros((len(times), CROP, CROP))
    for a, b in BONES:
        offsets = (camera.project(np.linspace(joints[a], joints[b], 20)) - boxes[:, :2]) / height[:, None]
        x, y = (((offsets + (0, CROP_LIFT)) / CROP_SPAN + 0.5) * CROP).clip(0, CROP - 1).astype(int).T
        crops[np.arange(len(times))[:, None], y, x] = 255
    crops, seen = gaussian_filter(crops, (0, 0.8, 0.8)).astype(np.uint8), np.ones(len(times), bool)
    return PlayerTrack(times, boxes, ground[:, :2], seen, ~seen, crops, np.full((len(times), 6), np.nan))


def example(seed, **choices):
    simulation = simulate_point(np.random.default_rng(seed), "winner", shots=5, **choices)
    camera, times = simulation.tripod, simulation.frame_times(25)
    players = {end: true_track(camera, times, joints) for end, joints in zip(("near", "far"), simulation.joints(times))}
    ball = camera.project(simulation.ball(times))
    candidates = SimpleNamespace(positions=ball[:, None], probabilities=np.full((len(times), 1), 0.9))
    hands = {player.end: player.hand for player in simulation.players}
    return Tracks(players, candidates, ball, hands), simulation.point.shots


@pytest.fixture(scope="module")
def model():
    return train_stroke_model([example(seed) for seed in range(6)])


@pytest.fixture(scope="module")
def unseen():
    return [example(seed, serve_seen=seed % 2 == 0) for seed in range(100, 108)]


def serves(model, tracks, time, end):
    return stands_to_serve(tracks.players[end], time) and model.overarm_probability(cut_cube(tracks, time, end)) > 0.5


def share_right(model, examples, late=0.0):
    right = []
    for tracks, shots in examples:
        for shot in shots:
            moment = tracks, shot.time + late, shot.end
            stroke = "serve" if shot is shots[0] and serves(model, *moment) else model.stroke(cut_cube(*moment))
            right.append(stroke == shot.stroke)
    return np.mean(right)


@pytest.mark.parametrize("late", [-0.08, 0, 0.08])
def test_strokes_of_unseen_points_with_and_without_a_serve(model, unseen, late):
    assert any("left" in tracks.hands.values() for tracks, _ in unseen)
    assert share_right(model, unseen, late) >= 0.95


def test_the_swing_decides_when_the_ball_is_lost(model, unseen):
    def blind(tracks):
        nothing = np.full_like(tracks.ball, np.nan)
        candidates = SimpleNamespace(positions=nothing[:, None], probabilities=np.zeros((len(nothing), 1)))
        return replace(tracks, ball=nothing, candidates=candidates)

    assert share_right(model, [(blind(tracks), shots) for tracks, shots in unseen]) >= 0.9


def test_shots_are_told_from_other_moments(model, unseen):
    hits, others = [], []
    for tracks, shots in unseen:
        for shot in shots:
            hits.append(model.shot_probability(cut_cube(tracks, shot.time, shot.end)))
            others.append(model.shot_probability(cut_cube(tracks, shot.time + 0.6, shot.end)))
            others.append(model.shot_probability(cut_cube(tracks, shot.time, "far" if shot.end == "near" else "near")))
    assert np.mean(np.array(hits) > 0.5) >= 0.9
    assert np.mean(np.array(others) < 0.5) >= 0.95


def test_the_other_hand_swaps_the_sides_and_right_is_assumed(model, unseen):
    tracks, shots = unseen[0]
    for shot in shots[1:]:
        right, left, assumed = (
            model.stroke(cut_cube(replace(tracks, hands=hands), shot.time, shot.end))
            for hands in ({shot.end: "right"}, {shot.end: "left"}, {})
        )
        assert assumed == right and {right, left} == {"forehand", "backhand"}


def test_a_serves_movement_is_an_overhead_in_a_rally_at_the_net_or_on_the_run(model, unseen):
    tracks, (serve, *_) = unseen[0]
    player = tracks.players[serve.end]
    assert stands_to_serve(player, serve.time)
    assert model.stroke(cut_cube(tracks, serve.time, serve.end)) == "overhead"
    for positions in player.positions * (1, 0.4), player.positions + np.outer(player.times - serve.time, (2, 0)):
        assert not stands_to_serve(replace(player, positions=positions), serve.time)


def test_a_receiver_who_waits_is_not_taken_for_a_server(model, unseen):
    for tracks, (serve, reply, *_) in unseen[::2]:
        assert model.overarm_probability(cut_cube(tracks, serve.time, reply.end)) < 0.5


def test_a_forehand_is_on_the_right_of_its_cube_at_both_ends(unseen):
    for tracks, shots in unseen:
        for shot in shots:
            right, overhead = contact(cut_cube(tracks, shot.time, shot.end))
            assert (overhead > 0) == (shot.stroke == "serve")
            assert shot.stroke == "serve" or (right > 0) == (shot.stroke == "forehand")


def test_the_ball_histogram_matches_a_loop(rng, unseen):
    cube = replace(
        cut_cube(unseen[0][0], 1.0, "near"), candidates=rng.uniform((-0.4, -2, -2, 0), (0.4, 2, 2, 1), (40, 4))
    )
    spans, middle = np.array([np.ptp(MOMENTS), BALL_SPAN, BALL_SPAN]), np.array([0, -CROP_LIFT, 0])
    expected = np.zeros(CELLS)
    for cell in np.ndindex(CELLS):
        centre = middle + spans * ((np.array(cell) + 0.5) / CELLS - 0.5)
        for *place, weight in cube.candidates:
            expected[cell] += weight * np.prod(np.maximum(1 - abs(place - centre) / (spans / CELLS), 0))
    np.testing.assert_allclose(ball_histogram(cube), expected)
    np.testing.assert_allclose(ball_histogram(cube.mirrored()), expected[:, :, ::-1])


@pytest.mark.parametrize("time", [-5, 0, 500])
def test_a_cube_at_or_past_the_ends_is_finite(unseen, time):
    assert np.isfinite(describe(cut_cube(unseen[0][0], time, "far"))).all()


def test_a_model_comes_back_from_its_file(model, unseen, tmp_path):
    tracks, shots = unseen[0]
    replace(load_vision_model(), strokes=model).save(tmp_path / "m.npz")
    copy, cube = load_vision_model(tmp_path / "m.npz").strokes, cut_cube(tracks, shots[1].time, shots[1].end)
    assert copy.shot_probability(cube) == model.shot_probability(cube)
    assert copy.overarm_probability(cube) == model.overarm_probability(cube)
    assert copy.stroke(cube) == model.stroke(cube)


def test_labels_without_a_serve_or_without_a_groundstroke_are_refused(unseen):
    tracks, shots = unseen[0]
    for examples in [], [(tracks, shots[:1])], [(tracks, shots[1:])]:
        with pytest.raises(ValueError, match="must include a forehand or backhand, and a serve"):
            train_stroke_model(examples)


def test_hands_are_learnt_and_a_mirrored_serve_gives_the_opposite_evidence(unseen):
    model, right = train_hand_model([example(seed) for seed in range(6)], otherwise=(None, None)), []
    for tracks, shots in unseen:
        evidence = left_evidence(model, tracks, shots)
        right += [(evidence[end] > 0) == (hand == "left") for end, hand in tracks.hands.items()]
    assert np.mean(right) > 0.85
    tracks, (serve, *_) = unseen[0]
    players = {end: replace(player, crops=player.crops[..., ::-1]) for end, player in tracks.players.items()}
    one, other = (left_evidence(model, replace(tracks, players=each), [serve]) for each in (tracks.players, players))
    assert one[serve.end] == pytest.approx(-other[serve.end]) and abs(one[serve.end]) > 1
