"""Where the court is in a picture."""
