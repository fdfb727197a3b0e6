import json

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from minicomm.files.cells import parse_number
from minicomm.files.tables import read_table
from minicomm.files.video import open_video
from minicomm.tennis.camera import Camera
from minicomm.tennis.geometry import BASELINE, SINGLES
from minicomm.tennis.physics import net_height
from minicomm.tennis.simulate import noisy_track, simulate_point
from minicomm.tennis.watch.court import find_court
from minicomm.tennis.watch.flight import AIR, GRAVITY, Arcs, fit_flight


def test_the_closed_form_solves_its_equation_of_motion():
    theta = np.array([1, -12, 1, -2, 9, 0.03, np.log(1.1), 0.55, 0.2, 0.05, 0.7, 0.75, 0])
    arcs = Arcs(theta[:, None])
    c, lift = arcs.c[0], arcs.lift[:, 0]

    def slope(t, state):
        return [*state[3:], *(-c / (1 + c * t) * state[3:] + lift / (1 + c * t) ** 2 - (0, 0, GRAVITY))]

    times = np.linspace(0, 1.1, 500)
    exact = solve_ivp(slope, (0, 1.1), [*theta[:3], *arcs.velocity[:, 0]], t_eval=times, rtol=1e-9, atol=1e-9).y
    np.testing.assert_allclose(arcs.at(times), exact[:3], atol=1e-5)
    np.testing.assert_allclose(exact[:3, -1], theta[3:6], atol=1e-5)
    np.testing.assert_allclose(arcs.rebound[:, 0], exact[3:, -1] * (0.7, 0.7, -0.75), atol=1e-5)
    x, z = (np.interp(0, exact[1], exact[axis]) for axis in (0, 2))
    assert arcs.clearance()[0] == pytest.approx(z - net_height(x), abs=1e-3)
    assert c == pytest.approx(AIR * 0.55 * np.hypot(*arcs.velocity[:2, 0]), rel=0.02)


def last_shot(seed, ending, until=np.inf):
    """The simulation, and the fit to a noisy track of its last shot, cut `until` seconds after the first impact."""
    rng = np.random.default_rng(seed)
    truth = simulate_point(rng, ending)
    shot, times, track = truth.point.shots[-1], truth.frame_times(30), noisy_track(rng, truth)
    track[times > truth.path.impacts_after(shot.time)[0].time + until] = np.nan
    feet = truth.joints(shot.time)[shot.end == "far"]["hips"][0, :2] + rng.normal(0, 0.4, 2)
    hit, overhead = rng.normal(shot.time, 0.025), shot.stroke in ("serve", "overhead")
    return truth, fit_flight(truth.camera(times), times, track, hit, feet, overhead=overhead)


@pytest.mark.parametrize("ending", ["winner", "out", "ace"])
def test_a_landing_is_placed_as_well_as_the_fit_claims(ending):
    misses, scores, late, clearances = [], [], [], []
    for truth, flight in (last_shot(seed, ending) for seed in range(15)):
        assert not flight.netted
        bounce = truth.point.bounces[-1]
        path = truth.ball(np.linspace(truth.point.shots[-1].time, bounce.time, 2000))
        x, _, z = path[np.abs(path[:, 1]).argmin()]
        misses.append(np.hypot(*(flight.impact[:2] - bounce.position)))
        scores += list((flight.impact[:2] - bounce.position) / flight.impact_error[:2])
        late.append(flight.time - bounce.time)
        clearances.append(flight.clearance - (z - net_height(x)))
    assert np.percentile(misses, 80) < 0.2
    assert np.percentile(np.abs(late), 80) < 0.01
    assert np.percentile(np.abs(clearances), 80) < 0.15
    assert 0.3 < np.median(np.abs(scores)) < 1.3  # 0.67 for exact deviations


def test_a_ball_in_the_net_is_told_from_one_that_bounces():
    flights = [last_shot(seed, "net")[1] for seed in range(20)]
    assert sum(flight.netted and flight.clearance < 0.05 for flight in flights) >= 19


