"""Words as vectors: TF-IDF, CCA and word classes, and retrieval scores."""
