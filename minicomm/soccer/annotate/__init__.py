"""Teaching the extractor by active learning: sessions, the editor and the simulation."""
