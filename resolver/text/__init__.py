"""A text before its language: what is prose, where its blocks are, and the one normalisation."""
