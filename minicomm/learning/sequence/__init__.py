"""Labelling sequences: Viterbi, the structured SVM and the token tagger."""
