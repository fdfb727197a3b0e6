"""Both players, in every frame."""
