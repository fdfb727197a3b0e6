"""The linear support vector machine, its solver, and the features that it is given."""
