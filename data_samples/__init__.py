"""The project's own small corpora, clips and models. README.md says how each was made."""
