"""The three layers of labels: entities, events and links."""
