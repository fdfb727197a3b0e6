"""From a point's attributes to words."""
