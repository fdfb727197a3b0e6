"""Language packs: all that the extractor knows about a language."""
