"""A video of many points: replays, faults and lets, who is who, and the score. Start reading at following.py."""
