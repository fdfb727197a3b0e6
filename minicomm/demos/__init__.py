"""One short script for each method and each paper.

A demo is a module whose docstring's first line says what it shows, and whose `run(out)` draws `out/<name>.png` and
returns its headline figures by name.
"""
