"""An SVM and the order of play find hits and bounces in a noisy ball track, where looking for sharp turns fails."""

import numpy as np

from minicomm.arrays import Floats
from minicomm.figures.canvas import BLUE, GREEN, GREY, ORANGE, PURPLE, panels
from minicomm.tennis.simulate import noisy_track, simulate_point
from minicomm.tennis.watch import find_events, load_vision_model
from minicomm.tennis.watch.order import BOUNCE, FAR_HIT, NEAR_HIT

FPS = 30
TOLERANCE = 0.1  # seconds


def share_found(true: list[float], found: Floats) -> float:
    return float(np.mean([np.any(np.abs(found - time) <= TOLERANCE) for time in true]))


rng = np.random.default_rng(0)
simulation = simulate_point(rng, "out", shots=7)
times, positions = simulation.frame_times(FPS), noisy_track(rng, simulation, FPS)
true_hits = [shot.time for shot in simulation.point.shots]
true_bounces = [bounce.time for bounce in simulation.point.bounces]

events = find_events(load_vision_model().events, times, positions)
hits, bounces = times[list(events.hits)], times[list(events.bounces)]

# The baseline, which is even told how many events there are: the times of the highest peaks of acceleration.
turn = np.nan_to_num(np.linalg.norm(np.diff(positions, 2, axis=0), axis=1))
peaks = np.flatnonzero((turn >= np.roll(turn, 1)) & (turn > np.roll(turn, -1)))
turns = times[1 + peaks[np.argsort(-turn[peaks])[: len(true_hits + true_bounces)]]]

figure, (track, evidence) = panels("Hits and bounces in a ball track (synthetic)", 2, 1, size=(10, 2.8))
track.plot(times, positions[:, 1], ".", color=GREY, markersize=3, label="ball")
track.vlines(true_hits, 0, 720, color=BLUE, linewidth=0.8, label="true hit")
track.vlines(true_bounces, 0, 720, color=GREEN, linewidth=0.8, linestyle="--", label="true bounce")
track.plot(hits, np.zeros_like(hits), "v", color=BLUE, label="found hit")
track.plot(bounces, np.zeros_like(bounces), "o", color=GREEN, label="found bounce")
track.plot(turns, np.full_like(turns, 720), "x", color=ORANGE, label="baseline: sharpest turns")
track.set(ylabel="y (pixels)", ylim=(750, -30))
evidence.sharex(track)
evidence.plot(times, events.probabilities[:, NEAR_HIT], color=BLUE, label="near hit")
evidence.plot(times, events.probabilities[:, FAR_HIT], ".-", color=PURPLE, label="far hit")
evidence.plot(times, events.probabilities[:, BOUNCE], "--", color=GREEN, label="bounce")
evidence.set(xlabel="time (s)", ylabel="the SVM's probability")
for panel in (track, evidence):
    panel.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)

results = {
    "share of hits found": share_found(true_hits, hits),
    "share of bounces found": share_found(true_bounces, bounces),
    "events reported for each true one": (len(hits) + len(bounces)) / len(true_hits + true_bounces),
    "share of events at the sharpest turns": share_found(true_hits + true_bounces, turns),
}