def test_a_netted_serve_is_followed_as_it_hops_away():
    plays = [last_shot(seed, "fault") for seed in range(40)]
    errors = [abs(flight.time - truth.point.decided) for truth, flight in plays if truth.point.ending == "net"]
    assert len(errors) >= 10 and np.mean(np.less(errors, 0.08)) > 0.8


def test_a_track_that_stops_early_gives_a_forecast_that_says_so():
    (truth, whole), (_, cut) = last_shot(0, "winner"), last_shot(0, "winner", until=-0.2)
    assert cut.seen == 0 < whole.seen
    assert cut.impact_error[1] > 3 * whole.impact_error[1]
    assert (np.abs(cut.impact[:2] - truth.point.bounces[-1].position) < 3 * cut.impact_error[:2]).all()
    times = np.linspace(truth.point.shots[-1].time + 0.2, whole.time, 9)
    assert np.abs(whole.at(times) - truth.ball(times)).max() < 0.6


def test_a_winner_bounces_again_when_the_fit_says():
    plays = [(truth, flight) for truth, flight in (last_shot(seed, "winner") for seed in range(15))]
    second = [(truth.path.impacts_after(truth.point.shots[-1].time)[1], flight) for truth, flight in plays]
    errors = [abs(flight.second_bounce - impact.time) for impact, flight in second if impact.on == "ground"]
    assert len(errors) >= 3 and np.median(errors) < 0.1


CAMERA = Camera.looking_at((0, -33, 9), (0, -3, 0), 2000, (1280, 720))
TIMES = np.arange(30) / 30


@pytest.mark.filterwarnings("error")
def test_a_track_that_is_no_flight_gives_finite_numbers_and_a_large_residual(rng):
    for _ in range(10):
        flight = fit_flight(CAMERA, TIMES, rng.uniform(0, 700, (30, 2)), 0, rng.uniform(-12, 12, 2))
        assert np.isfinite([*flight.impact, *flight.impact_error, flight.speed_error, flight.net_evidence]).all()
        assert flight.residual > 20
    assert np.isfinite(fit_flight(CAMERA, TIMES, np.full((30, 2), 300), 0, (0, 0)).impact).all()


@pytest.mark.parametrize(
    ("times", "pixels", "feet", "message"),
    [
        (TIMES, np.full((30, 2), np.nan), (0, -12), "needs 5 sightings"),
        (TIMES, np.zeros((29, 2)), (0, -12), "expected"),
        (TIMES, np.zeros((30, 2)), (np.nan, -12), "expected"),
        (TIMES.round(1), np.zeros((30, 2)), (0, -12), "rising"),
    ],
)
def test_bad_input_is_refused(times, pixels, feet, message):
    with pytest.raises(ValueError, match=message):
        fit_flight(CAMERA, times, pixels, 0, feet)


@pytest.mark.parametrize("name", ["game1_clip1", "game10_clip1", "game10_clip3"])
def test_real_points_end_in_out_and_in_the_net(data, name):
    clip = data / f"tennis/clips/tracknet_{name}.mp4"
    label, rows = (
        json.loads(clip.with_suffix(".shots.json").read_text()),
        read_table(clip.with_suffix(".ball.csv"), ["status"]),
    )
    times = [int(row.cells["file_name"][:-4]) / 30 for row in rows]
    pixels = np.array([[row.read(f"{axis}_coordinate", parse_number) for axis in "xy"] for row in rows], float)
    video, shot = open_video(clip), label["shots"][-1]
    camera = Camera.from_homography(find_court(next(video.pictures())).homography, video.size)
    x, y, w = np.linalg.solve(camera.homography + np.outer(camera.matrix[:, 2], (0, 0, 1)), [*shot["player"], 1])
    flight = fit_flight(camera, times, pixels, shot["time"], (x / w, y / w), feet_error=1)
    inside = (np.abs(flight.impact[:2]) < (SINGLES, BASELINE)).all()
    assert ("net" if flight.netted else "in" if inside else "out") == label["ending"]
