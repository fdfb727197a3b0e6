import itertools

import numpy as np
import pytest

from minicomm.tennis.watch import shots
from minicomm.tennis.watch.shots import Candidate, best_rallies, reply_odds


def candidate(time, end, log_odds, serve=False):
    return Candidate(time, end, np.array([0, 12 if end == "far" else -12]), log_odds, serve)


def times(rallies):
    return [[shot.time for shot in rally] for rally in rallies]


def test_the_order_of_play_keeps_a_faint_shot_and_drops_one_out_of_turn():
    clear = [candidate(1, "near", 5, serve=True), candidate(3, "near", 5), candidate(9, "far", 5, serve=True)]
    assert times(best_rallies([*clear, candidate(2, "far", -3), candidate(3.4, "near", 2)])) == [[1, 2, 3], [9]]
    assert best_rallies([candidate(2, "far", -3)]) == best_rallies([]) == []


def step_odds(before, shot):
    parted = shot.time - before.time > (shots.USUAL_GAP if shot.serve else shots.LONGEST_GAP)
    return shots.NEW_RALLY if parted else reply_odds(before, shot)


def score(chain):
    steps = sum(step_odds(*pair) for pair in itertools.pairwise(chain))
    return sum(shot.log_odds for shot in chain) + steps + (shots.NEW_RALLY if chain else 0)


@pytest.mark.parametrize("seed", range(10))
def test_the_rallies_are_the_best_of_all_subsets(seed):
    rng = np.random.default_rng(seed)
    moments = np.sort(rng.uniform(0, 16, 9))
    found = [candidate(t, rng.choice(["near", "far"]), rng.normal(1, 3), rng.random() < 0.2) for t in moments]
    best = max(score(chain) for size in range(10) for chain in itertools.combinations(found, size))
    assert score([shot for rally in best_rallies(found) for shot in rally]) == pytest.approx(best)
