"""Hits and bounces, from the ball's track."""
