from itertools import product

import pytest

from minicomm.files.samples import sample_path
from minicomm.tennis.point import Attributes
from minicomm.tennis.tell import load_commentator, read_points


@pytest.fixture(scope="session")
def corpus():
    return read_points(sample_path("tennis/points.csv"), commentaries=True)


@pytest.fixture(scope="session")
def shipped():
    return load_commentator()


@pytest.fixture(scope="session")
def every_kind():
    """Each combination of attributes that a clip can give."""
    endings = [("in", False), ("in", True), ("out", False), ("out", True), ("net", False), (None, False)]
    sides, points = ("forehand", "backhand"), []
    choices = product((True, False), (1, 2, 3, 4, 7, 30), endings, (None, 0.1, 0.5, 0.9), sides, sides, ("P1", "P2"))
    for served, shots, (ending, close), location, first, last, hitter in choices:
        if not served:
            first = location = None
        elif shots == 1:
            first = last = "none" if ending else None
        elif shots == 2:
            last = first
        hitter = ("P2", "P1")[shots % 2] if served else hitter
        bounce, net = ending and ("out" if ending == "out" else "in"), ending and ending == "net"
        points.append(
            Attributes(first, last, location, bounce, net, 30 * shots, shots, hitter, served, bool(ending), close)
        )
    return list(dict.fromkeys(points))
