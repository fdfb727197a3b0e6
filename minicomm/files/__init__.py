"""Every read and write of a user's file."""
