import numpy as np
import pytest

from minicomm.files.samples import sample_path
from minicomm.tennis.point import Bounce, Point, Shot
from minicomm.tennis.tell import load_commentator, read_points


@pytest.fixture(scope="session")
def corpus():
    return read_points(sample_path("tennis/points.csv"), commentaries=True)


@pytest.fixture(scope="session")
def shipped():
    return load_commentator()


@pytest.fixture(scope="session")
def every_kind():
    """The attributes of random points, with all that a clip can show or hide."""
    rng = np.random.default_rng(0)

    def one_of(*values):
        return values[rng.integers(len(values))]

    def point():
        served, first, count = one_of(True, True, False), one_of(0, 1), one_of(1, 2, 3, 4, 5, 6, 9, 10, 55)
        shots = tuple(
            Shot(
                1.2 * k,
                ("near", "far")[(first + k) % 2],
                "serve" if served and k == 0 else one_of("forehand", "backhand", "forehand", "backhand", None),
                (0, 0),
                speed=one_of(None, 160, 204) if served and k == 0 else one_of(None, 90, 100, 110, 140),
                depth=one_of(None, 7, 8, 9, 11),
                run=one_of(None, 1, 2, 4, 6),
                approach=bool(k < count - 1 and rng.random() < 0.3 / count),
            )
            for k in range(count)
        )
        bounce = Bounce(1.2 * count, (0, 0), True, close=one_of(False, False, True))
        ending, location = one_of("in", "out", "net", "unfinished", "unknown"), one_of(None, 0.1, 0.5, 0.9)
        return Point(shots, (bounce,), ending, 1.2 * count, location if served else None)

    return [point().attributes for _ in range(1500)]
