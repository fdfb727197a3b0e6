"""Layered data association follows a ball through clutter, where taking the likeliest candidate does not."""

import numpy as np

from minicomm.figures.canvas import BLUE, GREY, ORANGE, panels
from minicomm.tennis.simulate import noisy_track, simulate_point
from minicomm.vision.association import NONE, associate

CLUTTER = 7  # false candidates in each frame

rng = np.random.default_rng(0)
simulation = simulate_point(rng, "winner", shots=4)
times, ball = simulation.frame_times(30), noisy_track(rng, simulation, noise=0.7, outliers=0)
clutter = rng.uniform((200, 50), (1080, 650), (len(times), CLUTTER, 2))
positions = np.concatenate([ball[:, None], clutter], axis=1)  # the ball is candidate 0, where it was detected
rewards = rng.normal(0, 1, positions.shape[:2]) + np.eye(1, 1 + CLUTTER)  # a poor classifier: it is only 1 ahead

likeliest = np.where(np.isnan(positions[..., 0]), -np.inf, rewards).argmax(axis=1)
found = associate(times, positions, rewards)

figure, (candidates, baseline, tracklets, track) = panels("Ball association (synthetic)", 2, 2, (5.5, 3))
candidates.plot(times, clutter[..., 1], ".", color=GREY, markersize=2)[0].set_label("clutter")
candidates.plot(times, ball[:, 1], "+", color=BLUE, markersize=4, label="the ball")
candidates.set_title("Candidates")
candidates.legend(loc="lower right", ncols=2, markerscale=2, frameon=False, borderaxespad=0)
baseline.plot(times, positions[np.arange(len(times)), likeliest, 1], ".-", color=ORANGE, linewidth=0.4)
baseline.set_title("Baseline: the likeliest in each frame")
for frames, supports in zip(found.tracklets.frames, found.tracklets.supports):
    t, k = frames[supports != NONE], supports[supports != NONE]
    tracklets.plot(times[t], positions[t, k, 1], color=GREY, linewidth=0.7)
tracklets.set_title(f"{len(found.tracklets.frames)} tracklets")
placed = np.flatnonzero(found.chosen != NONE)
track.plot(times[placed], positions[placed, found.chosen[placed], 1], ".", color=BLUE)
track.set_title(f"The best path, through {len(found.path)} of them")
for panel in candidates, baseline, tracklets, track:
    panel.set(xlabel="time (s)", ylabel="y (pixels)", ylim=(760, 0))

detected = ~np.isnan(ball[:, 0])
results = {
    "share of the ball's detections taken": float(np.mean(found.chosen[detected] == 0)),
    "the same, by the likeliest candidate": float(np.mean(likeliest[detected] == 0)),
    "false candidates taken": int(np.sum(found.chosen > 0)),
}
