"""Active learning, and its replay against known labels."""
