"""The page in which a person corrects commentaries, and its server."""
