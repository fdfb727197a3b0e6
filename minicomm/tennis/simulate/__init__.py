"""A point with known truth, and its rendering."""

from minicomm.tennis.simulate.frames import render
from minicomm.tennis.simulate.play import Simulation, simulate_point
from minicomm.tennis.simulate.truth import noisy_track, write_clip, write_points

__all__ = ["Simulation", "noisy_track", "render", "simulate_point", "write_clip", "write_points"]
