"""Methods that take pictures and points as arrays. They know no sport, file or plot."""
