"""From pixels to a point: court, players, ball, events and strokes."""
