"""From points to a match: faults, replays, and who is who."""
