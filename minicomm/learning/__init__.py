"""Methods that learn from arrays or tokens. They know no sport, file or plot."""
