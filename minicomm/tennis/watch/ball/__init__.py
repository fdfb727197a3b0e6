"""The ball, in every frame."""
