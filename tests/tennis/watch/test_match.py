"""A simulated programme, followed from its true tracks and, in the slow test, from its pictures."""

from dataclasses import replace

import numpy as np
import pytest

from minicomm.tennis import Options, Scene, commentate
from minicomm.tennis.report import Summary, render_report
from minicomm.tennis.simulate.frames import CLOTHES
from minicomm.tennis.simulate.truth import ball_pixels, plan_programme, programme_truth, write_programme
from minicomm.tennis.watch.match import MatchScore, follow_match
from minicomm.tennis.watch.results import Watched


def as_watched(segments):
    for (kind, play, _, slowed), truth in zip(segments, programme_truth(segments)):
        times = play.frame_times(30 * slowed)
        middles = np.stack([play.camera(times).project(joints["middle"]) for joints in play.joints(times)], axis=1)
        shots = [replace(shot, time=truth["start"] + slowed * shot.time) for shot in play.point.shots]
        shots[0] = replace(shots[0], position=tuple(play.ball(play.point.shots[0].time)[:2]))
        decided = truth["start"] + slowed * play.point.decided
        point = replace(play.point, shots=tuple(shots), decided=decided, net_cord=kind == "let")
        boxes, courts = np.dstack([middles - 60, middles + 60]), np.zeros((len(times), 3, 3))
        scene = Scene(truth["start"] + slowed * times, courts, boxes, ball_pixels(play, times)[0], point)
        yield Watched(scene, (), np.array([[*CLOTHES[a], *CLOTHES[b]] for a, b in play.outfits], float))


@pytest.mark.slow
def test_faults_are_joined_lets_dropped_replays_marked_and_players_known_again():
    script = ["ace", "slow replay", "fault", "let", "ace", "change", "fault", "fault", "fault"]
    watched = as_watched(plan_programme(np.random.default_rng(1), script))
    told = list(follow_match(watched, {"near": "left"}, MatchScore.parse("0-0")))
    assert [(point.replay_of, point.faults, point.winner) for point in told] == [
        (None, 0, "near"),
        (0, 0, None),
        (None, 1, "near"),
        (None, 2, "near"),
        (None, 1, None),
    ]
    assert [point.players["near"] for point in told] == [0, 0, 0, 1, 1]
    assert told[3].scene.point.hands == {"near": None, "far": "left"}  # these points hold no evidence of a hand
    assert [str(point.score) for point in told] == ["0-0 15-0", "None", "0-0 30-0", "0-0 30-15", "None"]


def test_the_score_stops_where_a_point_is_missing():
    first, _, third = as_watched(plan_programme(np.random.default_rng(2), ["ace"] * 3))
    last = list(follow_match([first, third], {}, MatchScore.parse("0-0")))[-1]
    assert last.score is None and "points are missing" in last.warnings[0]


@pytest.mark.slow
def test_a_programme_is_told_from_its_pictures(tmp_path):
    script = ["winner", "slow replay", "fault", "net", "change", "let", "ace"]
    write_programme(tmp_path / "set.mp4", plan_programme(np.random.default_rng(0), script))
    told = list(commentate(tmp_path / "set.mp4", Options(players=("<b>Ada", "Bea"))))
    assert [(one.replay_of, one.attributes.faults) for one in told] == [(None, 0), (0, 0), (None, 1), (None, 0)]
    assert [one.names["near"] for one in told] == ["<b>Ada"] * 3 + ["Bea"] and not told[1].scene.captions
    ada = Summary(told).players["<b>Ada"]
    assert (ada["aces"], ada["faults"]) == (1, 1)
    assert "<b>Ada" not in render_report(told, "set") and "&lt;b&gt;Ada" in render_report(told, "set")


@pytest.mark.parametrize("evidence, hand", [(3, "left"), (-3, "right"), (0.5, None), (-0.5, None)])
def test_a_hand_is_claimed_on_clear_evidence_for_either_side_or_the_flag_is_named(evidence, hand):
    (watched,) = as_watched(plan_programme(np.random.default_rng(0), ["winner"]))
    point = replace(watched.scene.point, left_evidence={"far": evidence}, ending="unknown")
    (told,) = follow_match([replace(watched, scene=replace(watched.scene, point=point))], {"near": "right"}, None)
    strokes = {shot.stroke for shot in told.scene.point.shots if shot.end == "far"}
    assert told.scene.point.hands == {"near": "right", "far": hand} and told.winner is None
    assert (strokes == {None}) == any("--far-hand" in warning for warning in told.warnings) == (hand is None)
