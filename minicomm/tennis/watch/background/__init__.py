"""Frames become views of the court, each with its background."""
