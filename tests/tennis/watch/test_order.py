import itertools

import numpy as np
import pytest

from minicomm.tennis.watch.model import load_vision_model
from minicomm.tennis.watch.order import BOUNCE, FAR_HIT, NEAR_HIT, SIZE, Candidates, decode, in_turn, phi
from minicomm.tennis.watch.train.events import train_order

RALLY = [(0, NEAR_HIT, 3, 500), (0.8, BOUNCE, 3, 200), (1.2, FAR_HIT, 3, 130), (2, BOUNCE, 3, 450)]


def every_sequence(found):
    """Each subset of the candidates, cut into rallies at its pauses and serves."""
    for size in range(len(found.times) + 1):
        for chosen in itertools.combinations(range(len(found.times)), size):
            rallies = []
            for before, j in zip((None, *chosen), chosen):
                if before is None or found.times[j] - found.times[before] > (2 if found.serves[j] else 3.5):
                    rallies.append([])
                elif found.serves[j]:
                    break
                rallies[-1].append(j)
            else:
                yield rallies


@pytest.mark.parametrize("seed", range(25))
def test_decoding_matches_enumeration(seed):
    rng = np.random.default_rng(seed)
    times, kinds = np.cumsum(rng.choice([0.21, 0.43, 0.92, 1.5, 3.7], 7)), rng.integers(1, 4, 7)
    serves = (kinds != BOUNCE) & (rng.random(7) < 0.2)
    found = Candidates.of(zip(times, kinds, rng.normal(0, 3, 7), rng.uniform(0, 700, 7), serves))
    weights, bonus = rng.normal(size=SIZE), rng.normal(size=7)

    def score(rallies):
        kept = [j for rally in rallies for j in rally]
        return weights @ phi(found, kept) + bonus[kept].sum()

    decoded = found.rallies(decode(weights, found, bonus))
    assert [rally.tolist() for rally in decoded] == max(every_sequence(found), key=score)


def test_the_order_of_play_is_learnt_from_examples(rng):
    def example():
        events = [(time + 2.4 * k, kind, rng.normal(1, 2), y) for k in range(3) for time, kind, _, y in RALLY]
        decoys = [(rng.uniform(0, 7), rng.integers(1, 4), rng.normal(-1, 2), rng.uniform(100, 500)) for _ in range(6)]
        found = Candidates.of(events + decoys)
        return found, np.searchsorted(found.times, [event[0] for event in events]).tolist()

    weights, errors = train_order(*zip(*(example() for _ in range(30)))), np.zeros(2)
    for found, true in (example() for _ in range(20)):
        decoded, alone = decode(weights, found), np.flatnonzero(found.log_odds > 0)
        errors += [len(set(true) ^ set(kept)) for kept in (decoded, alone)]
    assert errors[0] < errors[1] / 3


def test_the_shipped_order_keeps_a_faint_hit_in_turn_and_drops_one_out_of_turn():
    weights = in_turn(load_vision_model().events.order)
    faint = [*RALLY[:2], (1.2, FAR_HIT, -1, 130), RALLY[3], (2.4, NEAR_HIT, 3, 520), (2.9, NEAR_HIT, 1, 300)]
    assert decode(weights, Candidates.of(faint)) == [0, 1, 2, 3, 4]
    assert decode(weights, Candidates.of([(2, FAR_HIT, -3, 130)])) == decode(weights, Candidates.of([])) == []
