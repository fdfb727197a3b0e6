"""Training the vision model."""
