"""From a match's events to its sheet."""
