"""The paper's experiments, on any points table."""
