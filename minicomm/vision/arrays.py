"""The names of the kinds of array that pictures and geometry use. Each module's legend gives the shapes."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]  # where there is a number for each pixel, and speed matters more than digits
Pixels = NDArray[np.uint8]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
