"""A point with known truth, and its rendering."""
