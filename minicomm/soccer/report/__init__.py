"""Labelled commentaries, for a terminal or a browser."""
