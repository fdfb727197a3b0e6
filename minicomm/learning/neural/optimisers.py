"""Adam (Kingma and Ba 2015, Algorithm 1): gradient descent in which each weight's steps have about the same size.

>>> w = np.array([3.0, -2.0])
>>> adam = Adam([w], rate=0.1)
>>> for _ in range(300):
...     adam.step([2 * (w - 1)])  # the gradient of |w - 1|^2
>>> w.round(3)
array([1., 1.])
"""

from collections.abc import Sequence

import numpy as np

from minicomm.arrays import Reals

BETA1, BETA2 = 0.9, 0.999  # the paper's: the two running means remember about 10 and 1,000 steps
EPSILON = 1e-8  # the paper's: a weight with no gradient stays still


class Adam:
    """Changes `weights` in place. `rate` is about the most that one step moves one weight."""

    def __init__(self, weights: Sequence[Reals], rate: float) -> None:
        self.weights, self.rate, self.steps = weights, rate, 0
        self.means = [np.zeros_like(w) for w in weights]
        self.squares = [np.zeros_like(w) for w in weights]

    def step(self, gradients: Sequence[Reals]) -> None:
        self.steps += 1
        for w, gradient, mean, square in zip(self.weights, gradients, self.means, self.squares, strict=True):
            mean += (1 - BETA1) * (gradient - mean)
            square += (1 - BETA2) * (gradient**2 - square)
            # Both running means start at zero, which these divisions make up for.
            unbiased_mean, unbiased_square = mean / (1 - BETA1**self.steps), square / (1 - BETA2**self.steps)
            w -= self.rate * unbiased_mean / (np.sqrt(unbiased_square) + EPSILON)
