"""The names of the kinds of array that the learners use. Each module's legend gives the shapes."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Reals = NDArray[np.floating[Any]]  # in the caller's precision: float32 to train quickly, float64 to check gradients
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Matrix: TypeAlias = Any  # (n, d), dense or one of SciPy's sparse types
