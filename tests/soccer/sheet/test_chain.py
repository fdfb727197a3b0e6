import itertools

import numpy as np
import pytest

from minicomm.soccer.sheet.chain import Chain, Part, Scorer
from minicomm.textbook.viterbi import viterbi

MOST, LINES = 2, 3


def random_chain(rng):
    parts = [Part(position, {}, tuple(rng.integers(2, size=2).tolist())) for position in range(LINES + 1)]
    for position in range(LINES):
        parts.append(Part(position, {}))
        parts += [Part(position, {}, scorer=Scorer(side, name)) for side in (0, 1) for name in "ab"]
    return Chain(parts, range(LINES), MOST, {}), rng.normal(size=len(parts) + 2)


def every_reading(chain, scores):
    """The total and result of each: at each position, the untold goals and then who scores."""
    steps = list(itertools.product(range(MOST + 1), range(MOST + 1), (None, 0, 1)))
    steps = [step for step in steps if step[0] + step[1] + (step[2] is not None) <= MOST]
    for reading in itertools.product(*[steps] * LINES, [step for step in steps if step[2] is None]):
        home = away = total = 0
        for position, (more_home, more_away, side) in enumerate(reading):
            home, away = home + more_home + (side == 0), away + more_away + (side == 1)
            if more_home + more_away:
                total += scores[-2] + scores[-1] * (more_home + more_away)
            here = [(part, own) for part, own in zip(chain.parts, scores) if part.position == position]
            total += sum(max(own, 0) for part, own in here if part.score == (home, away))
            if side is not None:
                total += sum(own for part, own in here if not part.score and not part.scorer)
                total += max(own for part, own in here if part.scorer and part.scorer.side == side)
        if home + away <= MOST:
            yield total, (home, away)


@pytest.mark.parametrize("seed", range(5))
def test_the_path_and_its_rival_are_the_best_of_all_readings(seed):
    chain, scores = random_chain(np.random.default_rng(seed))
    readings, path = list(every_reading(chain, scores)), chain.decode(scores, viterbi)
    assert path.total == pytest.approx(max(readings)[0]) == pytest.approx(path.active @ scores)
    rival = chain.decode(scores, viterbi, path.score, -np.inf)
    assert rival.total == pytest.approx(max(total for total, result in readings if result != path.score))
