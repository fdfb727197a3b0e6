import numpy as np
import pytest

from minicomm.tennis.geometry import BASELINE, SERVICE_LINE, SINGLES
from minicomm.tennis.simulate import simulate_point


@pytest.fixture(scope="module")
def simulations():
    return [simulate_point(np.random.default_rng(seed)) for seed in range(60)]


def test_every_kind_of_play_occurs(simulations):
    players = [player for simulation in simulations for player in simulation.players]
    swings = [swing for player in players for swing in player.swings]
    assert {simulation.outcome for simulation in simulations} == {"winner", "out", "net", "ace", "fault"}
    assert {simulation.surface for simulation in simulations} == {"hard", "clay", "grass"}
    assert {swing.stroke for swing in swings} == {"serve", "forehand", "backhand", "overhead"}
    assert {swing.volley for swing in swings} == {True, False}
    assert len({(player.end, player.hand) for player in players}) == 4


def test_points_keep_the_order_of_play(simulations):
    for simulation in simulations:
        point = simulation.point
        assert [shot.stroke == "serve" for shot in point.shots] == [True] + [False] * (len(point.shots) - 1)
        for shot, reply in zip(point.shots, point.shots[1:]):
            between = [impact.on for impact in simulation.path.impacts if shot.time < impact.time < reply.time]
            assert shot.end != reply.end
            assert between == ["ground"] or (between == [] and shot.stroke != "serve")
        assert all(bounce.inside for bounce in point.bounces if bounce.time < point.shots[-1].time)
        assert point.shots[-1].time < point.decided < simulation.duration - 0.9


def test_the_ending_is_what_the_ball_did(simulations):
    for simulation in simulations:
        last = simulation.point.shots[-1]
        times = np.arange(last.time, simulation.duration, 0.001)
        x, y, z = simulation.ball(times).T
        down = np.argmax(z < 0.045)
        length = SERVICE_LINE if last.stroke == "serve" else BASELINE
        right_box = last.stroke != "serve" or x[down] * x[0] < 0
        good = abs(x[down]) < SINGLES + 0.03 and abs(y[down]) < length and right_box
        assert simulation.point.ending == ("net" if y[down] * y[0] > 0 else "in" if good else "out")
        endings = {"winner": {"in"}, "ace": {"in"}, "out": {"out"}, "net": {"net"}, "fault": {"out", "net"}}
        assert simulation.point.ending in endings[simulation.outcome]


def test_the_racket_meets_the_ball_on_the_side_that_the_stroke_names(simulations):
    for simulation in simulations[:25]:
        for shot in simulation.point.shots:
            joints, ball = simulation.joints(shot.time)[shot.end == "far"], simulation.ball(shot.time)
            assert joints["racket"][0] == pytest.approx(ball, abs=0.05)
            if shot.stroke in ("forehand", "backhand"):
                to_players_right = (ball[0] > joints["hips"][0, 0]) == (shot.end == "near")
                right_handed = simulation.players[shot.end == "far"].hand == "right"
                assert (to_players_right == right_handed) == (shot.stroke == "forehand")


def test_nothing_jumps(simulations):
    for simulation in simulations[:25]:
        times = simulation.frame_times(50)
        assert np.linalg.norm(np.diff(simulation.ball(times), axis=0), axis=1).max() * 50 < 65
        assert np.abs(np.diff(simulation.pan(times))).max() < 2
        for player in simulation.players:
            assert np.linalg.norm(np.diff(player.feet(times), axis=0), axis=1).max() * 50 < 7


def test_a_clip_may_start_after_the_serve_and_stop_in_play(rng):
    late = simulate_point(rng, "net", shots=4, serve_seen=False).point
    assert (len(late.shots), late.ending, late.serve_location, late.attributes.serve_seen) == (3, "net", None, False)
    early = simulate_point(rng, "out", shots=4, finished=False)
    assert (len(early.point.shots), early.point.ending, early.point.decided) == (4, "unfinished", early.duration)
    assert all(bounce.inside for bounce in early.point.bounces)


def test_one_seed_gives_one_point_at_every_size():
    small, large = (simulate_point(np.random.default_rng(5), size=size).point for size in [(640, 360), (1920, 1080)])
    assert small.bounces == large.bounces
    assert np.multiply(small.shots[0].player, 3) + 1 == pytest.approx(large.shots[0].player)


@pytest.mark.parametrize(
    "options",
    [
        {"ending": "let"},
        {"surface": "ice"},
        {"ending": "ace", "shots": 3},
        {"ending": "ace", "serve_seen": False},
        {"ending": "winner", "shots": 1},
        {"shots": 1000},
        {"size": (0, 0)},
    ],
)
def test_an_impossible_point_is_refused(rng, options):
    with pytest.raises(ValueError, match="is none of|is one shot|pixels"):
        simulate_point(rng, **options)
