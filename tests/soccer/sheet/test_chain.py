import itertools

import numpy as np
import pytest

from minicomm.soccer.sheet import chain as module
from minicomm.soccer.sheet.chain import Chain, Part
from minicomm.textbook.viterbi import viterbi

MOST, LENGTH = 2, 4


def random_chain(rng):
    parts = [Part(0, ("any",), {}), Part(0, ("each",), {})]
    for position in range(1, LENGTH):
        parts.append(Part(position, ("score", *rng.integers(2, size=2).tolist()), {}))
    for position, side in itertools.product((1, 2), (0, 1)):
        parts += [Part(position, ("goal", side), {}, (name, False)) for name in "ab"]
        parts += [Part(position, ("lead", side, 1), {}), Part(position, ("goal", None), {})]
    return Chain(parts, range(LENGTH), MOST), rng.normal(size=len(parts) + 2)


def every_reading(chain, scores):
    """The total and result of each: at each position, the untold goals and then who scores."""
    steps = list(itertools.product(range(MOST + 1), range(MOST + 1), (None, 0, 1)))
    steps = [step for step in steps if step[0] + step[1] + (step[2] is not None) <= MOST]
    quiet = [step for step in steps if step[2] is None]
    for reading in itertools.product(quiet, steps, steps, quiet):
        home = away = total = 0
        for position, (more_home, more_away, side) in enumerate(reading):
            home, away = home + more_home + (side == 0), away + more_away + (side == 1)
            if position and more_home + more_away:
                total += scores[-2] + scores[-1] * (more_home + more_away)
            lead = (away - home) if side else (home - away)
            counts = {("score", home, away): 1, ("any",): home + away > 0, ("each",): home + away}
            counts |= {} if side is None else {("goal", side): 1, ("goal", None): 1, ("lead", side, lead): 1}
            here = [(part, own) for part, own in zip(chain.parts, scores) if part.position == position]
            here = [(part, own) for part, own in here if own > 0 or part.needs[0] != "score"]
            total += sum(own * counts.get(part.needs, 0) for part, own in here if not part.scorer)
            total += max((own for part, own in here if part.scorer and part.needs[1] == side), default=0)
        if home + away <= MOST:
            yield total, (home, away)


@pytest.mark.parametrize("seed", range(5))
def test_the_path_and_its_rival_are_the_best_of_all_readings(seed):
    chain, scores = random_chain(np.random.default_rng(seed))
    readings, path = list(every_reading(chain, scores)), chain.decode(scores, viterbi)
    assert path.total == pytest.approx(max(readings)[0]) == pytest.approx(path.active @ scores)
    rival = chain.decode(scores, viterbi, path.score, -np.inf)
    assert rival.total == pytest.approx(max(total for total, result in readings if result != path.score))


@pytest.mark.parametrize("seed", range(10))
def test_a_position_that_is_left_out_keeps_the_score_and_has_no_goal(seed, monkeypatch):
    monkeypatch.setattr(module, "MOST_POSITIONS", 2)
    chain, scores = random_chain(np.random.default_rng(seed))
    path = chain.decode(scores + 1, viterbi)
    assert (path.untold >= 0).all() and (path.states[:, 2] >= 0).sum() <= 1
