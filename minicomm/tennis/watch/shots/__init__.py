"""Who hit the ball, where it came down, and how the point ended."""
