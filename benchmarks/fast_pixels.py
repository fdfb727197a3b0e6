"""The hand-written pixel operations beside the library calls they replace: `python -m benchmarks.fast_pixels`."""

import timeit
from functools import partial

import numpy as np
from scipy import ndimage

from minicomm.vision.fast_pixels import dilate, double, halve, lower_median

CASES = {  # each operation's input, and the library's way
    halve: ((720, 1280), lambda image: (image.reshape(360, 2, 640, 2).mean(axis=(1, 3)) + 0.5).astype(np.uint8)),
    double: ((360, 640), lambda image: image.repeat(2, axis=0).repeat(2, axis=1)),
    dilate: ((720, 1280), lambda image: ndimage.maximum_filter(image, 3)),
    lower_median: ((11, 720, 1280), lambda images: np.sort(images, axis=0)[5]),
}

if __name__ == "__main__":
    print("| Operation | Ours | The library's |\n|---|---|---|")
    for ours, (shape, theirs) in CASES.items():
        pixels = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
        assert np.array_equal(ours(pixels), theirs(pixels))
        seconds = [min(timeit.repeat(partial(way, pixels), number=1, repeat=9)) for way in (ours, theirs)]
        print(f"| `{ours.__name__}` |", *(f"{1000 * each:.2f} ms |" for each in seconds))
