"""The correlation filter, against kernel ridge regression on shifts that are written out, and a known path."""

from typing import Any

import numpy as np
from scipy.ndimage import gaussian_filter

from minicomm.exercises.checks import expect, require, show

X, Z, Y = np.random.default_rng(0).uniform(-0.6, 0.6, (3, 3, 4)).round(1)
Y = (Y - Y.mean()).round(2)  # so that the response has both signs
SIGMA, LAMBDA = 0.7, 0.1
GIVEN = f"x = {show(X)}, z = {show(Z)}, sigma = {SIGMA}"


def kernel(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Between every shift of a, by row, and every shift of b."""
    A, B = ([np.roll(patch, shift, axis=(0, 1)) for shift in np.ndindex(patch.shape)] for patch in (a, b))
    return np.array([[np.exp(-np.mean((p - q) ** 2) / SIGMA**2) for q in B] for p in A])


def check_gaussian_correlation(module: Any) -> None:
    k, swapped = (kernel(a, b)[:, 0].reshape(X.shape) for a, b in ((X, Z), (Z, X)))
    slips = {"the wrong spectrum is conjugated": swapped, "divide by n, the number of pixels": k**X.size}
    cause = "the exponent is -distance^2 / (sigma^2 n); conjugate x's spectrum, and take .real, not abs"
    expect(GIVEN, k, module.gaussian_correlation(X, Z, SIGMA), cause, slips=slips)


def check_train(module: Any) -> None:
    alpha = np.linalg.solve(kernel(X, X) + LAMBDA * np.eye(X.size), Y.ravel()).reshape(X.shape)
    got = np.fft.ifft2(module.train(X, Y, SIGMA, LAMBDA))
    given = f"x = {show(X)}, y = {show(Y)}, sigma = {SIGMA}, lambda = {LAMBDA}; ifft2 of the result"
    expect(given, alpha, np.real_if_close(got, 1e-7), "add lambda to the kernel's spectrum, not to the kernel")


def check_detect(module: Any) -> None:
    back = [np.roll(Z, np.negative(shift), axis=(0, 1)) for shift in np.ndindex(Z.shape)]
    response = np.reshape([kernel(z, X)[0] @ np.roll(Y[::-1, ::-1], 1, axis=(0, 1)).ravel() for z in back], X.shape)
    got = module.detect(np.fft.fft2(Y), X, Z, SIGMA)
    cause, slips = "multiply the spectra of k^xz and alpha, with no conjugate", {"take .real, not abs": abs(response)}
    expect(f"{GIVEN}, alpha = {show(Y)}", response, got, cause, slips=slips)


def check_shifts(module: Any) -> None:
    expect("n = 5", [0, 1, 2, -2, -1], module.shifts(5), "the indices past the middle are negative")
    expect("n = 7", [0, 1, 2, 3, -3, -2, -1], module.shifts(7), "the indices past the middle are negative")


def check_cut_patch(module: Any) -> None:
    frame = np.random.default_rng(0).random((12, 15))
    pixels = frame[2:7, 5:12]
    patch = (pixels - pixels.mean()) * np.hanning(5)[:, None] * np.hanning(7)
    got = module.cut_patch(frame, np.array([8.0, 4.0]), 5, 7)
    expect("a random frame, the centre [8, 4], 5 rows and 7 columns", patch, got, "a centre is [x, y], a frame [y, x]")


def check_track(module: Any) -> None:
    rng = np.random.default_rng(0)
    steps = np.array([[0, 0], *[[3, 1]] * 8, *[[-2, 3]] * 8, *[[-3, -2]] * 8, *[[1, -1]] * 25])
    path = [40, 35] + steps.cumsum(axis=0)
    before, after = (0.5 + 1.2 * gaussian_filter(rng.normal(size=(24, 16)), 1.2) for _ in range(2))
    frames = 0.5 + rng.normal(0, 0.01, (len(path), 110, 120))
    for frame, (x, y), share in zip(frames, path, np.linspace(0, 1, len(path))):
        frame[y - 12 : y + 12, x - 8 : x + 8] = (1 - share) * before + share * after
    centres, peaks = map(np.asarray, module.track(frames.clip(0, 1), np.array([40, 35]), np.array([16, 24]))[:2])
    given = "a patch of 16 by 24 that starts at [40, 35], moves by [3, 1] a frame at first, and slowly changes its look"
    expect(f"{given}; the first centres", path[:4], centres[:4], "x and y are swapped, or a shift's sign", 1.01)
    expect(given, path, centres, "a shift past the middle is negative; or the template is not updated", 2.01)
    expect(f"{given}; the peaks", peaks.real, peaks, "they are not numbers")
    steady = len(peaks) == len(path) and peaks[1:4].min() > 0.6 and 0.25 < peaks[1:].min() <= peaks.max() < 1.5
    cause = "the label must peak at 1; blend, and do not add"
    require(steady, given, "a high peak in each frame, near 1 at first", peaks, cause)
    frames[-1] = 0.5 + rng.normal(0, 0.01, frames[-1].shape)
    hidden = module.track(frames[-5:].clip(0, 1), path[-5], np.array([16, 24]))[1]
    require(hidden[-1] < hidden[1] / 2, "a target that vanishes", "a low last peak", np.asarray(hidden), "the label")
