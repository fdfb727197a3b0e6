"""The textbook files with their key steps cut out, and the checks of a learner's answers."""
