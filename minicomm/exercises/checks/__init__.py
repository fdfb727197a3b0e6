"""One module for each exercise. `check_NAME(module)` tests the learner's function NAME, and raises Mismatch.

No check runs the solution. Each has an oracle of its own: enumeration, finite differences, a truth that was built in,
or the conditions that an optimum meets.
"""
