import numpy as np
import pytest
from scipy.integrate import solve_ivp

from minicomm.tennis.physics import AIR, BACK_WALL, DRAG, GRAVITY, RADIUS, aim, fly, spin_vector

START, NO_SPIN = np.array([1.0, -12, 1]), np.zeros(3)


def test_flight_agrees_with_a_general_solver(rng):
    for _ in range(5):
        velocity, spin = rng.normal((0, 25, 7), 1), rng.normal(0, 0.08, 3)

        def slope(_, state, spin=spin):
            v = state[3:]
            return [*v, *(AIR * np.linalg.norm(v) * (np.cross(spin, v) - DRAG * v) - (0, 0, GRAVITY))]

        exact = solve_ivp(slope, (0, 0.7), [*START, *velocity], rtol=1e-9).y[:3, -1]
        assert fly(0, START, velocity, spin, "hard").at(0.7) == pytest.approx(exact, abs=0.03)


def test_a_dropped_ball_rebounds_as_the_rules_of_tennis_ask():
    path = fly(0, np.array([0, 5, 2.54 + RADIUS]), np.zeros(3), NO_SPIN, "hard")
    assert 1.35 < path.positions[path.times > path.impacts[0].time, 2].max() - RADIUS < 1.47


def test_an_aimed_ball_lands_on_its_target(rng):
    for _ in range(10):
        target, seconds = np.array([*rng.uniform((-4, 6), (4, 11)), RADIUS]), rng.uniform(1.2, 2.4)
        spin = spin_vector(target - START, rng.uniform(0, 0.25))
        path = fly(3, START, aim(START, target, seconds, spin), spin, "clay")
        assert path.at(path.impacts[0].time) == pytest.approx(target, abs=0.05)


@pytest.mark.parametrize("forward", [1, -1])
def test_topspin_shortens_a_shot_from_either_end(forward):
    velocity, start = np.array([0, 24 * forward, 6]), START * (1, forward, 1)
    paths = [fly(0, start, velocity, spin_vector(velocity, topspin), "hard") for topspin in (0.1, 0, -0.1)]
    dipped, flat, floated = (forward * path.at(path.impacts[0].time)[1] for path in paths)
    assert dipped < flat < floated


def test_a_netted_ball_drops_on_its_own_side():
    path = fly(0, START, aim(START, np.array([0, 0, 0.6]), 0.5, NO_SPIN), NO_SPIN, "grass")
    assert [impact.on for impact in path.impacts[:2]] == ["net", "ground"]
    assert path.positions[:, 1].max() < 0
    assert path.positions[-1, 2] == pytest.approx(RADIUS)


def test_the_wall_sends_a_ball_back_and_no_impact_adds_energy():
    path = fly(0, START, np.array([0, 34, 3.0]), NO_SPIN, "hard")
    assert "wall" in [impact.on for impact in path.impacts]
    assert path.positions[-1, 1] < BACK_WALL < path.positions[:, 1].max() < BACK_WALL + 0.3
    times = np.arange(0, 4, 0.1)
    speed = np.linalg.norm(path.at(times + 0.01) - path.at(times), axis=1) / 0.01
    assert np.diff(speed**2 / 2 + GRAVITY * path.at(times)[:, 2]).max() < 1
