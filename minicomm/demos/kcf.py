"""A correlation filter follows a target into shadow, where matching pixels fails, and knows when it is hidden."""

from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

from minicomm.figures.canvas import BLUE, GREY, ORANGE, panels, save
from minicomm.textbook import kcf
from minicomm.vision.arrays import Floats
from minicomm.vision.kcf import LOST, track

SIDE = 21  # of the square target, in pixels
HIDDEN = range(60, 63)  # the frames without it


def film(path: NDArray[np.int_], rng: np.random.Generator) -> list[Floats]:
    """A patterned square that follows `path` over mottled ground, whose right half lies in shadow."""
    ground = 0.6 + 0.5 * gaussian_filter(rng.normal(size=(140, 240)), 2)
    target = np.kron(rng.uniform(0.3, 1, (7, 7)), np.ones((3, 3)))
    light = np.interp(np.arange(240), [90, 130], [1, 0.35])
    frames = []
    for t, (left, top) in enumerate(path - SIDE // 2):
        scene = ground.copy()
        if t not in HIDDEN:
            scene[top : top + SIDE, left : left + SIDE] = target
        frames.append(light * scene + rng.normal(0, 0.01, scene.shape))
    return frames


def match_pixels(frames: list[Floats], start: NDArray[np.int_]) -> NDArray[np.int_]:
    """The baseline: in each frame, step to the nearby patch that differs least from the first."""
    x, y = start
    template = frames[0][y - SIDE // 2 :, x - SIDE // 2 :][:SIDE, :SIDE]
    path, reach = [], 12
    for frame in frames:
        window = np.pad(frame, reach + SIDE // 2, "edge")[y:, x:][: SIDE + 2 * reach, : SIDE + 2 * reach]
        errors = ((sliding_window_view(window, template.shape) - template) ** 2).sum(axis=(2, 3))
        down, right = np.unravel_index(errors.argmin(), errors.shape)
        x, y = max(x + right - reach, 0), max(y + down - reach, 0)
        path.append((x, y))
    return np.array(path)


def run(out: Path) -> dict[str, float]:
    t = np.arange(90)
    truth = np.column_stack([25 + 2 * t, 70 + 35 * np.sin(t / 13)]).astype(int)
    frames = film(truth, np.random.default_rng(0))

    (followed, confidence), matched = track(frames, truth[0], (SIDE, SIDE)), match_pixels(frames, truth[0])
    x, z = (kcf.cut_patch(frame, truth[20], 2 * SIDE, 2 * SIDE) for frame in (frames[20], frames[23]))
    f = kcf.detect(kcf.train(x, kcf.gaussian_label(2 * SIDE, 2 * SIDE), 0.2, 1e-4), x, z, 0.2)

    figure, (paths, response, trust) = panels("Kernelised correlation filter (synthetic frames)", 1, 3)
    paths.imshow(frames[-1], cmap="gray", vmin=-0.3, vmax=0.9)
    paths.plot(*truth.T, color="white", linewidth=5, label="truth")
    paths.plot(*matched.T, "--", color=ORANGE, label="matching pixels")
    paths.plot(*followed.T, color=BLUE, label="KCF")
    paths.set(title="Paths, on the last frame", xlabel="x (pixels)", ylabel="y (pixels)")
    paths.legend(loc="upper center", bbox_to_anchor=(0.5, -0.25), ncols=3, facecolor="lightgrey", columnspacing=1)
    extent = (-SIDE - 0.5, SIDE - 0.5, SIDE - 0.5, -SIDE - 0.5)
    figure.colorbar(response.imshow(np.fft.fftshift(f), extent=extent), label="response f, on raw pixels")
    response.set(title="Every shift at once, frame 20 to 23", xlabel="right (pixels)", ylabel="down (pixels)")
    trust.plot(confidence, color=BLUE)
    trust.axvspan(HIDDEN[0], HIDDEN[-1], color=GREY, alpha=0.3, label="target hidden")
    trust.axhline(LOST, color=GREY, linestyle=":", label="lost below this")
    trust.set(title="Confidence", xlabel="frame", ylabel="peak of the response", ylim=(0, 1.05))
    trust.legend(loc="lower left")
    save(figure, out / "kcf.png")

    shown = ~np.isin(t, HIDDEN)
    return {
        "KCF's mean error (pixels)": float(np.linalg.norm(followed - truth, axis=1)[shown].mean()),
        "pixel matching's mean error (pixels)": float(np.linalg.norm(matched - truth, axis=1)[shown].mean()),
        "highest confidence while hidden": float(confidence[HIDDEN].max()),
    }
