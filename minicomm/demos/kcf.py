"""A correlation filter follows a target into shadow, and knows when it is hidden."""

import numpy as np
from scipy.ndimage import gaussian_filter

from minicomm.figures.canvas import GREY, panels
from minicomm.vision import LOST, track

SIDE = 21  # of the square target, in pixels

rng, t = np.random.default_rng(0), np.arange(90)
truth, shown = np.column_stack([25 + 2 * t, 70 + 35 * np.sin(t / 13)]).astype(int), (t < 60) | (t > 62)
frames = np.tile(0.6 + 0.5 * gaussian_filter(rng.normal(size=(140, 240)), 2), (len(t), 1, 1))
target = np.kron(rng.uniform(0.3, 1, (7, 7)), np.ones((3, 3)))
for k, (left, top) in zip(t[shown], truth[shown] - SIDE // 2):
    frames[k, top : top + SIDE, left : left + SIDE] = target
frames = frames * np.interp(np.arange(240), [90, 130], [1, 0.35]) + rng.normal(0, 0.01, frames.shape)
centres, peaks = track(frames, truth[0], (SIDE, SIDE))

figure, (path, trust) = panels("Kernelised correlation filter (synthetic frames)", 1, 2)
path.imshow(frames[-1], cmap="gray")
path.plot(*truth.T, "w.", *centres.T, "-")
path.set_title("The truth (dots), and the track")
trust.plot(peaks)
trust.axhline(LOST, color=GREY, linestyle=":")
trust.set(title="Hidden in frames 60 to 62", xlabel="frame", ylabel="peak of the response")
error = np.linalg.norm(centres - truth, axis=1)[shown].mean()
results = {"mean error (pixels)": float(error), "highest peak while hidden": float(peaks[~shown].max())}
