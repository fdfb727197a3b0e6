import itertools

import numpy as np
import pytest

from minicomm.tennis.watch.order import BOUNCE, FAR_HIT, IN_PLAY, KINDS, NEAR_HIT, decode, step_odds

TIMES = np.arange(200) / 10


def spikes(*events):
    probabilities = np.zeros((len(TIMES), 4))
    for sample, kind, probability in events:
        probabilities[sample, kind] = probability
    return probabilities


def best_by_enumeration(events):
    """Try each event in each of its states, and left out."""
    best = (0, [])
    for states in itertools.product(*([None, *np.flatnonzero(kind == KINDS)] for _, kind, _ in events)):
        chosen = [(*event, state) for event, state in zip(events, states) if state is not None]
        if chosen and IN_PLAY[chosen[0][3]]:
            samples, kinds, p, path = map(np.array, zip(*chosen))
            steps = step_odds(np.diff(TIMES[samples]))[np.arange(len(path) - 1), path[:-1], path[1:]]
            best = max(best, (np.log(p / (1 - p)).sum() + steps.sum(), list(zip(samples, kinds))))
    return best[1]


@pytest.mark.parametrize("seed", range(25))
def test_decoding_matches_enumeration(seed):
    rng = np.random.default_rng(seed)
    samples = np.cumsum(rng.choice([2, 4, 6, 9, 15, 32], 6))
    events = list(zip(samples, rng.integers(1, 4, 6), 0.99 * rng.uniform(0.01, 1, 6) ** rng.choice([0.02, 0.3, 1], 6)))
    assert decode(TIMES, spikes(*events)) == best_by_enumeration(events)


def test_a_second_rally_is_kept_but_a_lone_knock_between_them_is_not():
    rally = [(0, NEAR_HIT), (8, BOUNCE), (12, FAR_HIT), (20, BOUNCE)]
    both = rally + [(150 + sample, kind) for sample, kind in rally]
    assert decode(TIMES, spikes(*[(*event, 0.95) for event in both], (80, FAR_HIT, 0.95))) == both


def test_no_peak_gives_no_event():
    assert decode(TIMES, spikes()) == []
