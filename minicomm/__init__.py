"""Sports commentary in plain NumPy: tennis video to words, and soccer words to events."""
