"""Registering the frames of a panning camera gives a sharp, empty background, where a plain median smears."""

import numpy as np

from minicomm.figures.canvas import ORANGE, panels
from minicomm.tennis.simulate import render, simulate_point
from minicomm.vision import Keyframe, lay_out, median_background, transform

WIDTH, PAN = 440, 200  # pixels of the simulator's 640: what the camera sees, and how far it moves

rng = np.random.default_rng(0)
simulation = simulate_point(rng, "winner", shots=4, size=(640, 360))
wide = [picture.mean(axis=2).astype(np.uint8) for picture in render(simulation, fps=8)]
lefts = np.linspace(0, PAN, len(wide)).round().astype(int)  # a far wider pan than the simulator's own
frames = [picture[:, left : left + WIDTH] for picture, left in zip(wide, lefts)]
true_pan = lefts + simulation.pan(simulation.frame_times(8))

# Each frame is registered to the one before, and the homographies are chained back to the first.
to_first, step = [np.eye(3)], np.eye(3)
for before, frame in zip(frames, frames[1:]):
    step = Keyframe.of(before).register(frame, step, rng).H
    to_first.append(to_first[-1] @ np.linalg.inv(step))
to_mosaic, shape = lay_out(np.array(to_first), frames[0].shape)
background = median_background(frames, to_mosaic, shape)
pan = np.array([transform(H, (WIDTH / 2, 180))[0] - WIDTH / 2 for H in to_first])

figure, (one, plain, mosaic) = panels("Mosaic and median background (a synthetic clip)", 1, 3)
titles = "The patches followed in one frame", "Baseline: the median with no registration", "The aligned median"
for panel, title, picture in zip((one, plain, mosaic), titles, (frames[0], np.median(frames, axis=0), background)):
    panel.imshow(picture, cmap="gray", vmin=0, vmax=255)
    panel.set(title=title, xlabel="x (pixels)", ylabel="y (pixels)")
one.plot(*Keyframe.of(frames[0]).points.T, "s", color=ORANGE, mfc="none", markersize=5)
error = np.abs(pan - true_pan + true_pan[0]).max()
results = {"pan (pixels)": float(np.ptp(true_pan)), "largest error (pixels)": error}
