"""The four sample clips. `python -m minicomm.tennis.simulate.samples` rebuilds them, with their truth."""

import numpy as np

from minicomm.files.samples import sample_path
from minicomm.tennis.physics import Surface
from minicomm.tennis.simulate.play import Outcome, Simulation, simulate_point
from minicomm.tennis.simulate.truth import write_clip

CRF = 23  # keeps each clip under 500 kB
SAMPLES: dict[Outcome, tuple[int, int, Surface]] = {  # seed, shots, surface
    "winner": (0, 5, "hard"),
    "out": (1, 4, "clay"),
    "net": (2, 3, "grass"),
    "ace": (3, 1, "hard"),
}


def sample_simulation(name: Outcome) -> Simulation:
    """The simulation behind data_samples/tennis/NAME.mp4."""
    seed, shots, surface = SAMPLES[name]
    return simulate_point(np.random.default_rng(seed), name, shots=shots, surface=surface)


if __name__ == "__main__":
    for outcome in SAMPLES:
        write_clip(sample_path(f"tennis/{outcome}.mp4"), sample_simulation(outcome), CRF)
