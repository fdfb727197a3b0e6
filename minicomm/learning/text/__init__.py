"""Retrieval scores for texts as vectors."""
